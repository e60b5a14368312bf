/** The margins by which the search prunes and extends. Scores are in centipawns, and depths in plies. */
import { INFINITE, MAX_EVALUATION } from '../score.ts';
import { tunable } from './tunable.ts';

export const ASPIRATION_MIN_DEPTH = 5;
export const ASPIRATION_WINDOW = tunable(12, 4, 40, 2);

const REVERSE_FUTILITY_MAX_DEPTH = 8;
export const REVERSE_FUTILITY_MARGIN_PER_DEPTH = tunable(50, 15, 120, 5);
export const REVERSE_FUTILITY_IMPROVING_RELIEF = tunable(40, 0, 100, 6);

export function reverseFutilityMargin(depth: number, isImproving: boolean): number {
  if (depth > REVERSE_FUTILITY_MAX_DEPTH) return 2 * INFINITE;
  return REVERSE_FUTILITY_MARGIN_PER_DEPTH * depth - (isImproving ? REVERSE_FUTILITY_IMPROVING_RELIEF : 0);
}

export const NULL_MOVE_MIN_DEPTH = 3;
const NULL_MOVE_REDUCTION = 4;
// The reduction grows by a ply for this much depth, and for this much of a lead over beta.
const NULL_MOVE_DEPTH_PER_REDUCTION = 3;
export const NULL_MOVE_LEAD_PER_REDUCTION = tunable(128, 40, 300, 12);
const NULL_MOVE_MAX_LEAD_REDUCTION = 3;

export function nullMoveReduction(depth: number, lead: number): number {
  const forLead = Math.min(NULL_MOVE_MAX_LEAD_REDUCTION, (lead / NULL_MOVE_LEAD_PER_REDUCTION) | 0);
  return NULL_MOVE_REDUCTION + ((depth / NULL_MOVE_DEPTH_PER_REDUCTION) | 0) + forLead;
}

export const IIR_MIN_DEPTH = 4;

export const SINGULAR_MIN_DEPTH = 7;
/** The TT move's score may come from a search this much shallower. */
export const SINGULAR_DEPTH_SLACK = 3;
/** This margin is in 16ths of a centipawn. */
export const SINGULAR_MARGIN_PER_DEPTH = tunable(16, 4, 48, 2);
export const DOUBLE_EXTENSION_MARGIN = tunable(15, 0, 50, 3);

const FUTILITY_MAX_DEPTH = 8;
export const FUTILITY_MARGIN = tunable(50, 0, 200, 10);
export const FUTILITY_MARGIN_PER_DEPTH = tunable(55, 15, 150, 6);

/**
 * Futility pruning: the evaluation is so far below alpha that no quiet move is likely to catch up. It does not apply to
 * a side in check, which has no evaluation, nor when alpha is a mate.
 */
export function quietsAreFutile(depth: number, evaluation: number, alpha: number): boolean {
  const ceiling = evaluation + FUTILITY_MARGIN + FUTILITY_MARGIN_PER_DEPTH * depth;
  return ceiling <= alpha && depth <= FUTILITY_MAX_DEPTH && evaluation >= -MAX_EVALUATION && alpha <= MAX_EVALUATION;
}

const LATE_MOVE_BASE = 3;

/** Late move pruning: after this many moves, no more quiet moves are tried. */
export function lmpThreshold(depth: number, isImproving: boolean): number {
  return (LATE_MOVE_BASE + depth * depth) >> (isImproving ? 0 : 1);
}

export const HISTORY_PRUNING_MAX_DEPTH = 4;
export const BAD_HISTORY_PER_DEPTH = tunable(-1800, -5000, -300, 200);

// SEE pruning skips a move that loses more than this.
export const NOISY_LOSS_PER_DEPTH = tunable(-95, -200, -30, 8);
export const QUIET_LOSS_PER_SQUARED_DEPTH = tunable(-25, -60, -5, 3);

/** Delta pruning in quiescence expects at most this gain from a capture that wins no material. */
export const DELTA_MARGIN = tunable(90, 20, 250, 10);

/** A null-move cutoff is verified from this reduced depth on. Zugzwang is rare for a side with more than two pieces. */
export function nullMoveVerificationDepth(pieces: number): number {
  return pieces <= 2 ? 1 : 6;
}
