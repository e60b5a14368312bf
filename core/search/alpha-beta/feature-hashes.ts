/**
 * Hashes of parts of a position, by whose high bits the histories are indexed. Hashing the bitboards costs less than
 * keeping more Zobrist keys through every move.
 */
import { BLACK, type Color, KING, KNIGHT, PAWN, ROOK, WHITE } from '../../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from '../../chess/position.ts';

export function hashOfPawns({ bitboards }: Position): number {
  const white = bitboardOf(WHITE, PAWN);
  const black = bitboardOf(BLACK, PAWN);
  return mix(bitboards[white], bitboards[white + 1], bitboards[black], bitboards[black + 1]);
}

/** The hash covers where a side's pieces stand, and enough of their types to tell most placements apart. */
export function hashOfPieces({ bitboards }: Position, color: Color): number {
  const lo = bitboardOf(color, ANY_PIECE);
  const hi = lo + 1;
  return mix(
    bitboards[lo] ^ bitboards[lo + 2 * PAWN],
    bitboards[hi] ^ bitboards[hi + 2 * PAWN],
    bitboards[lo + 2 * KNIGHT] | bitboards[lo + 2 * ROOK],
    bitboards[hi + 2 * KNIGHT] | bitboards[hi + 2 * ROOK] | bitboards[hi + 2 * KING],
  );
}

/** The two moves are given by their piece and target square. */
export function hashOfMoves(last: number, previous: number): number {
  return Math.imul((previous << 10) | last, 0x61c88647);
}

/** The factors are any odd ones. */
function mix(a: number, b: number, c: number, d: number): number {
  const sum = Math.imul(a, 0x2c1b3c6d) + Math.imul(b, 0x297a2d39) + Math.imul(c, 0x5bd1e995) + Math.imul(d, 0x68e31da5);
  return Math.imul(sum ^ (sum >>> 15), 0x3c6ef373);
}
