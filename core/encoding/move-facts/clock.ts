/** The policy network reads the clocks, and predicts the time of a move, on logarithmic scales. */
import { gamePly } from '../../chess/game.ts';
import type { Position } from '../../chess/position.ts';
import type { Clock } from '../../clock.ts';

export const CLOCK_FACTS = 8;

/** Clocks in PGN count whole seconds, so a time of 0 stands for about this much. */
const OFFSET_MS = 500;
/** Longer clocks, as in correspondence games, are read as this one. */
const LONGEST_CLOCK_MS = 3_600_000;
const LONGEST_INCREMENT_MS = 60_000;
/** The clock's facts are centred on a blitz game. */
const MIDDLE_CLOCK_MS = 120_000;
/** Without a clock, a person is taken to play a casual game at this pace. */
const UNTIMED_MOVE_MS = 2500;

/** Gives the scale on which times are predicted and compared. */
export function logTime(ms: number): number {
  return Math.log((ms + OFFSET_MS) / 1000);
}

/** Inverts `logTime`, except that the shortest times are squeezed so that they stay above 0. */
export function msOfLogTime(log: number): number {
  const withOffset = 1000 * Math.exp(log);
  return Math.max(withOffset - OFFSET_MS, withOffset / 4);
}

function bounded({ ownMs, opponentMs, incrementMs }: Clock): Clock {
  return {
    ownMs: Math.min(ownMs, LONGEST_CLOCK_MS),
    opponentMs: Math.min(opponentMs, LONGEST_CLOCK_MS),
    incrementMs: Math.min(incrementMs, LONGEST_INCREMENT_MS),
  };
}

/** Guesses a move's `logTime` from the clock alone. The network predicts the difference from this guess. */
export function usualLogTime(clock: Clock | undefined): number {
  if (!clock) return logTime(UNTIMED_MOVE_MS);
  const { ownMs, incrementMs } = bounded(clock);
  return logTime(ownMs / 70 + incrementMs / 3);
}

/** Without a clock, all the facts are 0. */
export function writeClockFacts(position: Position, clock: Clock | undefined, into: Float32Array, at: number): void {
  if (!clock) {
    into.fill(0, at, at + CLOCK_FACTS);
    return;
  }
  const { ownMs, opponentMs, incrementMs } = bounded(clock);
  const ply = gamePly(position);
  const centred = (ms: number): number => (logTime(ms) - logTime(MIDDLE_CLOCK_MS)) / 2;
  const timeTrouble = 10_000 / (10_000 + ownMs + 5 * incrementMs);
  const clocks = [centred(ownMs), centred(ownMs + 40 * incrementMs), Math.tanh(logTime(ownMs) - logTime(opponentMs))];
  into.set(
    [1, ...clocks, Math.log1p(incrementMs / 1000), 2 * timeTrouble, Math.min(ply, 120) / 60, Math.exp(-ply / 10)],
    at,
  );
}
