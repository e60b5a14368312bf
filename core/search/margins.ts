/** The numbers that decide where the search cuts corners. Scores are in centipawns, and depths in plies. */

export const ASPIRATION_MIN_DEPTH = 5;
export const ASPIRATION_WINDOW = 20;

export const REVERSE_FUTILITY_MAX_DEPTH = 7;
export const REVERSE_FUTILITY_MARGIN_PER_DEPTH = 65;

export const NULL_MOVE_MIN_DEPTH = 3;
export const NULL_MOVE_REDUCTION = 4;
/** The reduction grows by a ply for this much depth. */
export const NULL_MOVE_DEPTH_PER_REDUCTION = 4;

export const FUTILITY_MAX_DEPTH = 6;
export const FUTILITY_MARGIN = 70;
export const FUTILITY_MARGIN_PER_DEPTH = 70;

export const REDUCTION_MIN_DEPTH = 3;
/** A quiet move is reduced by a ply less for this much history, and by a ply more for as little. */
export const HISTORY_PER_REDUCTION = 6000;
const REDUCTION_BASE = 0.8;
const REDUCTION_DIVISOR = 2.3;

const REDUCTIONS = Int32Array.from({ length: 64 * 64 }, (_, index) => {
  const [depth, movesTried] = [index >> 6, index & 63];
  return REDUCTION_BASE + (Math.log(depth || 1) * Math.log(movesTried || 1)) / REDUCTION_DIVISOR;
});

/** Grows with the depth, and with how late the move comes. */
export function lateMoveReduction(depth: number, movesTried: number): number {
  return REDUCTIONS[(Math.min(depth, 63) << 6) | Math.min(movesTried, 63)];
}
