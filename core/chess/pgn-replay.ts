/** Plays the moves of a parsed PGN game on a board, which checks that they are legal. */
import { LineError, quote, UserError } from '../errors.ts';
import { makeFen, parseFen, START_FEN } from './fen.ts';
import { type Move, NO_MOVE } from './move.ts';
import type { PgnGame } from './pgn-parser.ts';
import { Position } from './position.ts';
import { parseResultText } from './result.ts';
import { parseSan } from './san.ts';

const MAX_PLIES = 10_000;
const START = parseFen(START_FEN).toSetup();
export const NULL_MOVES = new Set(['--', 'Z0', '0000', '@@@@']);
const STANDARD = /^(|\?|standard|chess|classical|normal|from ?position|odds( ?chess)?)$/i;
const CHESS_960 = /960|fischer|^frc$|^freestyle/i;

export interface ReplayedGame extends Pick<PgnGame, 'line' | 'tags' | 'comments'> {
  /** The position after the last move, with the game's history. */
  position: Position;
  /** `NO_MOVE` stands for a null move. */
  moves: Move[];
  /** The result from White's view: 1, 0 or -1. */
  result?: number;
}

function startOf({ tags }: PgnGame, chess960: boolean): Position {
  const variant = tags.get('Variant')?.trim() ?? '';
  const isChess960 = CHESS_960.test(variant);
  if (!isChess960 && !STANDARD.test(variant)) {
    throw new UserError(`the variant is ${quote(variant, 40)}, which is neither standard chess nor Chess960`);
  }
  const fen = tags.get('FEN')?.trim();
  if (fen) return parseFen(fen, { chess960: chess960 || isChess960 });
  return new Position().load({ ...START, chess960: chess960 || isChess960 });
}

function resultOf(text = ''): number | undefined {
  // A word may follow the result, as in `1-0 (time)`.
  return parseResultText(text) ?? parseResultText(text.trim().split(' ')[0]);
}

/** Throws a `UserError` if the game is incomplete, is of another variant or has an illegal move. */
export function replayPgn(game: PgnGame, chess960 = false): ReplayedGame {
  const { line, tags, comments, fault } = game;
  if (fault) throw new LineError(fault.cause, fault.line);
  if (game.moves.length > MAX_PLIES) throw new UserError('the game is longer than 10,000 plies');
  const position = startOf(game, chess960);
  position.reserve(game.moves.length);
  const moves = game.moves.map((text, ply) => {
    const move = parseSan(position, text);
    if (move !== NO_MOVE) position.play(move);
    else if (NULL_MOVES.has(text) && !position.inCheck) position.makeNullMove();
    else throw new LineError(`${quote(text, 20)} is illegal or ambiguous in ${makeFen(position)}`, game.moveLines[ply]);
    return move;
  });
  return { line, tags, comments, position, moves, result: resultOf(tags.get('Result')) ?? resultOf(game.ending) };
}
