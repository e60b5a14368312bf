import { fileOf, rankOf, type Square } from '../../../core/chess/squares.ts';

/** The square in the place with this number, counted in reading order. It also gives a square's place. */
export function squareAt(place: number, flipped: boolean): Square {
  return place ^ (flipped ? 7 : 56);
}

/** In squares from the top left corner of the board. */
export function cornerOf(square: Square, flipped: boolean): { x: number; y: number } {
  const place = squareAt(square, flipped);
  return { x: fileOf(place), y: rankOf(place) };
}
