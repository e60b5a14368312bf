/** The weights by which a board sums its history tables. An entry of any table stays within 2^13 of zero. */
import type { Board } from './board.ts';
import { tunable } from './tunable.ts';

// A quiet move's history is a sum over the tables with these weights, in 64ths.
export const BUTTERFLY_WEIGHT = tunable(64, 16, 128, 6);
export const PAWN_HISTORY_WEIGHT = tunable(44, 0, 128, 6);
export const ONE_PLY_AGO_WEIGHT = tunable(55, 16, 128, 6);
export const TWO_PLIES_AGO_WEIGHT = tunable(48, 16, 128, 6);
export const FOUR_PLIES_AGO_WEIGHT = tunable(26, 0, 128, 6);

/** In ordering captures, a centipawn of the victim's value counts as this much capture history. */
export const HISTORY_PER_CENTIPAWN = tunable(11, 4, 30, 2);
/** A quiet move gains this much for each centipawn that it takes out of a cheaper piece's attack, or loses it for each put in. */
export const THREAT_PER_CENTIPAWN = tunable(23, 4, 50, 3);
export const SAFE_CHECK_BONUS = tunable(7941, 0, 20000, 1000);
/** A capture counts as good if it loses no more than this many centipawns, such as a bishop for a knight. */
export const GOOD_CAPTURE_LOSS = tunable(45, 0, 150, 12);
/** It may lose this many more for each 1024 of its history. */
export const GOOD_CAPTURE_LOSS_PER_HISTORY = tunable(15, 0, 80, 5);

// An entry of the correction history that is at its bound moves an evaluation by this many centipawns.
export const PAWN_CORRECTION = tunable(48, 10, 120, 5);
export const PIECE_CORRECTION = tunable(54, 10, 120, 5);
export const MINOR_CORRECTION = tunable(27, 0, 120, 5);
export const LAST_MOVES_CORRECTION = tunable(34, 0, 120, 5);
export const EARLIER_MOVES_CORRECTION = tunable(32, 0, 120, 5);

export function setWeights(board: Board): void {
  board.setHistoryWeights(
    BUTTERFLY_WEIGHT,
    PAWN_HISTORY_WEIGHT,
    ONE_PLY_AGO_WEIGHT,
    TWO_PLIES_AGO_WEIGHT,
    FOUR_PLIES_AGO_WEIGHT,
  );
  board.setOrderingWeights(HISTORY_PER_CENTIPAWN, THREAT_PER_CENTIPAWN, SAFE_CHECK_BONUS);
  board.setGoodCaptureLoss(GOOD_CAPTURE_LOSS, GOOD_CAPTURE_LOSS_PER_HISTORY);
  board.setCorrectionWeights(
    PAWN_CORRECTION,
    PIECE_CORRECTION,
    MINOR_CORRECTION,
    LAST_MOVES_CORRECTION,
    EARLIER_MOVES_CORRECTION,
  );
}
