import type { Color } from '../chess/pieces.ts';
import { clockOf } from '../clock.ts';
import type { Limits } from '../limits.ts';
import { tunable } from './alpha-beta/tunable.ts';

/** Milliseconds from the start of our clock. Each is `Infinity` where there is no such limit. */
export interface TimeBudget {
  /** No new iteration starts after the soft limit, as scaled by `timeScale`. */
  softMs: number;
  /** At the hard limit the engine must abort its search. */
  hardMs: number;
  /** At the deadline the host plays the best move reported, whether or not the engine has answered. */
  deadlineMs: number;
}

/** Plan as if no more than this many moves were left. */
const PLANNING_HORIZON = 22;
/** Spending less than the whole increment lets a low clock recover. */
const INCREMENT_SHARE = 0.6;
/** The last iteration runs on past the soft limit, so the soft limit is less than the move's share of the clock. */
const SOFT_SHARE = 0.7;
const HARD_SHARES = 3.5;
/** One move takes at most this share of the clock. */
const MAX_CLOCK_SHARE = 0.6;
/** The last move before a time control may take more, but still leaves a margin for a lagging GUI. */
const LAST_MOVE_CLOCK_SHARE = 0.75;
/**
 * With fewer than this many move overheads on the clock, a search is cut short in proportion. A long game on a small
 * increment then settles at a clock that can absorb a stall of the machine, and not at the last few milliseconds.
 */
const RESERVE_OVERHEADS = 16;

/** The factors are indexed by how many iterations in a row have kept the best move. */
const STABILITY_FACTORS = [1.9, 1.35, 1.15, 1, 0.9, 0.85];
// These are the factors, in percent, for a best move that took none of the nodes, and for one that took all.
export const CONTESTED_FACTOR = tunable(210, 120, 350, 12);
export const UNCONTESTED_FACTOR = tunable(60, 30, 120, 5);

/**
 * Gives the factor for the soft limit. A search gets more time if its best move has just changed, or if the other moves
 * took long to refute. `nodeShare` is the best move's share of all nodes.
 */
export function timeScale(stableIterations: number, nodeShare: number): number {
  const stability = STABILITY_FACTORS[Math.min(stableIterations, STABILITY_FACTORS.length - 1)];
  return (stability * (CONTESTED_FACTOR + (UNCONTESTED_FACTOR - CONTESTED_FACTOR) * nodeShare)) / 100;
}

export function hasClock(limits: Limits): boolean {
  return (limits.whiteTimeMs ?? limits.blackTimeMs) !== undefined;
}

/** `spentMs` has already gone from the game clock. */
export function budgetTime(limits: Limits, side: Color, overheadMs: number, spentMs = 0): TimeBudget {
  const budget = { softMs: Infinity, hardMs: Infinity, deadlineMs: Infinity };
  if (limits.infinite) return budget;
  const limitTo = (hardMs: number, marginMs: number): void => {
    budget.hardMs = Math.min(budget.hardMs, hardMs);
    budget.deadlineMs = Math.min(budget.deadlineMs, hardMs + marginMs / 2);
  };

  if (limits.moveTimeMs !== undefined) {
    const moveTimeMs = Math.max(0, limits.moveTimeMs);
    const marginMs = Math.min(overheadMs, moveTimeMs / 2);
    limitTo(moveTimeMs - marginMs, marginMs);
  }
  const clock = clockOf(limits, side);
  if (clock) {
    const clockMs = Math.max(0, clock.ownMs - spentMs);
    const marginMs = Math.min(overheadMs, clockMs);
    // The increment comes only after the move: it raises the share, but never what is usable.
    const usableMs = clockMs - marginMs;
    const movesLeft =
      limits.movesToGo && limits.movesToGo > 0 ? Math.min(limits.movesToGo, PLANNING_HORIZON) : PLANNING_HORIZON;
    const shareMs = usableMs / movesLeft + INCREMENT_SHARE * clock.incrementMs;
    const reserveMs = RESERVE_OVERHEADS * overheadMs;
    const lowClockScale = usableMs < reserveMs ? usableMs / reserveMs : 1;
    const hardMs =
      movesLeft === 1
        ? LAST_MOVE_CLOCK_SHARE * lowClockScale * usableMs
        : Math.min(HARD_SHARES * shareMs, MAX_CLOCK_SHARE * usableMs);
    budget.softMs = movesLeft === 1 ? hardMs : Math.min(SOFT_SHARE * lowClockScale * shareMs, hardMs);
    limitTo(hardMs, marginMs);
  }
  return budget;
}
