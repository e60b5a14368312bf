/** Recovers the moves of a position that was read from a file. */

import { makeFen } from '../../core/chess/fen.ts';
import type { Game } from '../../core/chess/game.ts';
import { type Move, NO_MOVE } from '../../core/chess/move.ts';
import type { Position } from '../../core/chess/position.ts';
import { makeUci } from '../../core/chess/uci-move.ts';

/** Returns the game that led to a position. UCI has no null move, so the game starts after the last one. */
export function historyOf(position: Position): Game {
  const moves: Move[] = [];
  while (position.ply > 0 && position.pastMove(1) !== NO_MOVE) {
    moves.push(position.pastMove(1));
    position.undo();
  }
  const fen = makeFen(position);
  for (const move of moves.reverse()) position.play(move);
  const { chess960 } = position;
  return { fen, moves: moves.map((move) => makeUci(move, chess960)), chess960 };
}
