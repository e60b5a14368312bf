/** What the results of a node teach the histories. Bonuses and maluses are in the histories' own units. */
import type { Move } from '../../chess/move.ts';
import { type Board, isNoisy } from './board.ts';
import { NO_EVALUATION, type StackEntry } from './stack.ts';
import { tunable } from './tunable.ts';

export const BONUS_PER_DEPTH = tunable(189, 50, 400, 16);
export const BONUS_OFFSET = tunable(-21, -200, 200, 20);
export const MAX_BONUS = tunable(1300, 500, 3000, 120);
export const MALUS_PER_DEPTH = tunable(194, 50, 500, 20);
export const MALUS_OFFSET = tunable(-35, -200, 200, 20);
export const MAX_MALUS = tunable(1000, 400, 3000, 100);
/** A score that passes its goal by this many centipawns earns the bonus of one more ply. */
export const CLEAR_LEAD = tunable(30, 10, 150, 6);

// A quiet move earns this for each centipawn by which it raises the evaluation, plus the offset, within the limit.
export const BONUS_PER_GAIN = tunable(9, 0, 30, 2);
export const GAIN_BONUS_OFFSET = tunable(134, -100, 500, 30);
export const MAX_GAIN_BONUS = tunable(550, 100, 1500, 60);

/** The correction history changes by this much for each 16 centipawns of error and each ply of depth. */
export const BONUS_PER_ERROR = tunable(51, 8, 128, 5);
export const MAX_CORRECTION_BONUS = tunable(2048, 512, 4096, 160);

// A capture's bonus and malus are this many 64ths of a quiet move's.
export const NOISY_BONUS_SHARE = tunable(64, 16, 160, 8);
export const NOISY_MALUS_SHARE = tunable(66, 16, 160, 8);
/** A move whose node fails low earns this many 64ths of a bonus for each way in which that is a surprise. */
export const FAIL_LOW_BONUS_SHARE = tunable(48, 0, 96, 6);

/** A fail-low from this depth on is trusted more. */
const DEEP_FAIL_LOW = 6;

function bonusAt(depth: number): number {
  return Math.min(MAX_BONUS, BONUS_PER_DEPTH * depth + BONUS_OFFSET);
}

function malusAt(depth: number): number {
  return 0 - Math.min(MAX_MALUS, MALUS_PER_DEPTH * depth + MALUS_OFFSET);
}

/**
 * Rewards the best move, which beat beta by `lead`, and penalises the others that were searched. A capture leaves the quiet
 * history alone.
 */
export function learnFromCutoff(
  board: Board,
  { searchedMoves }: StackEntry,
  move: Move,
  searchedCount: number,
  depth: number,
  lead: number,
): void {
  const bonus = bonusAt(lead > CLEAR_LEAD ? depth + 1 : depth);
  const malus = malusAt(depth);
  board.addBonus(move, isNoisy(move) ? (bonus * NOISY_BONUS_SHARE) >> 6 : bonus);
  for (let index = 0; index < searchedCount; index++) {
    const failed = searchedMoves[index];
    if (isNoisy(failed)) board.addBonus(failed, Math.imul(malus, NOISY_MALUS_SHARE) >> 6);
    else if (!isNoisy(move)) board.addBonus(failed, malus);
  }
}

/** Rewards the quiet move into a node that failed low. The more that surprises the parent, the more there is to learn. */
export function learnFromFailLow(board: Board, parent: StackEntry, depth: number, bestScore: number): void {
  const wasLate = parent.moveCount > 1;
  const beatsEvaluation = parent.staticEval !== NO_EVALUATION && 0 - bestScore > parent.staticEval + CLEAR_LEAD;
  const surprises = (wasLate ? 1 : 0) + (beatsEvaluation ? 1 : 0) + (depth >= DEEP_FAIL_LOW ? 1 : 0);
  if (surprises > 0) board.addBonusToLastMove((surprises * FAIL_LOW_BONUS_SHARE * bonusAt(depth)) >> 6);
}

/** What a quiet move loses in static evaluation says how good it is before any search does. */
export function learnFromEvaluation(board: Board, loss: number): void {
  const bonus = GAIN_BONUS_OFFSET - Math.imul(BONUS_PER_GAIN, loss);
  board.addButterflyBonusToLastMove(Math.max(-MAX_GAIN_BONUS, Math.min(MAX_GAIN_BONUS, bonus)));
}

/** `error` is what a search of this depth found, less the corrected evaluation. */
export function learnFromError(board: Board, depth: number, error: number): void {
  const bonus = (BONUS_PER_ERROR * error * depth) >> 4;
  board.addCorrectionBonus(Math.max(-MAX_CORRECTION_BONUS, Math.min(MAX_CORRECTION_BONUS, bonus)));
}
