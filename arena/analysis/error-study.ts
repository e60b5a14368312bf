/** Has potato and its rivals move in positions of weak players' games, and has Stockfish judge every move. */
import { type Game, gamePly } from '../../core/chess/game.ts';
import { historyOf } from '../../core/chess/history.ts';
import { makeUci } from '../../core/chess/uci-move.ts';
import { UserError } from '../../core/errors.ts';
import type { OptionValues } from '../../core/options.ts';
import { stampOf } from '../../data/dataset/run-identity.ts';
import { moverRating } from '../../data/dataset/sample.ts';
import { formatOf, readSamples } from '../../data/formats/registry.ts';
import type { ReadOptions } from '../../data/io/entries.ts';
import type { EngineInfo } from '../../jobs/engine-handle.ts';
import { probeOn } from '../../jobs/probe-job.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { PartialFile } from '../../runtime/os/partial-file.ts';
import { namePlayer, type Player } from '../player.ts';
import { type Contender, ERROR_JOB, type ErrorJob, type StudyRow } from './error-job.ts';
import { STOCKFISH } from './judge.ts';
import { Sampler } from './sampler.ts';
import { collectRows, type RowRun } from './saved-rows.ts';

export interface StudySettings {
  files: readonly string[];
  /** Only positions whose side to move is rated this or less are sampled. */
  maxRating: number;
  skipPlies: number;
  positions: number;
  /** Stockfish judges each move at this depth. */
  depth: number;
  contenders: readonly Contender[];
  /** These options apply to the contenders that potato plays. */
  options: OptionValues;
  seed: number;
}

export type StudyRun = ReadOptions & RowRun;

interface HumanMove {
  game: Game;
  move: string;
}

async function drawPositions(
  { files, maxRating, skipPlies, positions, seed }: StudySettings,
  options: ReadOptions,
): Promise<HumanMove[]> {
  const sampler = new Sampler<HumanMove>(positions, seed);
  for (const path of files) {
    for await (const sample of readSamples(path, options)) {
      const { position, move } = sample;
      if (move === undefined || (moverRating(sample) ?? Infinity) > maxRating || gamePly(position) < skipPlies)
        continue;
      sampler.offer(position.keyLo, () => ({
        game: historyOf(position),
        move: makeUci(move, position.chess960),
      }));
    }
  }
  const drawn = sampler.items();
  if (drawn.length === 0) throw new UserError(`${files.join(', ')} has no move by a player rated ${maxRating} or less`);
  return drawn;
}

function playerFor(contender: Contender, { options, seed }: StudySettings): Player | undefined {
  if (contender === 'random') return undefined;
  // At this skill level, Stockfish picks its move at depth 1, however deep it goes on to search.
  if (contender === 'stockfish') return { engine: 'stockfish', options: { 'Skill Level': 0 }, limits: { depth: 4 } };
  const own: Record<string, OptionValues> = { model: { MaxAttempts: 1, JudgeDepth: 1 }, nollm: { NoLLM: true } };
  const seeded = { Seed: 1 + (seed % (2 ** 31 - 1)), ...options, ...own[contender] };
  return { engine: 'potato', options: seeded, limits: { depth: 1 } };
}

async function openOutput(
  path: string,
  settings: StudySettings,
  force: boolean,
  { stockfish, potato }: Record<string, EngineInfo>,
): Promise<PartialFile<null>> {
  const fingerprints = {
    'the games': await fingerprintFiles(settings.files),
    ...(potato && { potato: potato.fingerprint }),
    Stockfish: stockfish.fingerprint,
  };
  const formerSettings = [await Promise.all(settings.files.map(stampOf)), settings, stockfish.name];
  return PartialFile.open(path, { ...settings, files: undefined }, null, force, fingerprints, formerSettings);
}

export async function runStudy(settings: StudySettings, run: StudyRun): Promise<{ judge: string; rows: StudyRow[] }> {
  const { executor, output } = run;
  // A missing file is reported before any engine starts.
  for (const path of settings.files) await formatOf(path);
  const engines: Record<string, EngineInfo> = { stockfish: await probeOn(executor, STOCKFISH) };
  const contenders: ErrorJob['contenders'] = [];
  for (const name of new Set(settings.contenders)) {
    const player = playerFor(name, settings);
    if (player) engines[player.engine] ??= await probeOn(executor, player);
    contenders.push({ name, player: player && namePlayer(player, engines[player.engine]) });
  }
  const judge = { name: engines.stockfish.name, depth: settings.depth };
  const file = output ? await openOutput(output, settings, run.force, engines) : undefined;
  const study = (human: HumanMove): Promise<StudyRow> =>
    executor.run(ERROR_JOB, { ...human, contenders, judge, seed: settings.seed });
  return { judge: judge.name, rows: await collectRows(run, file, () => drawPositions(settings, run), study) };
}
