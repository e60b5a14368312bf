import { quote, UserError } from '../errors.ts';
import { parseCoordinates } from './coordinates.ts';
import { makeFen, parseFen, START_FEN } from './fen.ts';
import { NO_MOVE } from './move.ts';
import type { Position } from './position.ts';

/** A game so far, as plain data that can cross to a worker, another process or a file. */
export interface Game {
  /** Where it started. */
  fen: string;
  /** In coordinate notation. */
  moves: readonly string[];
  chess960: boolean;
}

export const NEW_GAME: Game = { fen: START_FEN, moves: [], chess960: false };

/** The position that a game has reached, with its history. Throws a `UserError` for a bad FEN or an illegal move. */
export function replay(game: Game): Position {
  const position = parseFen(game.fen, { chess960: game.chess960 });
  for (const text of game.moves) {
    const move = parseCoordinates(position, text);
    if (move === NO_MOVE) throw new UserError(`illegal move ${quote(text, 20)} in position ${makeFen(position)}`);
    position.play(move);
  }
  return position;
}

/** A game that starts at this position, with no history. */
export function gameFrom(position: Position): Game {
  return { fen: makeFen(position), moves: [], chess960: position.chess960 };
}

/** Plies since the initial position, by the move number, so also for a position that came from a FEN. */
export function gamePly({ fullmoveNumber, side }: Position): number {
  return 2 * (fullmoveNumber - 1) + side;
}
