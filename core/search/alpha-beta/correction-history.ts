import { BLACK, type Color, KING, KNIGHT, PAWN, ROOK, WHITE } from '../../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from '../../chess/position.ts';
import { applyGravity } from './history.ts';
import { tunable } from './tunable.ts';

const SLOT_BITS = 14;
/** An entry at its bound of 2^13 moves an evaluation by 32 centipawns. */
const CENTIPAWN_BITS = 8;
/** An entry changes by this much for each 16 centipawns of error and each ply of depth. */
export const BONUS_PER_ERROR = tunable(32, 8, 128, 5);
export const MAX_CORRECTION_BONUS = tunable(2048, 512, 4096, 160);

/**
 * The correction history records by how much searches have outdone the evaluation in positions with the same pawns, the same
 * white pieces or the same black pieces. An evaluator that misjudges such a feature does so all over the tree.
 */
export class CorrectionHistory {
  /** The errors are indexed by feature, slot and side to move. */
  private readonly errors = new Int16Array(3 << (SLOT_BITS + 1));

  clear(): void {
    this.errors.fill(0);
  }

  /** Gives the centipawns to add to the static evaluation, for the side to move. */
  of(position: Position): number {
    const { errors } = this;
    const sum =
      errors[pawnsIndex(position)] + errors[piecesIndex(position, WHITE)] + errors[piecesIndex(position, BLACK)];
    return (sum + (1 << (CENTIPAWN_BITS - 1))) >> CENTIPAWN_BITS;
  }

  /** `error` is what a search of this depth found, less the corrected evaluation. */
  record(position: Position, depth: number, error: number): void {
    const bonus = Math.max(
      -MAX_CORRECTION_BONUS,
      Math.min(MAX_CORRECTION_BONUS, (BONUS_PER_ERROR * error * depth) >> 4),
    );
    applyGravity(this.errors, pawnsIndex(position), bonus);
    applyGravity(this.errors, piecesIndex(position, WHITE), bonus);
    applyGravity(this.errors, piecesIndex(position, BLACK), bonus);
  }
}

function pawnsIndex({ bitboards, side }: Position): number {
  const white = bitboardOf(WHITE, PAWN);
  const black = bitboardOf(BLACK, PAWN);
  return (slotOf(bitboards[white], bitboards[white + 1], bitboards[black], bitboards[black + 1]) << 1) | side;
}

function piecesIndex({ bitboards, side }: Position, color: Color): number {
  const lo = bitboardOf(color, ANY_PIECE);
  const hi = lo + 1;
  // The hash covers where the pieces stand, and enough of their types to tell most placements apart.
  const slot = slotOf(
    bitboards[lo] ^ bitboards[lo + 2 * PAWN],
    bitboards[hi] ^ bitboards[hi + 2 * PAWN],
    bitboards[lo + 2 * KNIGHT] | bitboards[lo + 2 * ROOK],
    bitboards[hi + 2 * KNIGHT] | bitboards[hi + 2 * ROOK] | bitboards[hi + 2 * KING],
  );
  return ((1 + color) << (SLOT_BITS + 1)) | (slot << 1) | side;
}

/** Hashing the bitboards costs less than keeping three more keys through every move. The factors are any odd ones. */
function slotOf(a: number, b: number, c: number, d: number): number {
  const sum = Math.imul(a, 0x2c1b3c6d) + Math.imul(b, 0x297a2d39) + Math.imul(c, 0x5bd1e995) + Math.imul(d, 0x68e31da5);
  return Math.imul(sum ^ (sum >>> 15), 0x3c6ef373) >>> (32 - SLOT_BITS);
}
