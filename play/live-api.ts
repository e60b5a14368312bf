/** What a running match or tournament tells the page that shows it. */
import type { SummaryRow } from '../arena/report/summary-rows.ts';
import type { Table } from '../arena/tournament/describe.ts';
import type { Game } from '../core/chess/game.ts';
import type { Score } from '../core/engine.ts';

/** GET: a `LiveSnapshot`. */
export const LIVE_ROUTE = 'api/live';
export const LIVE_POLL_MS = 250;

export interface LiveGame {
  id: number;
  /** White comes first in `names` and `clocksMs`. */
  names: string[];
  game: Game;
  clocksMs: (number | null | undefined)[];
  /** The last mover found this score, which is from White's view, at this depth. */
  score?: Score;
  depth?: number;
  ending?: { result: '1-0' | '0-1' | '1/2-1/2'; reason: string };
}

export interface LiveSnapshot {
  played: number;
  /** There is no total if an SPRT decides when the games end. */
  total: number | null;
  isOver: boolean;
  /** The games in play come first, and then the latest to end. */
  games: LiveGame[];
  standings: Table;
  cross: Table;
  notes: SummaryRow[];
  /** Each SPRT ends when its log-likelihood ratio reaches a bound. */
  tests: { pairing: string; llr: number; lowerBound: number; upperBound: number }[];
}
