import { BLACK, type Color, WHITE } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import { hashOfPawns, hashOfPieces } from './feature-hashes.ts';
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

function pawnsIndex(position: Position): number {
  return indexOf(0, hashOfPawns(position), position.side);
}

function piecesIndex(position: Position, color: Color): number {
  return indexOf(1 + color, hashOfPieces(position, color), position.side);
}

function indexOf(feature: number, hash: number, side: Color): number {
  return (feature << (SLOT_BITS + 1)) | ((hash >>> (32 - SLOT_BITS)) << 1) | side;
}
