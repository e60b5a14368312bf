/** Reads the ratings and the clocks in a PGN game's tags and comments. */
import { toHalfWidth } from '../../core/chess/typography.ts';
import type { Timing } from '../dataset/sample.ts';
import { attempt, parseRating } from '../table/fields.ts';
import { standardTimeControl } from '../table/time-control.ts';

const CLOCK = /\[%clk\s+(?:(\d+):)?(\d+):(\d+(?:\.\d+)?)/;

/** A rating tag such as `?` or `unrated` gives no rating, and the game is kept. */
export function ratingOf(tag = ''): number | undefined {
  return attempt(() => parseRating(toHalfWidth(tag).replace(/\?\s*$/, ''), 'a rating'));
}

export function timeControlOf(tag = ''): string | undefined {
  return standardTimeControl(toHalfWidth(tag).trim().replace(/^\?$/, '')) || undefined;
}

/** Gives the seconds of a `%clk` command. */
export function clockIn(comment: string | undefined): number | undefined {
  const match = comment === undefined ? null : CLOCK.exec(comment);
  return match ? 3600 * Number(match[1] ?? 0) + 60 * Number(match[2]) + Number(match[3]) : undefined;
}

/** `clocks` has the seconds that each ply left to its mover. A side's first move has no timing, as it is often free. */
export function timingAt(clocks: readonly (number | undefined)[], ply: number, increment?: number): Timing | undefined {
  const [own, opponent, after] = [clocks[ply - 2], clocks[ply - 1], clocks[ply]];
  if (own === undefined || opponent === undefined || after === undefined || increment === undefined) return undefined;
  const spent = own + increment - after;
  // Rounding can lose a second. More than that is time that the opponent gave.
  if (spent < -1) return undefined;
  const [ownMs, opponentMs, incrementMs, spentMs] = [own, opponent, increment, Math.max(0, spent)].map((seconds) =>
    Math.round(1000 * seconds),
  );
  return { clock: { ownMs, opponentMs, incrementMs }, spentMs };
}
