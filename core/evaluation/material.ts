import { type Color, colorOf, PIECE_VALUES, typeOf } from '../chess/pieces.ts';
import type { Evaluator } from './evaluator.ts';

/** Centipawns that `side` is ahead. */
export function materialBalance(board: Uint8Array, side: Color): number {
  let balance = 0;
  for (let square = 0; square < 64; square++) {
    const piece = board[square];
    const value = PIECE_VALUES[typeOf(piece)];
    balance = colorOf(piece) === side ? balance + value : balance - value;
  }
  return balance;
}

export const materialEvaluator: Evaluator = {
  evaluate: ({ board, side }) => materialBalance(board, side),
};
