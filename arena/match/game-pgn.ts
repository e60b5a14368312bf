import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import { WHITE } from '../../core/chess/pieces.ts';
import type { Score } from '../../core/engine.ts';
import { makeTimeControl } from '../time-control.ts';
import type { GameJob, GameRecord, PlayedMove } from './game.ts';

const LINE_WIDTH = 79;

/** The tag that says how many of a game's plies came from the book. */
export const BOOK_PLIES_TAG = 'BookPlies';

/** One game in PGN's export form, with each move's score, depth and time as cutechess-cli writes them. */
export function makeGamePgn({ index, opening, players }: GameJob, record: GameRecord, date: Date): string {
  const [whiteClock, blackClock] = players.map(({ timeControl }) => (timeControl ? makeTimeControl(timeControl) : '-'));
  const tags = {
    Event: 'Rookery match',
    Site: '?',
    Date: date.toISOString().slice(0, 10).replaceAll('-', '.'),
    Round: index + 1,
    White: players[0].name,
    Black: players[1].name,
    Result: record.result,
    ...(opening.fen !== START_FEN && { SetUp: 1, FEN: opening.fen }),
    ...(whiteClock === blackClock
      ? { TimeControl: whiteClock }
      : { WhiteTimeControl: whiteClock, BlackTimeControl: blackClock }),
    [BOOK_PLIES_TAG]: opening.moves.length,
    PlyCount: record.moves.length,
    Termination: record.termination,
  };
  const header = Object.entries(tags).map(([name, value]) => `[${name} "${escapeTag(String(value))}"]`);
  const reason = `{${oneLine(record.reason).replace(/[{}]/g, '')}}`;
  return `${header.join('\n')}\n\n${wrap([...moveTokens(opening.fen, record.moves), reason, record.result])}\n\n`;
}

/** Names and reasons quote what engines print, which may be anything. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}

function escapeTag(value: string): string {
  return oneLine(value).replace(/["\\]/g, '\\$&');
}

function moveTokens(fen: string, moves: readonly PlayedMove[]): string[] {
  const start = parseFen(fen);
  const firstPly = 2 * start.fullmoveNumber + (start.side === WHITE ? 0 : 1);
  return moves.flatMap(({ san, search }, at) => {
    const ply = firstPly + at;
    const number = ply % 2 === 0 ? `${ply >> 1}. ` : at === 0 ? `${ply >> 1}... ` : '';
    if (!search) return [number + san, '{book}'];
    const score = search.score ? `${scoreText(search.score)}/${search.depth ?? 0} ` : '';
    return [number + san, `{${score}${(search.elapsedMs / 1000).toFixed(3)}s}`];
  });
}

/** Pawns for the mover. Both runners give a mate's distance in plies. */
function scoreText(score: Score): string {
  if ('mate' in score) return score.mate > 0 ? `+M${2 * score.mate - 1}` : `-M${-2 * score.mate}`;
  return `${score.cp > 0 ? '+' : ''}${(score.cp / 100).toFixed(2)}`;
}

function wrap(tokens: readonly string[]): string {
  const lines: string[] = [];
  for (const token of tokens) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + token.length <= LINE_WIDTH) lines[lines.length - 1] += ` ${token}`;
    else lines.push(token);
  }
  return lines.join('\n');
}
