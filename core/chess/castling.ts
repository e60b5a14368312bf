import type { Color } from './pieces.ts';
import type { Square } from './squares.ts';

/** One of four rights: White short, White long, Black short, Black long. A set of them has bit `1 << right`. */
export type CastlingRight = number;

export function castlingRight(color: Color, king: Square, rook: Square): CastlingRight {
  return color * 2 + (rook > king ? 0 : 1);
}

/** The g- or c-file, wherever the king started. */
export function castledKingSquare(king: Square, rook: Square): Square {
  return (king & 56) + (rook > king ? 6 : 2);
}

/** The f- or d-file, wherever the rook started. */
export function castledRookSquare(king: Square, rook: Square): Square {
  return (king & 56) + (rook > king ? 5 : 3);
}
