import { readFileSync } from 'node:fs';
import { instantiateKernels } from '../../core/kernels.ts';
import { BOARD_ASSET } from '../../core/search/alpha-beta/board.ts';
import { Line } from '../../core/search/alpha-beta/line.ts';
import { setWeights } from '../../core/search/alpha-beta/weights.ts';
import { assetPath } from '../../runtime/os/paths.ts';

export const boardCode = readFileSync(assetPath(BOARD_ASSET));

/** Returns a function that sets up a position on one board, and gives that board. */
export function boardLoader() {
  const board = instantiateKernels(boardCode);
  setWeights(board);
  return (position) => {
    new Line(board).start(position);
    return board;
  };
}

export function keyOf(board) {
  return { keyLo: board.keyLo(), keyHi: board.keyHi() };
}

/** Gives the moves that the board's picker still has. */
export function pickRest(board) {
  const picked = [];
  for (let move = board.pick(); move; move = board.pick()) picked.push(move);
  return picked;
}
