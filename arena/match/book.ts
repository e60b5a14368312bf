import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import type { Game } from '../../core/chess/game.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import type { Position } from '../../core/chess/position.ts';
import { UserError } from '../../core/errors.ts';
import { type Entry, readEntries } from '../../data/entries.ts';
import { epdEntries } from '../../data/epd.ts';
import { parseMove } from '../../data/fields.ts';
import { formatOf } from '../../data/formats.ts';
import { gameEntries } from '../../data/pgn-games.ts';
import { historyOf } from '../history.ts';
import { Sampler } from '../sampler.ts';
import { BUILT_IN_BOOK } from './built-in-book.ts';

/** A larger book is sampled. This is enough for the longest sequential test. */
const MAX_OPENINGS = 50_000;

export interface BookChoice {
  /** EPD or PGN. Without it, the built-in book. */
  path?: string;
  /** Longer lines are cut to this. */
  plies?: number;
  seed: number;
}

/** The book's distinct positions in an order set by the seed. Each bad line is reported to `onSkip`. */
export async function loadBook(
  { path, plies = Infinity, seed }: BookChoice,
  onSkip: (report: string) => void,
): Promise<Game[]> {
  const sampler = new Sampler<Game>(MAX_OPENINGS, seed);
  const positions = path === undefined ? builtInLines(plies) : fileLines(path, plies, onSkip);
  for await (const position of positions) sampler.offer(position.keyLo, () => historyOf(position));
  return sampler.items();
}

function builtInLines(plies: number): Position[] {
  return BUILT_IN_BOOK.map((line) => {
    const position = parseFen(START_FEN);
    for (const san of line.split(' ').slice(0, plies)) position.play(parseMove(position, san));
    return position;
  });
}

async function* fileLines(path: string, plies: number, onSkip: (report: string) => void): AsyncGenerator<Position> {
  const format = await formatOf(path);
  if (format !== 'epd' && format !== 'pgn') throw new UserError(`a book is an EPD or PGN file, and ${path} is neither`);
  // Read as Chess960, a FEN keeps the castling rights that standard chess would silently drop.
  const options = { onSkip, chess960: true };
  const entries = format === 'epd' ? epdEntries(path, options) : gameEntries(path, options);
  for await (const position of readEntries(path, playableEntries(entries, plies), options)) {
    const { fen } = historyOf(position);
    if (parseFen(fen).chess960) {
      throw new UserError(`matches are standard chess only, and ${path} has the Chess960 castling rights of ${fen}`);
    }
    position.chess960 = false;
    yield position;
  }
}

async function* playableEntries(
  entries: AsyncIterable<Entry<{ position: Position }>>,
  plies: number,
): AsyncGenerator<Entry<Position>> {
  for await (const entry of entries) {
    const read = (): Position => {
      const { position } = entry.read();
      while (position.ply > plies) position.undo();
      const outcome = outcomeOf(position);
      if (outcome) throw new UserError(`the game is already over, by ${outcome}`);
      return position;
    };
    yield { line: entry.line, read };
  }
}
