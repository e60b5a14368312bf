/** Decides how long a person would take over a move, and waits that long. */
import type { Clock } from '../../core/clock.ts';
import { msOfLogTime, usualLogTime } from '../../core/encoding/move-facts/clock.ts';
import type { ThinkContext } from '../../core/engine.ts';
import type { ThinkTime } from '../../core/evaluation/batch-evaluator.ts';
import type { Random } from '../../core/random.ts';

/** A network that predicts no times gets these, which only make unlikely moves slower. */
const PLAIN_TIMES: ThinkTime = { mean: -0.3, perSurprise: 0.25, deviation: 0.7 };
/** Much of the scatter in the data lies between players, or comes from rounding, so one player has this share of it. */
const SCATTER = 0.7;
/** Beyond this surprise, a move is a slip rather than a long search. */
const MOST_SURPRISE = 5;
/** The engine stops waiting once its clock could pay only this many move overheads, which lasts out a long game. */
const RESERVE_OVERHEADS = 80;
/** One move takes at most this share of the clock beyond the reserve. The host's own hard limit is a little above it. */
const MOST_CLOCK_SHARE = 0.15;
/** Waiting gains nothing in a correspondence game. */
const LONGEST_MS = 180_000;
/** The host expects an answer within 15 ms of a stop. */
const POLL_MS = 5;

/** `probability` is that of the move that is played. */
export function drawThinkMs(
  { mean, perSurprise, deviation }: ThinkTime = PLAIN_TIMES,
  probability: number,
  clock: Clock | undefined,
  random: Random,
): number {
  const surprise = Math.min(MOST_SURPRISE, -Math.log(probability));
  return msOfLogTime(usualLogTime(clock) + mean + perSurprise * surprise + SCATTER * deviation * random.normal());
}

/** Gives the longest wait that can never lose the game on time. */
export function affordableMs(clock: Clock | undefined, overheadMs: number): number {
  if (!clock) return LONGEST_MS;
  const spareMs = Math.max(0, clock.ownMs - Math.min(RESERVE_OVERHEADS * Math.max(overheadMs, 10), 20_000));
  return Math.min(LONGEST_MS, spareMs / 2, MOST_CLOCK_SHARE * spareMs + clock.incrementMs);
}

/** The context's clock stands still while the engine ponders, so the wait counts from the ponder hit. */
export async function waitUntil(ms: number, context: ThinkContext): Promise<void> {
  while (!context.shouldStop() && context.now() < ms) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(POLL_MS, ms - context.now())));
  }
}
