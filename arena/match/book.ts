/** Loads a match's openings from the default book or from the user's file. */
import { readFile } from 'node:fs/promises';
import { brotliDecompressSync } from 'node:zlib';
import { CHESS_960_STARTS, chess960Fen } from '../../core/chess/chess960.ts';
import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import { type Game, replay } from '../../core/chess/game.ts';
import { historyOf } from '../../core/chess/history.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import type { Position } from '../../core/chess/position.ts';
import { UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { epdEntries } from '../../data/formats/epd.ts';
import { gameEntries } from '../../data/formats/pgn.ts';
import { formatOf } from '../../data/formats/registry.ts';
import { type Entry, readEntries } from '../../data/io/entries.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { Sampler } from '../analysis/sampler.ts';

/** scripts/generate/make-book.ts writes this file. Each line is an opening, as UCI moves from the start position. */
export const DEFAULT_BOOK_ASSET = 'books/default.txt.br';
/** The default book has this many openings, enough for the longest SPRT. A larger book is sampled. */
export const MAX_OPENINGS = 50_000;
export const DEFAULT_BOOK_PLIES = 12;
/** A whole game in a book is cut to this many plies. */
export const OPENING_PLIES = 16;
/** A line with more plies than this counts as a whole game. The longest named openings have 36 plies. */
const MAX_OPENING_PLIES = 40;

export interface BookSpec {
  /** The file is EPD or PGN. Without a path, the default book is used. */
  path?: string;
  /** Lines are cut to this many plies. Without a limit, only whole games are cut, to `OPENING_PLIES`. */
  plies?: number;
  seed: number;
  /** The games are Chess960. Without a path, they start from its 960 positions. */
  chess960?: boolean;
}

export interface Book {
  /** The openings end in distinct positions, and the seed sets their order. */
  openings: Game[];
  /** This many whole games were cut although no limit was given. */
  cutGames: number;
}

interface BookLine {
  position: Position;
  /** A PGN may give the result, which is 1, 0 or -1 from White's view. */
  result?: number;
  tags?: ReadonlyMap<string, string>;
}

/** Each bad line is reported to `onSkip`. */
export async function loadBook(
  { path, plies, seed, chess960 = false }: BookSpec,
  onSkip: (report: string) => void,
): Promise<Book> {
  if (path === undefined && chess960) {
    const starts = Array.from({ length: CHESS_960_STARTS }, (_, at) => ({ fen: chess960Fen(at), moves: [], chess960 }));
    return { openings: new Random(seed).shuffle(starts), cutGames: 0 };
  }
  if (path === undefined) return { openings: await defaultOpenings(plies ?? DEFAULT_BOOK_PLIES, seed), cutGames: 0 };
  let cutGames = 0;
  const lengthOf = (line: BookLine): number => {
    if (plies !== undefined || !isWholeGame(line)) return plies ?? Infinity;
    cutGames++;
    return OPENING_PLIES;
  };
  const openings = await drawOpenings(fileLines(path, chess960, lengthOf, onSkip), seed);
  return { openings, cutGames };
}

/** Returns one opening for each distinct position, in an order set by the seed. */
export async function drawOpenings(
  positions: Iterable<Position> | AsyncIterable<Position>,
  seed: number,
): Promise<Game[]> {
  const sampler = new Sampler<Game>(MAX_OPENINGS, seed);
  for await (const position of positions) sampler.offer(position.keyLo, () => historyOf(position));
  return sampler.items();
}

async function defaultOpenings(plies: number, seed: number): Promise<Game[]> {
  const lines = String(brotliDecompressSync(await readFile(assetPath(DEFAULT_BOOK_ASSET)))).split('\n');
  const openings = lines.map((line) => ({ fen: START_FEN, moves: line.split(' ', plies), chess960: false }));
  // Whole lines are known to end in distinct positions, which saves playing 600,000 moves at each start.
  if (plies >= DEFAULT_BOOK_PLIES) return new Random(seed).shuffle(openings);
  function* positions(): Generator<Position> {
    for (const [at, opening] of openings.entries()) {
      if (String(opening.moves) !== openings[at - 1]?.moves.join()) yield replay(opening);
    }
  }
  return drawOpenings(positions(), seed);
}

/** Books often give their lines a draw as a dummy result, so a draw counts only with the tags of a real game. */
function isWholeGame({ position, result, tags }: BookLine): boolean {
  if (position.ply <= OPENING_PLIES) return false;
  const hasRealResult = result === 0 ? tags?.has('WhiteElo') || tags?.has('Termination') : result !== undefined;
  return position.ply > MAX_OPENING_PLIES || hasRealResult || outcomeOf(position) !== undefined;
}

async function* fileLines(
  path: string,
  chess960: boolean,
  lengthOf: (line: BookLine) => number,
  onSkip: (report: string) => void,
): AsyncGenerator<Position> {
  const format = await formatOf(path);
  if (format !== 'epd' && format !== 'pgn') throw new UserError(`a book is an EPD or PGN file, and ${path} is neither`);
  // Read as Chess960, a FEN keeps the castling rights that standard chess would silently drop.
  const options = { onSkip, chess960: true, labels: [] };
  const entries = format === 'epd' ? epdEntries(path, options) : gameEntries(path, options);
  for await (const position of readEntries(path, playableEntries(entries, lengthOf), options)) {
    const { fen } = historyOf(position);
    if (!chess960 && parseFen(fen).chess960) {
      throw new UserError(`${path} has the Chess960 castling rights of ${fen}: to play that variant, add --chess960`);
    }
    position.chess960 = chess960;
    yield position;
  }
}

async function* playableEntries(
  entries: AsyncIterable<Entry<BookLine>>,
  lengthOf: (line: BookLine) => number,
): AsyncGenerator<Entry<Position>> {
  for await (const entry of entries) {
    const read = (): Position => {
      const line = entry.read();
      const { position } = line;
      const plies = lengthOf(line);
      while (position.ply > plies) position.undo();
      const outcome = outcomeOf(position);
      if (outcome) throw new UserError(`the game is already over, by ${outcome}`);
      return position;
    };
    yield { line: entry.line, read };
  }
}
