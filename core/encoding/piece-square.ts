/**
 * The mlp network's input: 768 features, one for each piece on each square, taken once from each side's view.
 * A side sees its own pieces first, and its own first rank at the bottom.
 */
import { type Color, colorOf, NO_PIECE, type Piece, typeOf } from '../chess/pieces.ts';
import { relativeSquare, type Square } from '../chess/squares.ts';

export const PIECE_SQUARE_ENCODING = 'piece-square-768';
export const PIECE_SQUARE_FEATURES = 768;
export const MAX_PIECES = 32;

export function pieceSquareFeature(viewer: Color, piece: Piece, square: Square): number {
  return (colorOf(piece) ^ viewer) * 384 + (typeOf(piece) - 1) * 64 + relativeSquare(viewer, square);
}

/** Writes two lists of 32 feature numbers, each padded with -1: the mover's view, then the opponent's. */
export function encodePieceSquares(board: Uint8Array, mover: Color, lists: Int16Array, start: number): void {
  let at = start;
  for (let square = 0; square < 64; square++) {
    if (board[square] === NO_PIECE) continue;
    lists[at] = pieceSquareFeature(mover, board[square], square);
    lists[at++ + MAX_PIECES] = pieceSquareFeature(mover ^ 1, board[square], square);
  }
  for (; at < start + MAX_PIECES; at++) lists[at] = lists[at + MAX_PIECES] = -1;
}
