/** Reads the games to label, and cuts them into jobs. */
import { gameFrom } from '../../../core/chess/game.ts';
import type { ReplayedGame } from '../../../core/chess/pgn-replay.ts';
import { Random } from '../../../core/random.ts';
import { gameEntries } from '../../../data/formats/pgn.ts';
import { sampleEntries } from '../../../data/formats/registry.ts';
import { type Entry, type ReadOptions, tryEntry } from '../../../data/io/entries.ts';
import { drawRoots, type GameToLabel, type Labelling } from './games.ts';

export interface GameSources {
  /** Roots are drawn from these PGN files. If there are none, the teacher plays itself. */
  games: readonly string[];
  /** The teacher plays one game from each position of these datasets. */
  starts: readonly string[];
  rootsPerGame: number;
  labelling: Labelling;
}

/** A chunk is the unit of work and of resuming. A game that was skipped keeps its place, with no roots. */
export interface Chunk {
  firstGame: number;
  games: GameToLabel[];
  skipped: string[];
}

interface SourceGame {
  path: string;
  entry: Entry<ReplayedGame>;
}

const SKIPPED_GAME = { roots: [], chess960: false };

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

/** Yields a game for each position of `starts`, whose labels are not read. A bad row yields its report instead. */
async function* selfPlays(starts: readonly string[]): AsyncGenerator<GameToLabel | { report: string }> {
  while (starts.length === 0) yield {};
  let report = '';
  const options: ReadOptions = { labels: [], onSkip: (text) => (report = text) };
  for (const path of starts) {
    for await (const entry of sampleEntries(path, options)) {
      const samples = tryEntry(path, entry, options);
      if (!samples) yield { report };
      for (const { position } of samples ?? []) yield { start: gameFrom(position) };
    }
  }
}

export async function* chunksOf(
  settings: GameSources,
  rootsPerChunk: number,
  gamesDone: number,
): AsyncGenerator<Chunk> {
  const { games: paths, starts, rootsPerGame } = settings;
  const { plies, seed } = settings.labelling;
  const gamesPerJob = Math.ceil(rootsPerChunk / (paths.length > 0 ? rootsPerGame : plies));
  let chunk: Chunk = { firstGame: gamesDone, games: [], skipped: [] };
  const rootsOf = ({ path, entry }: SourceGame, game: number): GameToLabel => {
    const played = tryEntry(path, entry, { onSkip: (report) => chunk.skipped.push(report) });
    return played ? drawRoots(played, rootsPerGame, new Random(seed, game)) : SKIPPED_GAME;
  };
  let gamesRead = 0;
  for await (const source of paths.length > 0 ? interleave(paths) : selfPlays(starts)) {
    const game = gamesRead++;
    if (game < gamesDone) continue;
    if ('report' in source) {
      chunk.skipped.push(source.report);
      chunk.games.push(SKIPPED_GAME);
    } else chunk.games.push('entry' in source ? rootsOf(source, game) : source);
    if (chunk.games.length < gamesPerJob) continue;
    yield chunk;
    chunk = { firstGame: gamesRead, games: [], skipped: [] };
  }
  if (chunk.games.length > 0) yield chunk;
}
