import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import { gamePly } from '../../core/chess/game.ts';
import { makePgn, moveNumberPrefix } from '../../core/chess/pgn-writer.ts';
import type { Score } from '../../core/engine.ts';
import type { Player } from '../player.ts';
import { oneLine } from '../report/summary-rows.ts';
import type { GameJob, GameRecord, PlayedMove } from './game.ts';
import { makeTimeControl } from './time-control.ts';

/** This tag says how many of a game's plies came from the book. */
export const BOOK_PLIES_TAG = 'BookPlies';

/** Returns a game in PGN export format, with each move's score, depth and time as cutechess-cli writes them. */
export function makeGamePgn(
  { index, opening, players }: GameJob,
  record: GameRecord,
  date: Date,
  moreTags: Record<string, string> = {},
): string {
  const [whiteClock, blackClock] = players.map(timeControlTag);
  const tags = {
    Event: 'Rookery match',
    Site: '?',
    Date: date.toISOString().slice(0, 10).replaceAll('-', '.'),
    Round: index + 1,
    White: players[0].name,
    Black: players[1].name,
    Result: record.result,
    ...(opening.chess960 && { Variant: 'Chess960' }),
    ...(opening.fen !== START_FEN && { SetUp: 1, FEN: opening.fen }),
    ...(whiteClock === blackClock
      ? { TimeControl: whiteClock }
      : { WhiteTimeControl: whiteClock, BlackTimeControl: blackClock }),
    [BOOK_PLIES_TAG]: opening.moves.length,
    PlyCount: record.moves.length,
    Termination: record.termination,
    ...moreTags,
  };
  return makePgn(tags, [...moveTokens(opening.fen, record), record.result]);
}

/** A fixed move time is written as cutechess-cli writes it, since Lichess takes `-` for a correspondence game. */
function timeControlTag({ timeControl, limits: { moveTimeMs } }: Player): string {
  if (timeControl) return makeTimeControl(timeControl);
  return moveTimeMs ? `${moveTimeMs / 1000}/move` : '?';
}

function moveTokens(fen: string, { moves, reason }: GameRecord): string[] {
  const ending = oneLine(reason).replace(/[{}]/g, '');
  if (moves.length === 0) return [`{${ending}}`];
  const firstPly = gamePly(parseFen(fen));
  return moves.flatMap(({ san, search }, at) => {
    const ply = firstPly + at;
    const prefix = moveNumberPrefix(1 + (ply >> 1), ply % 2, at === 0);
    // Some PGN readers refuse two comments in a row, so the last move's comment also tells how the game ended.
    return [prefix + san, `{${searchText(search)}${at === moves.length - 1 ? `, ${ending}` : ''}}`];
  });
}

function searchText(search: PlayedMove['search']): string {
  if (!search) return 'book';
  const time = `${(search.elapsedMs / 1000).toFixed(3)}s`;
  return search.score ? `${scoreText(search.score)}/${search.depth ?? 0} ${time}` : time;
}

/** The score is in pawns, from the mover's view. Mate distances are in plies, as in cutechess-cli and fastchess. */
function scoreText(score: Score): string {
  if ('mate' in score) return score.mate > 0 ? `+M${2 * score.mate - 1}` : `-M${-2 * score.mate}`;
  return `${score.cp > 0 ? '+' : ''}${(score.cp / 100).toFixed(2)}`;
}
