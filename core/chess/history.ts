/** These functions read the positions that led to a position. */
import { mix32 } from '../random.ts';
import { type Move, NO_MOVE } from './move.ts';
import { FIFTY_MOVES_IN_PLIES } from './outcome.ts';
import type { Position } from './position.ts';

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

/** Hashes what the Zobrist key leaves out: the move counters, and the way to the position. */
export function historyKey(position: Position): number {
  let key = mix32((position.fullmoveNumber << 14) ^ position.halfmoveClock);
  for (let pliesAgo = Math.min(position.ply, KEYED_PLIES); pliesAgo > 0; pliesAgo--) {
    key = mix32(key ^ position.pastKeyLo(pliesAgo));
  }
  return key;
}
