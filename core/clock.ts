/** A game's clocks as the side to move sees them. */
import { type Color, WHITE } from './chess/pieces.ts';
import type { Limits } from './limits.ts';

export interface Clock {
  ownMs: number;
  opponentMs: number;
  /** The side to move gains this after each move. */
  incrementMs: number;
}

/** If the limits give only one side's clock, that is the best guess at the other's. A clock is never negative. */
export function clockOf(limits: Limits, side: Color): Clock | undefined {
  const [own, opponent, increment = 0] =
    side === WHITE
      ? [limits.whiteTimeMs, limits.blackTimeMs, limits.whiteIncrementMs]
      : [limits.blackTimeMs, limits.whiteTimeMs, limits.blackIncrementMs];
  const either = own ?? opponent;
  if (either === undefined) return undefined;
  return {
    ownMs: Math.max(0, either),
    opponentMs: Math.max(0, opponent ?? either),
    incrementMs: Math.max(0, increment),
  };
}

/**
 * Gives the clock that would hurry a person. People's increments are whole seconds, so any other belongs to an engine
 * test such as 5+0.05, in which a person's rating would stand for nothing but a scramble.
 */
export function humanClockOf(limits: Limits, side: Color): Clock | undefined {
  const clock = clockOf(limits, side);
  return clock && clock.incrementMs % 1000 === 0 ? clock : undefined;
}

export function limitsOfClock({ ownMs, opponentMs, incrementMs }: Clock, side: Color): Limits {
  const [whiteTimeMs, blackTimeMs] = side === WHITE ? [ownMs, opponentMs] : [opponentMs, ownMs];
  return { whiteTimeMs, blackTimeMs, whiteIncrementMs: incrementMs, blackIncrementMs: incrementMs };
}

/** Reads the milliseconds in the notice by which an engine says how long a person would take over its move. */
export function parseThinkTime(notice: string): number | undefined {
  const match = /^thinktime (\d+)$/.exec(notice);
  return match ? Number(match[1]) : undefined;
}
