/** These functions read the positions that led to a position. */
import { mix32 } from '../random.ts';
import { makeFen } from './fen.ts';
import type { Game } from './game.ts';
import { type Move, NO_MOVE } from './move.ts';
import { FIFTY_MOVES_IN_PLIES } from './outcome.ts';
import type { Position } from './position.ts';
import { makeUci } from './uci-move.ts';

/** No network looks further back, even through the repetitions among its eight positions. */
const KEYED_PLIES = FIFTY_MOVES_IN_PLIES + 8;

/** Calls `read` with the position as it was `plies` ago, which must be within its history, and then restores it. */
export function lookBack<Result>(position: Position, plies: number, read: (position: Position) => Result): Result {
  const undone: Move[] = [];
  while (undone.length < plies) {
    undone.push(position.pastMove(1));
    position.undo();
  }
  try {
    return read(position);
  } finally {
    for (const move of undone.reverse()) {
      if (move === NO_MOVE) position.makeNullMove();
      else position.play(move);
    }
  }
}

/** Returns the game that led to a position. UCI has no null move, so the game starts after the last one. */
export function historyOf(position: Position): Game {
  const { chess960 } = position;
  let plies = 0;
  while (plies < position.ply && position.pastMove(plies + 1) !== NO_MOVE) plies++;
  const moves = Array.from({ length: plies }, (_, at) => makeUci(position.pastMove(plies - at), chess960));
  return { fen: lookBack(position, plies, makeFen), moves, chess960 };
}

/** Hashes what the Zobrist key leaves out: the move counters, and the way to the position. */
export function historyKey(position: Position): number {
  let key = mix32((position.fullmoveNumber << 14) ^ position.halfmoveClock);
  for (let pliesAgo = Math.min(position.ply, KEYED_PLIES); pliesAgo > 0; pliesAgo--) {
    key = mix32(key ^ position.pastKeyLo(pliesAgo));
  }
  return key;
}
