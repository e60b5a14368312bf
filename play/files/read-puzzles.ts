/** Reads the first puzzles of a user's file. */
import { UserError } from '../../core/errors.ts';
import { readGames } from '../../data/formats/pgn.ts';
import { readPuzzles } from '../../data/formats/puzzles.ts';
import { formatOf } from '../../data/formats/registry.ts';
import type { ReadOptions } from '../../data/io/entries.ts';
import type { FileContents, Puzzle } from '../api.ts';
import { puzzleOfGame, puzzleOfRow } from '../puzzles.ts';

/** After this long, the puzzles that have been found so far are returned. */
const TIME_LIMIT_MS = 15_000;
/** A browser stores this many puzzles with ease. */
const MAX_PUZZLES = 20_000;
const MAX_FAULTS = 3;

/** Yields `undefined` for a game without a puzzle, so that the caller can watch the time. */
async function* puzzlesIn(path: string, options: ReadOptions): AsyncGenerator<Puzzle | undefined> {
  const format = await formatOf(path);
  if (format === 'pgn') for await (const game of readGames(path, options)) yield puzzleOfGame(game);
  else if (format === 'csv') for await (const row of readPuzzles(path, options)) yield puzzleOfRow(row);
  else throw new UserError(`${path} is neither PGN nor Lichess's puzzle CSV`);
}

export async function readPuzzleFile(path: string): Promise<FileContents<Puzzle>> {
  const contents: FileContents<Puzzle> = { items: [], isCut: false, skipped: 0, faults: [] };
  const onSkip = (fault: string): void => {
    if (++contents.skipped <= MAX_FAULTS) contents.faults.push(fault);
  };
  const notices: string[] = [];
  const onNotice = (notice: string): void => {
    if (notices.length < MAX_FAULTS) notices.push(notice);
  };
  const deadline = performance.now() + TIME_LIMIT_MS;
  try {
    for await (const item of puzzlesIn(path, { onSkip, onNotice })) {
      contents.isCut = contents.items.length === MAX_PUZZLES || performance.now() > deadline;
      if (contents.isCut) break;
      if (item) contents.items.push(item);
      else contents.gamesWithoutPuzzle = (contents.gamesWithoutPuzzle ?? 0) + 1;
    }
  } catch (error) {
    if (error instanceof UserError && contents.skipped > 0) error.message += ` (${contents.faults[0]})`;
    throw error;
  }
  if (contents.items.length > 0) return { ...contents, faults: [...contents.faults, ...notices] };
  const fault = contents.skipped > 0 ? ` (${contents.faults[0]})` : '';
  throw new UserError(`${path} holds no game that ends in checkmate, and no FEN with moves${fault}`);
}
