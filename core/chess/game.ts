import { quote, UserError } from '../errors.ts';
import { makeFen, parseFen, START_FEN } from './fen.ts';
import { NO_MOVE } from './move.ts';
import type { Position } from './position.ts';
import { parseUci } from './uci-move.ts';

/** A game is plain data, so that it can be sent to a worker, another process or a file. */
export interface Game {
  /** The game starts from this position. */
  fen: string;
  /** The moves are in UCI notation. */
  moves: readonly string[];
  chess960: boolean;
}

export const NEW_GAME: Game = { fen: START_FEN, moves: [], chess960: false };

/**
 * Returns the position that a game has reached, with its history. Throws a `UserError` for a bad FEN or an illegal
 * move. `into` is overwritten, which saves allocating a position.
 */
export function replay(game: Game, into?: Position): Position {
  const position = parseFen(game.fen, { chess960: game.chess960, into });
  for (const text of game.moves) {
    const move = parseUci(position, text);
    if (move === NO_MOVE) throw new UserError(`illegal move ${quote(text, 20)} in position ${makeFen(position)}`);
    position.play(move);
  }
  return position;
}

/** Returns a game that starts at this position, with no history. */
export function gameFrom(position: Position): Game {
  return { fen: makeFen(position), moves: [], chess960: position.chess960 };
}

/**
 * Counts the plies since the initial position. The count comes from the move number, so a FEN without history has one
 * too.
 */
export function gamePly({ fullmoveNumber, side }: Position): number {
  return 2 * (fullmoveNumber - 1) + side;
}
