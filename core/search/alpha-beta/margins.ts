/** The margins by which the search prunes and extends. Scores are in centipawns, and depths in plies. */
import type { Move } from '../../chess/move.ts';
import { FIFTY_MOVES_IN_PLIES } from '../../chess/outcome.ts';
import { KNOWN_WIN } from '../../evaluation/endgame.ts';
import { type Board, isNoisy } from './board.ts';
import { tunable } from './tunable.ts';

export const ASPIRATION_MIN_DEPTH = 5;
export const ASPIRATION_WINDOW = tunable(14, 4, 40, 2);
/** After each failure the window grows by this many 64ths. */
export const ASPIRATION_GROWTH = tunable(40, 16, 96, 6);
export const MAX_FAIL_HIGH_REDUCTION = 2;

/** An evaluation loses this many 4096ths for each ply without a capture or a pawn move, after the first few. */
export const FADE_PER_IDLE_PLY = tunable(22, 0, 40, 3);
const IDLE_PLIES_ALLOWED = 8;

/** A lead that makes no progress fades towards the fifty-move draw. A known win keeps the gradient that leads to mate. */
export function faded(evaluation: number, idlePlies: number): number {
  if (idlePlies <= IDLE_PLIES_ALLOWED || Math.abs(evaluation) >= KNOWN_WIN) return evaluation;
  const share = FADE_PER_IDLE_PLY * (Math.min(idlePlies, FIFTY_MOVES_IN_PLIES) - IDLE_PLIES_ALLOWED);
  return evaluation - ((Math.imul(evaluation, share) + 2048) >> 12);
}

/** This close to the fifty-move draw, a score in the TT may come from a line that had more time. */
export const TT_CUTOFF_MAX_CLOCK = 90;
/** The TT keeps a result of the tablebases as if its search had been this much deeper, which saves probing again. */
export const TABLEBASE_DEPTH_BONUS = 6;

// Reverse futility pruning needs a lead over beta that grows with the depth.
export const REVERSE_FUTILITY_MARGIN_PER_DEPTH = tunable(25, 10, 120, 4);
/** This term is in 16ths of a centipawn. */
export const REVERSE_FUTILITY_MARGIN_PER_SQUARED_DEPTH = tunable(23, 4, 120, 6);
export const REVERSE_FUTILITY_IMPROVING_RELIEF = tunable(14, 0, 100, 5);
/** An evaluation that needed a large correction is less sure, so the margin gains this many 64ths of the correction. */
export const REVERSE_FUTILITY_CORRECTION_SHARE = tunable(29, 0, 128, 8);
/** A side whose piece is attacked by a cheaper one needs this much more. */
export const REVERSE_FUTILITY_THREAT_MARGIN = tunable(38, 0, 120, 8);

export function reverseFutilityMargin(depth: number, isImproving: boolean, uncertainty: number): number {
  return (
    REVERSE_FUTILITY_MARGIN_PER_DEPTH * depth +
    ((REVERSE_FUTILITY_MARGIN_PER_SQUARED_DEPTH * depth * depth) >> 4) +
    ((REVERSE_FUTILITY_CORRECTION_SHARE * uncertainty) >> 6) -
    (isImproving ? REVERSE_FUTILITY_IMPROVING_RELIEF : 0)
  );
}

export const RAZORING_MAX_DEPTH = 3;
export const RAZORING_MARGIN_PER_DEPTH = tunable(182, 80, 400, 16);

export const NULL_MOVE_MIN_DEPTH = 3;
// The static evaluation must lead beta by a margin that shrinks with the depth.
export const NULL_MOVE_MARGIN = tunable(46, -60, 160, 10);
export const NULL_MOVE_RELIEF_PER_DEPTH = tunable(6, 0, 20, 1);
// These two are in 256ths of a ply.
export const NULL_MOVE_REDUCTION = tunable(1028, 640, 1536, 50);
export const NULL_MOVE_REDUCTION_PER_DEPTH = tunable(98, 40, 128, 6);
/** The reduction grows by a ply for this much of a lead over beta. */
export const NULL_MOVE_LEAD_PER_REDUCTION = tunable(77, 30, 300, 9);
const NULL_MOVE_MAX_LEAD_REDUCTION = 4;

export function nullMoveMargin(depth: number): number {
  return NULL_MOVE_MARGIN - NULL_MOVE_RELIEF_PER_DEPTH * depth;
}

export function nullMoveReduction(depth: number, lead: number): number {
  const forLead = Math.min(NULL_MOVE_MAX_LEAD_REDUCTION, (lead / NULL_MOVE_LEAD_PER_REDUCTION) | 0);
  return ((NULL_MOVE_REDUCTION + NULL_MOVE_REDUCTION_PER_DEPTH * depth) >> 8) + forLead;
}

/** A null-move cutoff is verified from this reduced depth on. Zugzwang is rare for a side with more than two pieces. */
export function nullMoveVerificationDepth(pieces: number): number {
  return pieces <= 2 ? 1 : 6;
}

export const PROBCUT_MIN_DEPTH = 5;
export const PROBCUT_REDUCTION = 4;
export const PROBCUT_MARGIN = tunable(113, 40, 300, 10);

/** A lower bound in the TT that beats beta by this much is believed, although its search was a few plies too shallow. */
export const TT_PROBCUT_MARGIN = tunable(140, 50, 400, 16);

export const IIR_MIN_DEPTH = tunable(4, 2, 8, 0.5);

export const SINGULAR_MIN_DEPTH = tunable(6, 4, 9, 0.5);
/** Below that depth, a TT move that failed high counts as singular if the evaluation is this far below alpha. */
export const SHALLOW_SINGULAR_MARGIN = tunable(19, 0, 200, 8);
/** The TT move's score may come from a search this much shallower. */
export const SINGULAR_DEPTH_SLACK = 3;
/** This margin is in 16ths of a centipawn. */
export const SINGULAR_MARGIN_PER_DEPTH = tunable(10, 3, 48, 2);
// A TT move is extended by two plies if all others fall this far short of the margin, and a quiet one by three.
export const DOUBLE_EXTENSION_MARGIN = tunable(8, 0, 50, 2);
export const TRIPLE_EXTENSION_MARGIN = tunable(50, 15, 200, 6);

export function singularBeta(ttScore: number, depth: number): number {
  return ttScore - ((SINGULAR_MARGIN_PER_DEPTH * depth) >> 4);
}

/** `shortfall` is how far the other moves stay below `singularBeta`. */
export function singularExtension(shortfall: number, isPv: boolean, isQuiet: boolean): number {
  if (isPv || shortfall <= DOUBLE_EXTENSION_MARGIN) return 1;
  return isQuiet && shortfall > TRIPLE_EXTENSION_MARGIN ? 3 : 2;
}

// Futility pruning expects a move to gain at most a margin, and more for each ply of its reduced depth, which is given
// in 16ths of a ply.
export const FUTILITY_MAX_DEPTH = 9 * 16;
export const FUTILITY_MARGIN = tunable(45, 0, 200, 8);
export const FUTILITY_MARGIN_PER_DEPTH = tunable(39, 15, 150, 5);
/** A capture is expected to gain its victim too. */
export const CAPTURE_FUTILITY_MARGIN = tunable(128, 0, 300, 14);
export const CAPTURE_FUTILITY_MARGIN_PER_DEPTH = tunable(96, 30, 250, 10);

export function futilityMargin(board: Board, move: Move, reducedDepth: number): number {
  if (!isNoisy(move)) return FUTILITY_MARGIN + ((FUTILITY_MARGIN_PER_DEPTH * reducedDepth) >> 4);
  return board.materialGain(move) + CAPTURE_FUTILITY_MARGIN + ((CAPTURE_FUTILITY_MARGIN_PER_DEPTH * reducedDepth) >> 4);
}

// Late move pruning (LMP) allows a number of moves that grows with the square of the depth. The terms are in 64ths.
export const LATE_MOVE_BASE = tunable(212, 48, 320, 14);
export const LATE_MOVE_GROWTH = tunable(40, 12, 96, 4);
export const IMPROVING_LATE_MOVE_BASE = tunable(271, 64, 512, 20);
export const IMPROVING_LATE_MOVE_GROWTH = tunable(64, 24, 160, 7);

/** After this many moves, no more quiet moves are tried. */
export function lmpThreshold(depth: number, isImproving: boolean): number {
  if (isImproving) return (IMPROVING_LATE_MOVE_BASE + IMPROVING_LATE_MOVE_GROWTH * depth * depth) >> 6;
  return (LATE_MOVE_BASE + LATE_MOVE_GROWTH * depth * depth) >> 6;
}

const HISTORY_PRUNING_MAX_DEPTH = 4;
export const BAD_HISTORY_PER_DEPTH = tunable(-2057, -5000, -300, 200);

export function isHistoryBad(history: number, depth: number): boolean {
  return depth <= HISTORY_PRUNING_MAX_DEPTH && history < BAD_HISTORY_PER_DEPTH * depth;
}

// SEE pruning skips a move that loses more than this.
export const NOISY_LOSS_PER_DEPTH = tunable(-91, -200, -30, 8);
export const QUIET_LOSS_PER_SQUARED_DEPTH = tunable(-16, -60, -5, 2);
/** A capture or a check may lose this many more centipawns for each 1024 of its history. */
export const NOISY_LOSS_PER_HISTORY = tunable(19, 0, 60, 4);

export function quietSeeThreshold(reducedDepth: number): number {
  return Math.imul(QUIET_LOSS_PER_SQUARED_DEPTH, reducedDepth * reducedDepth) >> 8;
}

export function noisySeeThreshold(depth: number, history: number): number {
  return Math.min(0, NOISY_LOSS_PER_DEPTH * depth - (Math.imul(NOISY_LOSS_PER_HISTORY, history) >> 10));
}

/** Delta pruning in quiescence expects at most this gain from a capture that wins no material. */
export const DELTA_MARGIN = tunable(79, 20, 250, 10);
/** Off the PV, quiescence tries only recaptures and checks after this many moves. */
export const QUIESCENCE_MOVES = tunable(2, 1, 5, 0.5);
