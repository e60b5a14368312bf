/** What the results of a node teach the move histories. Bonuses and maluses are in the histories' own units. */
import type { Move } from '../../chess/move.ts';
import { isNoisy } from '../../chess/movegen.ts';
import type { Position } from '../../chess/position.ts';
import { type History, type MoveContext, pieceToOf } from './history.ts';
import { NO_EVALUATION, type StackEntry } from './stack.ts';
import { tunable } from './tunable.ts';

export const BONUS_PER_DEPTH = tunable(140, 50, 400, 16);
export const BONUS_OFFSET = tunable(-50, -200, 200, 20);
export const MAX_BONUS = tunable(1300, 500, 3000, 120);
export const MALUS_PER_DEPTH = tunable(170, 50, 500, 20);
export const MALUS_OFFSET = tunable(-50, -200, 200, 20);
export const MAX_MALUS = tunable(1000, 400, 3000, 100);
/** A score that passes its goal by this many centipawns earns the bonus of one more ply. */
export const CLEAR_LEAD = tunable(45, 10, 150, 6);

// A quiet move earns this for each centipawn by which it raises the evaluation, plus the offset, within the limit.
export const BONUS_PER_GAIN = tunable(10, 0, 30, 2);
export const GAIN_BONUS_OFFSET = tunable(150, -100, 500, 30);
export const MAX_GAIN_BONUS = tunable(550, 100, 1500, 60);

/** A fail-low from this depth on is trusted more. */
const DEEP_FAIL_LOW = 6;

function bonusAt(depth: number): number {
  return Math.min(MAX_BONUS, BONUS_PER_DEPTH * depth + BONUS_OFFSET);
}

function malusAt(depth: number): number {
  return 0 - Math.min(MAX_MALUS, MALUS_PER_DEPTH * depth + MALUS_OFFSET);
}

/**
 * Rewards the move that failed high by `lead`, and penalises those searched before it. A capture leaves the quiet
 * history alone.
 */
export function learnFromCutoff(
  history: History,
  position: Position,
  { context, searchedMoves }: StackEntry,
  move: Move,
  searchedCount: number,
  depth: number,
  lead: number,
): void {
  const isQuiet = !isNoisy(position, move);
  const bonus = bonusAt(lead > CLEAR_LEAD ? depth + 1 : depth);
  const malus = malusAt(depth);
  if (isQuiet) {
    context.prepare(position);
    history.updateQuiet(context, move, pieceToOf(position, move), bonus);
  } else history.updateNoisy(position, move, bonus);
  for (let index = 0; index < searchedCount; index++) {
    const failed = searchedMoves[index];
    if (isNoisy(position, failed)) history.updateNoisy(position, failed, malus);
    else if (isQuiet) history.updateQuiet(context, failed, pieceToOf(position, failed), malus);
  }
}

/** Rewards the quiet move into a node that failed low. The more that surprises the parent, the more there is to learn. */
export function learnFromFailLow(
  history: History,
  parent: StackEntry,
  entry: StackEntry,
  depth: number,
  bestScore: number,
): void {
  const wasLate = parent.moveCount > 1;
  const beatsEvaluation = parent.staticEval !== NO_EVALUATION && 0 - bestScore > parent.staticEval + CLEAR_LEAD;
  const halves = (wasLate ? 1 : 0) + (beatsEvaluation ? 1 : 0) + (depth >= DEEP_FAIL_LOW ? 1 : 0);
  if (halves > 0)
    history.updateQuiet(parent.context, entry.lastQuietMove, entry.context.onePlyAgo, (halves * bonusAt(depth)) >> 1);
}

/** What a quiet move loses in static evaluation says how good it is before any search does. */
export function learnFromEvaluation(history: History, context: MoveContext, move: Move, loss: number): void {
  const bonus = GAIN_BONUS_OFFSET - Math.imul(BONUS_PER_GAIN, loss);
  history.updateButterfly(context, move, Math.max(-MAX_GAIN_BONUS, Math.min(MAX_GAIN_BONUS, bonus)));
}
