/** The weights by which a board sums its history tables. An entry of any table stays within 2^13 of zero. */
import type { Board } from './board.ts';
import { tunable } from './tunable.ts';

// A quiet move's history is a sum over the tables with these weights, in 64ths.
export const BUTTERFLY_WEIGHT = tunable(64, 16, 128, 6);
export const PAWN_HISTORY_WEIGHT = tunable(48, 0, 128, 6);
export const ONE_PLY_AGO_WEIGHT = tunable(60, 16, 128, 6);
export const TWO_PLIES_AGO_WEIGHT = tunable(52, 16, 128, 6);
export const FOUR_PLIES_AGO_WEIGHT = tunable(28, 0, 128, 6);

/** In ordering captures, a centipawn of the victim's value counts as this much capture history. */
export const HISTORY_PER_CENTIPAWN = tunable(12, 4, 30, 2);
/** A quiet move gains this much for each centipawn that it takes out of a cheaper piece's attack, or loses it for each put in. */
export const THREAT_PER_CENTIPAWN = tunable(20, 4, 50, 3);
export const SAFE_CHECK_BONUS = tunable(8000, 0, 20000, 1000);

// An entry of the correction history that is at its bound moves an evaluation by this many centipawns.
export const PAWN_CORRECTION = tunable(48, 10, 120, 5);
export const PIECE_CORRECTION = tunable(44, 10, 120, 5);
export const MOVE_CORRECTION = tunable(44, 0, 120, 5);

export function setWeights(board: Board): void {
  board.setHistoryWeights(
    BUTTERFLY_WEIGHT,
    PAWN_HISTORY_WEIGHT,
    ONE_PLY_AGO_WEIGHT,
    TWO_PLIES_AGO_WEIGHT,
    FOUR_PLIES_AGO_WEIGHT,
  );
  board.setOrderingWeights(HISTORY_PER_CENTIPAWN, THREAT_PER_CENTIPAWN, SAFE_CHECK_BONUS);
  board.setCorrectionWeights(PAWN_CORRECTION, PIECE_CORRECTION, MOVE_CORRECTION);
}
