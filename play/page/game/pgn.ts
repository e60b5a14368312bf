/** Reads games from a FEN or a PGN, and writes a game as PGN. */

import { START_FEN } from '../../../core/chess/fen.ts';
import { type Game, NEW_GAME } from '../../../core/chess/game.ts';
import { historyOf } from '../../../core/chess/history.ts';
import type { PgnGame } from '../../../core/chess/pgn-parser.ts';
import { replayPgn } from '../../../core/chess/pgn-replay.ts';
import { splitWithSource } from '../../../core/chess/pgn-tree.ts';
import { makePgn, moveNumberPrefix } from '../../../core/chess/pgn-writer.ts';
import { BLACK, WHITE } from '../../../core/chess/pieces.ts';
import { normalizeNotation } from '../../../core/chess/typography.ts';
import { UserError } from '../../../core/errors.ts';
import type { GameController } from './game-controller.ts';
import { endingOnBoard, type ListedMove, whiteScore } from './record.ts';

/**
 * A line with a FEN, which may have a label or quotes around it. The pattern is loose, so that a faulty FEN reaches the
 * FEN parser and gets its error message.
 */
const FEN_LINE = /^[^\S\r\n]*(?:(?:position )?fen:?[^\S\r\n]*)?["'“]?(\w+(?:\/\w+){3}[^"'”\r\n]*).*/im;
/** What comes before a FEN is a title, unless a tag, a comment or a first move shows that a PGN has begun. */
const PGN_START = /\[\w+\s*"|\{|^\s*1\.\s*\w+[1-8]/m;

/** A file is decoded as UTF-8, in which a word processor's dash of O–O and × of N×e4 can become U+FFFD. */
function withLostSigns(text: string): string {
  return text.replace(/(?<=\b[O0])\ufffd(?=[O0])/g, '-').replace(/(?<=[KQRBNa-h])\ufffd(?=[a-h][1-8])/g, 'x');
}

/** Gives a bare FEN its tag. The parser would take it for a title, and play the moves below it from the usual start. */
function asPgn(given: string): string {
  const text = withLostSigns(given).trim();
  const fenLine = FEN_LINE.exec(text);
  if (!fenLine || PGN_START.test(text.slice(0, fenLine.index))) return text;
  const fen = normalizeNotation(fenLine[1].replaceAll('\ufffd', '-'));
  const [moves] = text.slice(fenLine.index + fenLine[0].length).split(FEN_LINE);
  return `[SetUp "1"]\n[FEN "${fen}"]${moves}`;
}

/** Reads a FEN with or without moves below it, or a PGN. The games have their source, and there is at least one. */
export function parseGames(given: string): PgnGame[] {
  const games = splitWithSource(asPgn(given));
  if (games.length === 0) throw new UserError('this is neither a FEN nor a game in PGN');
  return games;
}

/** Gives the first game, or the usual start for empty text. Throws a `UserError` that names the fault. */
export function parseStart(given: string): Game {
  return given.trim() === '' ? NEW_GAME : historyOf(replayPgn(parseGames(given)[0]).position);
}

function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const twoDigits = (count: number): string => String(Math.floor(count) % 60).padStart(2, '0');
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}

/** Writes the score and the clock as Lichess does: `%eval` is from White's view, for the position after the move. */
function commentOn({ thinking, side, clockMs }: ListedMove, endsGame: boolean): string[] {
  const score = endsGame ? undefined : whiteScore(thinking, side);
  const commands: string[] = [];
  if (score && 'cp' in score) commands.push(`[%eval ${(score.cp / 100).toFixed(2)}]`);
  else if (score) {
    const isMating = score.mate > 0 === (side === WHITE);
    commands.push(`[%eval #${score.mate - (isMating ? Math.sign(score.mate) : 0)}]`);
  }
  if (clockMs !== undefined) commands.push(`[%clk ${clockText(clockMs)}]`);
  return commands.length > 0 ? [`{${commands.join(' ')}}`] : [];
}

export function pgnOf(controller: GameController): string {
  const { fen, chess960, date, timeControl, ending, players } = controller.record.value;
  const result = controller.ending.value?.result ?? '*';
  const [White, Black] = [WHITE, BLACK].map((side) =>
    players[side] ? ['Rookery', ...controller.describe(side)].join(' ').trim() : 'Player',
  );
  const tags = {
    ...{ Event: 'Casual game', Site: '?', Date: date.replaceAll('-', '.'), Round: '-', White, Black, Result: result },
    ...(chess960 && { Variant: 'Chess960' }),
    ...(fen !== START_FEN && { SetUp: 1, FEN: fen }),
    TimeControl: timeControl ? `${timeControl.baseMs / 1000}+${timeControl.incrementMs / 1000}` : '-',
    ...(ending && { Termination: ending.reason }),
  };
  const lastPly = endingOnBoard(controller.position.value) && controller.moves.value.length - 1;
  const moves = controller.moves.value.flatMap((move, ply) => [
    moveNumberPrefix(move.number, move.side, ply === 0) + move.san,
    ...commentOn(move, ply === lastPly),
  ]);
  return makePgn(tags, [...moves, result]);
}
