/** Mating a bare king. A network learns only that such positions are won, and not which is nearer to the mate. */
import { DARK_SQUARES } from '../chess/bitboard.ts';
import { BISHOP, type Color, KING, KNIGHT, QUEEN, ROOK } from '../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from '../chess/position.ts';
import { fileOf, rankOf, type Square } from '../chess/squares.ts';

// In centipawns.
const CERTAIN_WIN = 1500;
const PER_STEP_FROM_CENTRE = 20;
const PER_STEP_BETWEEN_KINGS = 12;
const PER_STEP_TOWARDS_MATING_CORNER = 60;

export function isBareKing({ bitboards }: Position, color: Color): boolean {
  const army = bitboardOf(color, ANY_PIECE);
  return bitboards[army] === bitboards[army + 2 * KING] && bitboards[army + 1] === bitboards[army + 2 * KING + 1];
}

/** What to add to `winner`'s material against a bare king; 0 unless its pieces can force mate as they are. */
export function matingProgress(position: Position, winner: Color): number {
  const bishopsAt = bitboardOf(winner, BISHOP);
  const bishops = position.bitboards[bishopsAt] | position.bitboards[bishopsAt + 1];
  const hasDarkBishop = (bishops & DARK_SQUARES) !== 0;
  const hasPair = hasDarkBishop && (bishops & ~DARK_SQUARES) !== 0;
  const matesInAnyCorner = hasPair || position.count(winner, ROOK) + position.count(winner, QUEEN) > 0;
  if (!matesInAnyCorner && (bishops === 0 || position.count(winner, KNIGHT) === 0)) return 0;

  const king = position.kingSquare(winner ^ 1);
  const chase =
    CERTAIN_WIN +
    PER_STEP_FROM_CENTRE * stepsFromCentre(king) -
    PER_STEP_BETWEEN_KINGS * stepsBetween(king, position.kingSquare(winner));
  if (matesInAnyCorner) return chase;
  // Bishop and knight mate only in a corner of the bishop's colour: a1 and h8 are dark.
  const file = hasDarkBishop ? fileOf(king) : 7 - fileOf(king);
  return chase + PER_STEP_TOWARDS_MATING_CORNER * Math.abs(7 - file - rankOf(king));
}

/** Along files and ranks. */
function stepsBetween(a: Square, b: Square): number {
  return Math.abs(fileOf(a) - fileOf(b)) + Math.abs(rankOf(a) - rankOf(b));
}

function stepsFromCentre(square: Square): number {
  return (Math.abs(2 * fileOf(square) - 7) + Math.abs(2 * rankOf(square) - 7) - 2) >> 1;
}
