/** Runs a tune. As on fishtest, a pair starts from the latest values, and moves them as soon as it ends. */
import pLimit from 'p-limit';
import type { Game } from '../../core/chess/game.ts';
import { UserError } from '../../core/errors.ts';
import type { Executor } from '../../jobs/executor.ts';
import type { GameResult, GameRules } from '../match/game.ts';
import { type NamedPlayer, type PlayerSummary, summarisePlayer } from '../player.ts';
import { sum } from '../stats/elo.ts';
import { PAIR_JOB, type PairGame } from './pair-job.ts';
import { type Parameter, perturb, type Schedule, type Spsa, update } from './spsa.ts';
import type { TuneFile } from './tune-file.ts';

export interface Tune extends Spsa {
  /** The player's name is the engine's `id name`. */
  player: NamedPlayer;
  /** Each pair takes the next opening. The list starts over when it runs out. */
  openings: readonly Game[];
  rules: GameRules;
  pairs: number;
}

export interface TuneRunner {
  executor: Executor;
  /** Aborting the signal closes the executor and drops the pairs in play. */
  signal: AbortSignal;
  file: TuneFile;
  /** This is called at the start, with no games, and after each pair. */
  onProgress(values: readonly number[], games: readonly PairGame[]): void;
}

export interface TunedParameter extends Parameter {
  /** This is `exact`, rounded to the integer that the engine can take. */
  value: number;
  exact: number;
}

export interface TuneResult {
  player: PlayerSummary;
  games: number;
  draws: number;
  forfeits: number;
  schedule: Schedule;
  parameters: TunedParameter[];
  /** An interrupted tune is not complete. */
  complete: boolean;
}

const WHITE_LEAD: Record<GameResult, number> = { '1-0': 1, '0-1': -1, '1/2-1/2': 0 };

export function startValues({ parameters }: Spsa): number[] {
  return parameters.map(({ start }) => start);
}

/** Plays the pairs that the file does not hold yet. */
export async function runTune(tune: Tune, { executor, signal, file, onProgress }: TuneRunner): Promise<TuneResult> {
  const { player, parameters, openings, rules, pairs, schedule } = tune;
  const { records } = file;
  let values = records.reduce((before, record) => update(tune, before, record), startValues(tune));
  const played = new Set(records.map(({ pair }) => pair));
  const unplayed = Array.from({ length: pairs }, (_, pair) => pair).filter((pair) => !played.has(pair));
  // A run that was shortened may hold pairs beyond its new end, and those count too.
  const wanted = unplayed.slice(0, Math.max(0, pairs - records.length));
  const optionsOf = (side: number[]): Record<string, number> =>
    Object.fromEntries(parameters.map(({ name }, at) => [name, side[at]]));

  async function playPair(pair: number): Promise<void> {
    if (signal.aborted) return;
    const [plus, minus] = perturb(tune, values, { pair, pairs });
    const opening = openings[pair % openings.length];
    const games = await executor
      .run(PAIR_JOB, { player, tuned: [optionsOf(plus), optionsOf(minus)], opening, rules })
      .catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
    if (!games) return;
    const other = games.flatMap(({ engineNames }) => engineNames).find((name) => name !== player.name);
    if (other)
      throw new UserError(`the engine has played as ${player.name} and as ${other}: use one version throughout`);
    const record = {
      pair,
      pairs,
      lead: WHITE_LEAD[games[0].result] - WHITE_LEAD[games[1].result],
      draws: games.filter(({ result }) => result === '1/2-1/2').length,
      forfeits: games.filter(({ offender }) => offender !== undefined).length,
    };
    await file.add(record, () => {
      values = update(tune, values, record);
      onProgress(values, games);
    });
  }

  const dropPairs = (): void => void executor.close();
  signal.addEventListener('abort', dropPairs);
  onProgress(values, []);
  await pLimit(executor.size)
    .map(wanted, playPair)
    .finally(() => signal.removeEventListener('abort', dropPairs));
  return {
    player: summarisePlayer(player),
    games: 2 * records.length,
    draws: sum(records.map(({ draws }) => draws)),
    forfeits: sum(records.map(({ forfeits }) => forfeits)),
    schedule,
    parameters: tunedParameters(parameters, values),
    complete: records.length >= pairs,
  };
}

export function tunedParameters(parameters: readonly Parameter[], values: readonly number[]): TunedParameter[] {
  return parameters.map((parameter, at) => ({ ...parameter, value: Math.round(values[at]), exact: values[at] }));
}
