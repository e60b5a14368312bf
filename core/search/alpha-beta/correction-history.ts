import { BLACK, WHITE } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import { hashOfMoves, hashOfPawns, hashOfPieces } from './feature-hashes.ts';
import { applyGravity, type MoveContext, NO_PIECE_TO } from './history.ts';
import { tunable } from './tunable.ts';

const SLOT_BITS = 14;
const PAWNS = 0;
const WHITE_PIECES = 1;
const BLACK_PIECES = 2;
const LAST_MOVES = 3;
const FEATURES = 4;

// An entry at its bound of 2^13 moves an evaluation by this many centipawns.
export const PAWN_CORRECTION = tunable(48, 10, 120, 5);
export const PIECE_CORRECTION = tunable(44, 10, 120, 5);
export const MOVE_CORRECTION = tunable(44, 0, 120, 5);
/** An entry changes by this much for each 16 centipawns of error and each ply of depth. */
export const BONUS_PER_ERROR = tunable(44, 8, 128, 5);
export const MAX_CORRECTION_BONUS = tunable(2048, 512, 4096, 160);

/**
 * The correction history records by how much searches have outdone the evaluation in positions with the same pawns, the
 * same white pieces, the same black pieces or the same last two moves. An evaluator that misjudges such a feature does so
 * all over the tree.
 */
export class CorrectionHistory {
  /** The errors are indexed by feature, slot and side to move. */
  private readonly errors = new Int16Array(FEATURES << (SLOT_BITS + 1));

  clear(): void {
    this.errors.fill(0);
  }

  /** Gives the centipawns to add to the static evaluation, for the side to move. */
  of(position: Position, context: MoveContext): number {
    const { errors } = this;
    const sum =
      PAWN_CORRECTION * errors[indexOf(PAWNS, hashOfPawns(position), position)] +
      PIECE_CORRECTION * errors[indexOf(WHITE_PIECES, hashOfPieces(position, WHITE), position)] +
      PIECE_CORRECTION * errors[indexOf(BLACK_PIECES, hashOfPieces(position, BLACK), position)] +
      MOVE_CORRECTION * errors[indexOf(LAST_MOVES, hashOfMoves(context.onePlyAgo, context.twoPliesAgo), position)];
    return (sum + (1 << 12)) >> 13;
  }

  /** `error` is what a search of this depth found, less the corrected evaluation. */
  record(position: Position, context: MoveContext, depth: number, error: number): void {
    const { errors } = this;
    const bonus = Math.max(
      -MAX_CORRECTION_BONUS,
      Math.min(MAX_CORRECTION_BONUS, (BONUS_PER_ERROR * error * depth) >> 4),
    );
    applyGravity(errors, indexOf(PAWNS, hashOfPawns(position), position), bonus);
    applyGravity(errors, indexOf(WHITE_PIECES, hashOfPieces(position, WHITE), position), bonus);
    applyGravity(errors, indexOf(BLACK_PIECES, hashOfPieces(position, BLACK), position), bonus);
    if (context.onePlyAgo !== NO_PIECE_TO && context.twoPliesAgo !== NO_PIECE_TO) {
      applyGravity(errors, indexOf(LAST_MOVES, hashOfMoves(context.onePlyAgo, context.twoPliesAgo), position), bonus);
    }
  }
}

function indexOf(feature: number, hash: number, { side }: Position): number {
  return (feature << (SLOT_BITS + 1)) | ((hash >>> (32 - SLOT_BITS)) << 1) | side;
}
