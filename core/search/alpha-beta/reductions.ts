/**
 * Late move reductions (LMR): a move far down the order rarely proves best, so it is first searched less deeply.
 * The terms are summed in 1024ths of a ply. Margins are in centipawns.
 */
import { tunable } from './tunable.ts';

const PLY_BITS = 10;

// The base reduction grows with the product of the logarithms of the depth and of the move's place in the order.
export const QUIET_REDUCTION = tunable(865, 0, 2000, 100);
export const QUIET_REDUCTION_GROWTH = tunable(421, 200, 800, 25);
export const NOISY_REDUCTION = tunable(-375, -1500, 1000, 120);
export const NOISY_REDUCTION_GROWTH = tunable(405, 100, 800, 30);

export const ROOT_RELIEF = tunable(1000, 0, 3000, 150);
export const PV_RELIEF = tunable(619, 0, 2000, 120);
export const WAS_PV_RELIEF = tunable(965, 0, 2500, 120);
// These two apply if the TT shows that the node has beaten alpha before, or has failed to.
export const TT_SUCCESS_RELIEF = tunable(327, -1000, 2000, 120);
export const TT_FAILURE_REDUCTION = tunable(367, -1000, 2000, 120);
/** A node is reduced by this much less for each centipawn by which its evaluation was corrected. */
export const CORRECTION_RELIEF = tunable(16, 0, 50, 3);
/** Once a move has raised alpha, the others are less likely to. */
export const RAISED_ALPHA_REDUCTION = tunable(499, 0, 2000, 150);
export const CUT_NODE_REDUCTION = tunable(1469, 0, 3500, 150);
export const NOT_IMPROVING_REDUCTION = tunable(695, 0, 2000, 120);
/** If the TT move is a capture, the position is tactical and other moves are unlikely to match it. */
export const NOISY_TT_MOVE_REDUCTION = tunable(761, 0, 2000, 120);
/** If several earlier moves have been refuted, the next probably will be too. */
export const REFUTED_SIBLINGS_REDUCTION = tunable(579, 0, 2000, 120);
const MANY_CUTOFFS = 3;
export const CHECK_RELIEF = tunable(901, 0, 2500, 120);
// A move is reduced by this much less for each 1024 of its history score.
export const QUIET_HISTORY_RELIEF = tunable(187, 60, 500, 20);
export const PRUNING_HISTORY_RELIEF = tunable(183, 0, 500, 25);
export const NOISY_HISTORY_RELIEF = tunable(209, 0, 500, 25);
/** A move's depth for pruning is its node's, less its base reduction and this. */
export const PRUNING_REDUCTION = tunable(487, -500, 2000, 120);

// A reduced move that beats the best score by this much is searched again a ply deeper, or a ply shallower if by less.
export const DEEPER_MARGIN = tunable(27, 5, 100, 4);
export const SHALLOWER_MARGIN = tunable(4, 0, 20, 1);
/** A move that was reduced by this many plies gets one back, if it turns out to lose no evaluation. */
const HEAVY_REDUCTION = 3;
/** A move that was reduced almost as much is reduced by one more ply, if it turns out to lose more than this. */
export const HINDSIGHT_MARGIN = tunable(63, 10, 200, 8);

/** The logarithms are in 32nds, so that a product of two is in 1024ths. */
const LOGARITHMS = Uint8Array.from({ length: 256 }, (_, count) => Math.round(32 * Math.log(count || 1)));

export function baseReduction(depth: number, moveCount: number, isQuiet: boolean): number {
  const lateness = LOGARITHMS[Math.min(depth, 255)] * LOGARITHMS[moveCount];
  return isQuiet
    ? QUIET_REDUCTION + ((lateness * QUIET_REDUCTION_GROWTH) >> PLY_BITS)
    : NOISY_REDUCTION + ((lateness * NOISY_REDUCTION_GROWTH) >> PLY_BITS);
}

/** Sums the terms that are the same for all moves of a node. */
export function nodeReduction(
  isPv: boolean,
  wasPv: boolean,
  cutNode: boolean,
  isImproving: boolean,
  hasNoisyTtMove: boolean,
  uncertainty: number,
): number {
  return (
    (cutNode ? CUT_NODE_REDUCTION : 0) +
    (isImproving ? 0 : NOT_IMPROVING_REDUCTION) +
    (hasNoisyTtMove ? NOISY_TT_MOVE_REDUCTION : 0) -
    (isPv ? PV_RELIEF : 0) -
    (wasPv ? WAS_PV_RELIEF : 0) -
    CORRECTION_RELIEF * uncertainty
  );
}

export function forTtResult(beatAlpha: boolean): number {
  return beatAlpha ? 0 - TT_SUCCESS_RELIEF : TT_FAILURE_REDUCTION;
}

/** Sums the terms that depend on the move. `childCutoffs` counts the recent cutoffs one ply further down. */
export function moveReduction(isQuiet: boolean, isCheck: boolean, history: number, childCutoffs: number): number {
  const relief = Math.imul(history, isQuiet ? QUIET_HISTORY_RELIEF : NOISY_HISTORY_RELIEF) >> PLY_BITS;
  return (childCutoffs >= MANY_CUTOFFS ? REFUTED_SIBLINGS_REDUCTION : 0) - (isCheck ? CHECK_RELIEF : 0) - relief;
}

/** Rounds a sum of terms to plies, which leave a move of this node a depth of at least one. */
export function inPlies(reduction: number, depth: number): number {
  return Math.max(0, Math.min(depth - 2, reduction >> PLY_BITS));
}

/** Gives the depth by which a move is judged for pruning, in 16ths of a ply. Unlike that of its search, it may be zero. */
export function pruningDepth(depth: number, moveCount: number, isQuiet: boolean, history: number): number {
  const reduction = baseReduction(depth, moveCount, isQuiet) - (Math.imul(history, PRUNING_HISTORY_RELIEF) >> PLY_BITS);
  return Math.max(0, ((depth << PLY_BITS) - reduction - PRUNING_REDUCTION) >> (PLY_BITS - 4));
}

/** Gives the change of depth for the second search of a reduced move, which beat the best score by `lead`. */
export function researchExtension(lead: number): number {
  return lead > DEEPER_MARGIN ? 1 : lead < SHALLOWER_MARGIN ? -1 : 0;
}

/**
 * Corrects a reduction of this many plies once the move's effect on the evaluation is known. `loss` is from the view of
 * the side that moved.
 */
export function hindsightExtension(reduction: number, loss: number, depth: number): number {
  if (reduction >= HEAVY_REDUCTION && loss <= 0) return 1;
  return reduction >= HEAVY_REDUCTION - 1 && depth >= 2 && loss > HINDSIGHT_MARGIN ? -1 : 0;
}
