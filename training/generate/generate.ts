/** Labels positions with Stockfish. The output depends on the settings alone, not on concurrency or interruptions. */
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { makeFen } from '../../core/chess/fen.ts';
import { UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { checkIsFile } from '../../data/compression.ts';
import { identifyInputs, readDataset } from '../../data/dataset.ts';
import { type Entry, tryEntry } from '../../data/entries.ts';
import { gameEntries, type PlayedGame } from '../../data/pgn-games.ts';
import { HEADER_BYTES, makeHeader, RECORD_BYTES } from '../../data/training-format.ts';
import { UciClient } from '../../protocol/client.ts';
import { runInOrder } from '../../runtime/jobs.ts';
import { PartialFile } from '../../runtime/partial-file.ts';
import { labelPlayedGame, labelSelfPlayGame } from './label-games.ts';

export interface GenerateSettings {
  /** PGN files to draw roots from. With none, the teacher plays itself. */
  games: readonly string[];
  /** Datasets of positions, from each of which the teacher plays one game. */
  starts: readonly string[];
  /** Stop at this many. */
  positions: number;
  depth: number;
  /** How many moves of each root are scored. */
  lines: number;
  rootsPerGame: number;
  /** The longest game of self-play. */
  plies: number;
  seed: number;
}

export interface GenerateRun {
  output: string;
  force: boolean;
  stockfish: string;
  concurrency: number;
  onProgress(positions: number): void;
  onSkip(reason: string): void;
}

export interface GenerateSummary {
  positions: number;
  games: number;
  skippedGames: number;
  teacher: string;
}

/** The unit of work and of resuming: the games that one teacher labels from a cleared hash table. */
interface Job {
  firstGame: number;
  games: (SourceGame | SelfPlay)[];
}

interface SourceGame {
  path: string;
  entry: Entry<PlayedGame>;
}

interface SelfPlay {
  /** A FEN. */
  start?: string;
}

interface JobResult {
  records: Buffer;
  skipped: string[];
  games: number;
}

const PGN_GAMES_PER_JOB = 64;
const SELF_PLAY_PLIES_PER_JOB = 600;
/** Shallow searches hardly use the table, and a small one clears quickly. */
const TEACHER_HASH_MB = 4;

export async function generate(settings: GenerateSettings, run: GenerateRun): Promise<GenerateSummary> {
  await Promise.all(settings.games.map(checkIsFile));
  const sources = await Promise.all(settings.games.map(async (path) => [resolve(path), (await stat(path)).size]));
  const starts = await identifyInputs(settings.starts);
  const teachers: UciClient[] = [];
  let output: PartialFile<{ games: number; skippedGames: number }> | undefined;
  try {
    while (teachers.length < run.concurrency) {
      teachers.push(
        await UciClient.start({ file: run.stockfish, args: [] }, { MultiPV: settings.lines, Hash: TEACHER_HASH_MB }),
      );
    }
    const teacher = teachers[0].name;
    // The count is left out of what must match, so that a rerun may ask for more or fewer.
    const identity = { ...settings, games: sources, starts, positions: undefined, teacher };
    output = await PartialFile.open(run.output, identity, { games: 0, skippedGames: 0 }, run.force);
    if (output.bytes === 0) await output.append(makeHeader(), output.state);
    let positions = (output.bytes - HEADER_BYTES) / RECORD_BYTES;
    run.onProgress(positions);

    const results = runInOrder(jobsFrom(settings, output.state.games), teachers, (job, idle) =>
      runJob(job, idle, settings),
    );
    for await (const { records, skipped, games } of results) {
      const wanted = records.subarray(0, Math.max(0, settings.positions - positions) * RECORD_BYTES);
      const { state } = output;
      await output.append(wanted, { games: state.games + games, skippedGames: state.skippedGames + skipped.length });
      positions += wanted.length / RECORD_BYTES;
      skipped.forEach(run.onSkip);
      run.onProgress(positions);
      if (positions >= settings.positions) break;
    }
    if (positions === 0) {
      await output.discard();
      throw new UserError(`no game in ${[...settings.games, ...settings.starts].join(', ')} gave a position to label`);
    }
    await output.finish();
    return { positions, ...output.state, teacher };
  } finally {
    await output?.close();
    await Promise.all(teachers.map((teacher) => teacher.close()));
  }
}

/** Takes a game from each file in turn, so that a run that stops early has still seen them all. */
async function* interleave(paths: readonly string[]): AsyncGenerator<SourceGame> {
  const readers = new Map(paths.map((path) => [gameEntries(path, {}), path]));
  try {
    while (readers.size > 0) {
      for (const [reader, path] of readers) {
        const next = await reader.next();
        if (next.done) readers.delete(reader);
        else yield { path, entry: next.value };
      }
    }
  } finally {
    await Promise.all([...readers.keys()].map((reader) => reader.return(undefined)));
  }
}

async function* selfPlays(starts: readonly string[]): AsyncGenerator<SelfPlay> {
  while (starts.length === 0) yield {};
  for await (const { samples } of readDataset(starts, {})) {
    for (const { position } of samples) yield { start: makeFen(position) };
  }
}

async function* jobsFrom({ games, starts, plies }: GenerateSettings, gamesDone: number): AsyncGenerator<Job> {
  const gamesPerJob = games.length > 0 ? PGN_GAMES_PER_JOB : Math.ceil(SELF_PLAY_PLIES_PER_JOB / plies);
  let job: Job = { firstGame: gamesDone, games: [] };
  let gamesRead = 0;
  for await (const game of games.length > 0 ? interleave(games) : selfPlays(starts)) {
    if (gamesRead++ < gamesDone || job.games.push(game) < gamesPerJob) continue;
    yield job;
    job = { firstGame: gamesRead, games: [] };
  }
  if (job.games.length > 0) yield job;
}

async function runJob(job: Job, teacher: UciClient, settings: GenerateSettings): Promise<JobResult> {
  const { depth, rootsPerGame, plies, seed } = settings;
  const records: Buffer[] = [];
  const skipped: string[] = [];
  await teacher.newGame();
  for (const [offset, source] of job.games.entries()) {
    const game = job.firstGame + offset;
    const labelling = { teacher, depth, rootsPerGame, plies, game, random: new Random(seed, game) };
    if (!('entry' in source)) {
      records.push(...(await labelSelfPlayGame(source.start, labelling)));
      continue;
    }
    const played = tryEntry(source.path, source.entry, { onSkip: (report) => skipped.push(report) });
    if (played) records.push(...(await labelPlayedGame(played.position, labelling)));
  }
  return { records: Buffer.concat(records), skipped, games: job.games.length };
}
