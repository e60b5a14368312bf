/** A match's results so far, small enough to save after every game. */
import { type EloEstimate, estimateElo, type Pentanomial, sum } from '../stats/elo.ts';
import type { Ending } from './game.ts';

export interface Faults {
  timeLosses: number;
  illegalMoves: number;
  crashes: number;
}

export interface Scoresheet {
  /** A character a game, by index: A's points doubled (`0`, `1`, `2`), `*` if unfinished, `.` if not yet played. */
  results: string;
  /** Of A, then of B. */
  faults: [Faults, Faults];
}

const UNPLAYED = '.';
const UNFINISHED = '*';
const NO_FAULTS: Faults = { timeLosses: 0, illegalMoves: 0, crashes: 0 };
const FAULT_OF: Partial<Record<Ending['termination'], keyof Faults>> = {
  'time forfeit': 'timeLosses',
  'illegal move': 'illegalMoves',
  abandoned: 'crashes',
};

export const EMPTY_SCORESHEET: Scoresheet = { results: '', faults: [NO_FAULTS, NO_FAULTS] };

export function isPlayed({ results }: Scoresheet, index: number): boolean {
  return (results[index] ?? UNPLAYED) !== UNPLAYED;
}

export function isForfeit({ termination }: Ending): boolean {
  return termination in FAULT_OF;
}

/** A game counts once, however often it is handed in. */
export function withGame(sheet: Scoresheet, index: number, { result, termination }: Ending): Scoresheet {
  if (isPlayed(sheet, index)) return sheet;
  const aWins = result === (index % 2 === 0 ? '1-0' : '0-1');
  const mark = result === '*' ? UNFINISHED : result === '1/2-1/2' ? '1' : aWins ? '2' : '0';
  const results = sheet.results.slice(0, index).padEnd(index, UNPLAYED) + mark + sheet.results.slice(index + 1);
  const faults: Scoresheet['faults'] = [{ ...sheet.faults[0] }, { ...sheet.faults[1] }];
  const fault = FAULT_OF[termination];
  if (fault) faults[aWins ? 1 : 0][fault]++;
  return { results, faults };
}

/** Counts the pairs whose games both have a result. */
export function pentanomialOf(results: string): Pentanomial {
  const counts: [...Pentanomial] = [0, 0, 0, 0, 0];
  for (let index = 0; index + 1 < results.length; index += 2) {
    const halfPoints = Number(results[index]) + Number(results[index + 1]);
    if (!Number.isNaN(halfPoints)) counts[halfPoints]++;
  }
  return counts;
}

/** From A's side, but for the faults, which are both players' together. */
export interface Standing extends EloEstimate, Faults {
  /** Unfinished games included. */
  games: number;
  wins: number;
  draws: number;
  losses: number;
  unfinished: number;
  /** Points a game, over the games with a result. */
  score: number | null;
  /** The pairs that the Elo figures rest on. */
  pairs: number;
  pentanomial: Pentanomial;
}

export function standingOf({ results, faults: [a, b] }: Scoresheet): Standing {
  const [wins, draws, losses, unfinished] = ['2', '1', '0', UNFINISHED].map((mark) => results.split(mark).length - 1);
  const finished = wins + draws + losses;
  const pentanomial = pentanomialOf(results);
  return {
    games: finished + unfinished,
    wins,
    draws,
    losses,
    unfinished,
    score: finished === 0 ? null : (wins + draws / 2) / finished,
    pairs: sum(pentanomial),
    pentanomial,
    ...estimateElo(pentanomial),
    timeLosses: a.timeLosses + b.timeLosses,
    illegalMoves: a.illegalMoves + b.illegalMoves,
    crashes: a.crashes + b.crashes,
  };
}
