import { loadBook, OPENING_PLIES } from '../../../arena/match/book.ts';
import { loadVersion1Book } from '../../../arena/match/book-v1.ts';
import { MatchFile } from '../../../arena/match/match-file.ts';
import type { Game } from '../../../core/chess/game.ts';
import { UserError } from '../../../core/errors.ts';
import { fingerprintValue } from '../../../runtime/os/fingerprint.ts';
import type { ConditionArgs } from './game-flags.ts';
import { logSkip } from './print.ts';

/** Loads the openings that the flags ask for. `book` is the digest by which a rerun recognises them. */
export async function chooseOpenings(
  args: ConditionArgs & { pgn?: string },
): Promise<{ openings: Game[]; book: string }> {
  const { book: path, bookPlies, maxPlies, seed, pgn, chess960 } = args;
  // The default book's lines take up at most half of `--max-plies`.
  const plies = bookPlies ?? (path === undefined ? maxPlies >> 1 : undefined);
  const { openings, cutGames } = await loadBook({ path, plies, seed, chess960 }, logSkip);
  const book = fingerprintValue(openings);

  const savedBook = pgn && (await MatchFile.savedBook(pgn));
  if (savedBook && savedBook !== book && !chess960) {
    const former = await loadVersion1Book({ path, plies: bookPlies, seed });
    // The default book takes over where the small book of release 0.1.0 runs out.
    if (fingerprintValue(former) === savedBook)
      return { openings: path ? former : former.concat(openings), book: savedBook };
  }

  if (openings.some(({ moves }) => moves.length >= maxPlies)) {
    throw new UserError(`--max-plies ${maxPlies} ends games within the book: raise it, or lower --book-plies`);
  }
  if (cutGames > 0) {
    console.error(
      `${path} holds whole games, so ${cutGames} were cut to ${OPENING_PLIES} plies; --book-plies sets another length`,
    );
  }
  return { openings, book };
}
