/** Schedules the games of matches between two players, and decides when each match is over. */

import type { Game } from '../../core/chess/game.ts';
import { UserError } from '../../core/errors.ts';
import type { Executor } from '../../jobs/executor.ts';
import { type NamedPlayer, type PlayerSummary, summarisePlayer } from '../player.ts';
import { runSprt, type Sprt, type SprtResult } from '../stats/sprt.ts';
import type { GameJob, GameRecord, GameRules } from './game.ts';
import { GAME_JOB } from './game-job.ts';
import { type Faults, isPlayed, pentanomialOf, type Scoresheet, type Standing, standingOf } from './scoresheet.ts';

/** A book counts as exhausted only after this many repeats in a row, since a few can occur by chance. */
const MIN_STALE_GAMES = 20;
/** Matches take this many turns, so that the standings mean something before the end. */
const TURNS = 10;
/** Changing engines takes time, so in a turn each slot plays at least this many pairs. */
const MIN_PAIRS_PER_TURN = 4;

export interface Match {
  /** The id names the match's scoresheet in the match file. */
  id: string;
  /** Player A comes first. The two names must differ. */
  players: [NamedPlayer, NamedPlayer];
  /** Each pair of games takes the next opening. The list starts over when it runs out. */
  openings: readonly Game[];
  /** The number of games must be even. */
  games: number;
  rules: GameRules;
  sprt?: Sprt;
}

/** A game file holds the PGN of some matches, and knows their scoresheets. Until `finish`, a rerun can resume it. */
export interface GameFile {
  /** This counts the games of all the matches. */
  readonly games: number;
  scoresheet(match: string): Scoresheet;
  /** Writes are queued. `isWanted` is called just before this game's write, and may cancel it. */
  add(match: string, job: GameJob, record: GameRecord, isWanted: () => boolean): Promise<void>;
  finish(): Promise<void>;
  close(): Promise<void>;
}

export interface MatchRunner {
  executor: Executor;
  /** Aborting the signal closes the executor and drops the games in play. Finished games are still recorded. */
  signal: AbortSignal;
  file: GameFile;
  /** This is called for each match at the start, and after each game. */
  onProgress(match: Match, result: MatchResult, game?: { job: GameJob; record: GameRecord }): void;
}

export interface MatchResult extends Standing {
  players: (PlayerSummary & Faults)[];
  sprt: SprtResult | null;
  /** This is true if the match ended early because a whole pass through the book gave only repeats. */
  bookExhausted: boolean;
  /** An interrupted match is not complete. */
  complete: boolean;
}

/** Adds (A) and (B) to equal names, as in self-play, so that the PGN tells the players apart. */
export function nameApart(a: NamedPlayer, b: NamedPlayer): Match['players'] {
  if (a.name !== b.name) return [a, b];
  return [
    { ...a, name: `${a.name} (A)` },
    { ...b, name: `${b.name} (B)` },
  ];
}

export async function runMatch(match: Match, runner: MatchRunner): Promise<MatchResult> {
  return (await runMatches([match], runner))[0];
}

/** Plays the games that the file does not hold yet. The executor is closed once every match's SPRT has its verdict. */
export async function runMatches(
  matches: readonly Match[],
  { executor, signal, file, onProgress }: MatchRunner,
): Promise<MatchResult[]> {
  const sheetOf = ({ id }: Match): Scoresheet => file.scoresheet(id);
  const isDecided = (match: Match): boolean => Boolean(sprtOf(match, sheetOf(match))?.accepted);
  const exhausted = new Set(matches.filter((match) => isBookExhausted(match, sheetOf(match))));
  const decided = new Set(matches.filter(isDecided));
  const standing = (match: Match): MatchResult => resultOf(match, sheetOf(match), exhausted.has(match));
  const verdict = new AbortController();
  const end = AbortSignal.any([signal, verdict.signal]);
  const engineNames = new Map<string, string>();

  const play = async (match: Match, job: GameJob): Promise<void> => {
    const record = await executor
      .run(GAME_JOB, job)
      .catch((error) => (end.aborted ? undefined : Promise.reject(error)));
    if (!record) return;
    checkSameEngines(engineNames, job, record);
    // A game that ends just after the test's verdict must not overturn it.
    await file.add(match.id, job, record, () => !isDecided(match));
    if (isBookExhausted(match, sheetOf(match))) exhausted.add(match);
    const result = standing(match);
    if (result.sprt?.accepted && decided.add(match).size === matches.length) verdict.abort();
    onProgress(match, result, { job, record });
  };
  const isOpen = (match: Match): boolean => !end.aborted && !decided.has(match) && !exhausted.has(match);
  // The slots share one schedule, so each takes the next game that is due. A slot's failure ends it for all.
  const due = schedule(matches, executor.size, isOpen);
  const keepBusy = async (): Promise<void> => {
    for (const [match, job] of due) if (!isPlayed(sheetOf(match), job.index)) await play(match, job);
  };

  const dropGames = (): void => void executor.close();
  end.addEventListener('abort', dropGames);
  for (const match of matches) onProgress(match, standing(match));
  await Promise.all(Array.from({ length: executor.size }, keepBusy)).finally(() =>
    end.removeEventListener('abort', dropGames),
  );
  return matches.map(standing);
}

/** Yields the games in the order of play, and leaves out those of a match that is no longer open. */
export function* schedule(
  matches: readonly Match[],
  slots: number,
  isOpen: (match: Match) => boolean = () => true,
): Generator<[Match, GameJob]> {
  const longest = Math.max(...matches.map(({ games }) => games));
  const turn = 2 * Math.max(slots * MIN_PAIRS_PER_TURN, Math.ceil(longest / 2 / TURNS));
  for (let first = 0; first < longest; first += turn) {
    for (const match of matches) {
      const {
        players: [a, b],
        openings,
        games,
        rules,
      } = match;
      for (let index = first; index < Math.min(games, first + turn) && isOpen(match); index++) {
        const opening = openings[(index >> 1) % openings.length];
        yield [match, { index, opening, players: index % 2 === 0 ? [a, b] : [b, a], rules }];
      }
    }
  }
}

/** Workers may have other versions of an engine, and a restart may find a new one. `seen` has each player's `id name`. */
function checkSameEngines(seen: Map<string, string>, { players }: GameJob, { engineNames }: GameRecord): void {
  for (const [color, name] of engineNames.entries()) {
    const player = players[color].name;
    const first = seen.get(player) ?? name;
    if (first !== name)
      throw new UserError(`${player} has played as ${first} and as ${name}: use one version throughout`);
    seen.set(player, name);
  }
}

/** Returns whether the latest games, enough to use every opening with both colours, were all repeats. */
function isBookExhausted({ openings }: Match, sheet: Scoresheet): boolean {
  const needed = Math.max(2 * openings.length, MIN_STALE_GAMES);
  let stale = 0;
  for (let index = sheet.results.length - 1; index >= 0 && stale < needed; index--) {
    if (sheet.repeats.has(index)) stale++;
    else if (isPlayed(sheet, index)) break;
  }
  return stale === needed;
}

function sprtOf({ sprt }: Match, sheet: Scoresheet): SprtResult | null {
  return sprt ? runSprt(sprt, pentanomialOf(sheet)) : null;
}

function resultOf(match: Match, sheet: Scoresheet, isExhausted: boolean): MatchResult {
  const standing = standingOf(sheet);
  const sprt = sprtOf(match, sheet);
  const players = match.players.map((player, at) => ({ ...summarisePlayer(player), ...sheet.faults[at] }));
  const isOver = standing.games >= match.games || Boolean(sprt?.accepted);
  return { players, ...standing, sprt, bookExhausted: isExhausted && !isOver, complete: isOver || isExhausted };
}
