/**
 * The mlp network's input: a feature for each piece on each square, taken once from each side's view.
 * A side sees its own pieces first, and its own first rank at the bottom.
 */
import {
  BLACK,
  type Color,
  colorOf,
  KING,
  makePiece,
  PIECE_CODES,
  type Piece,
  typeOf,
  WHITE,
} from '../chess/pieces.ts';
import { fileOf, rankOf, relativeSquare, type Square } from '../chess/squares.ts';

export const PIECE_SQUARE_FEATURES = 768;
export const MAX_PIECES = 32;

/**
 * How a side sees the board while its king stays in one zone: the number of the zone's first feature, plus `MIRRORED`
 * if the files are reversed.
 */
export type View = number;
const MIRRORED = 7;

export interface PieceSquareEncoding {
  name: string;
  /** Sets of 768 features, of which a side uses the one that its king's square picks. */
  zones: number;
  /** By the king's square, as its own side sees it. */
  views: Int32Array;
}

export const PIECE_SQUARES: PieceSquareEncoding = { name: 'piece-square-768', zones: 1, views: new Int32Array(64) };

/** The king is always seen on files e to h. Its zones are g1 and h1, e1 and f1, the second rank, and all the rest. */
export const KING_ZONES: PieceSquareEncoding = {
  name: 'king-zones-3072',
  zones: 4,
  views: Int32Array.from({ length: 64 }, (_, king) => {
    const mirror = fileOf(king) < 4 ? MIRRORED : 0;
    const zone = rankOf(king) > 0 ? Math.min(3, rankOf(king) + 1) : Number(fileOf(king ^ mirror) < 6);
    return zone * PIECE_SQUARE_FEATURES + mirror;
  }),
};

export const PIECE_SQUARE_ENCODINGS = [PIECE_SQUARES, KING_ZONES];

export function pieceSquareFeature(viewer: Color, piece: Piece, square: Square): number {
  return (colorOf(piece) ^ viewer) * 384 + (typeOf(piece) - 1) * 64 + relativeSquare(viewer, square);
}

/** The number that a `pieceSquareFeature` has in a view. */
export function featureInView(feature: number, view: View): number {
  return (feature ^ (view & MIRRORED)) + (view & ~MIRRORED);
}

/** Numbers an encoding's views from 0, below twice its zones. */
export function viewIndex(view: View): number {
  return 2 * ((view / PIECE_SQUARE_FEATURES) | 0) + (view & 1);
}

const occupied = new Uint8Array(MAX_PIECES + 1);

/** Writes two lists of 32 feature numbers, each padded with -1: the mover's view, then the opponent's. */
export function encodePieceSquares(
  { views }: PieceSquareEncoding,
  board: Uint8Array,
  mover: Color,
  lists: Int16Array,
  start: number,
): void {
  // Listing the occupied squares without a branch saves many wrong predictions.
  let count = 0;
  for (let square = 0; square < 64; square++) {
    occupied[count] = square;
    count += (board[square] + PIECE_CODES - 1) >> 4;
  }
  for (let viewer = WHITE; viewer <= BLACK; viewer++) {
    const king = makePiece(viewer, KING);
    let kingAt = 0;
    while (kingAt < count && board[occupied[kingAt]] !== king) kingAt++;
    const view = views[relativeSquare(viewer, occupied[kingAt])];
    const list = start + (viewer ^ mover) * MAX_PIECES;
    for (let at = 0; at < count; at++) {
      lists[list + at] = featureInView(pieceSquareFeature(viewer, board[occupied[at]], occupied[at]), view);
    }
    for (let at = count; at < MAX_PIECES; at++) lists[list + at] = -1;
  }
}
