import { type Color, colorOf, KNIGHT, PIECE_CODES, PIECE_VALUES, QUEEN, typeOf, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import type { Evaluator } from './evaluator.ts';

/** A table indexed by piece avoids a branch on the colour, which no processor predicts. */
export const VALUE_FOR_WHITE = Int32Array.from({ length: PIECE_CODES }, (_, piece) =>
  colorOf(piece) === WHITE ? PIECE_VALUES[typeOf(piece)] : -PIECE_VALUES[typeOf(piece)],
);

/** Returns the centipawns by which `side` is ahead. */
export function materialBalance(board: Uint8Array, side: Color): number {
  let whiteLead = 0;
  for (let square = 0; square < 64; square++) whiteLead += VALUE_FOR_WHITE[board[square]];
  return side === WHITE ? whiteLead : 0 - whiteLead;
}

/** The result is in centipawns. */
export function nonPawnMaterial(position: Position, color: Color): number {
  let sum = 0;
  for (let type = KNIGHT; type <= QUEEN; type++) sum += PIECE_VALUES[type] * position.count(color, type);
  return sum;
}

export const materialEvaluator: Evaluator = {
  evaluate: ({ board, side }) => materialBalance(board, side),
};
