/**
 * The mlp network has an input feature for each piece on each square, taken once from each side's perspective. From a
 * side's perspective, its own pieces come first and its own first rank is at the bottom.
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
 * A view combines a king bucket with horizontal mirroring. It is the index of the bucket's first feature, plus
 * `MIRRORED` if the files are reversed.
 */
export type View = number;
const MIRRORED = 7;

export interface PieceSquareEncoding {
  name: string;
  /** Each king bucket (zone) is a set of 768 features. The square of a side's king selects the bucket. */
  zones: number;
  /** The king's square, relative to its own side, indexes this table. */
  views: Int32Array;
}

export const PIECE_SQUARES: PieceSquareEncoding = { name: 'piece-square-768', zones: 1, views: new Int32Array(64) };

/**
 * Mirroring keeps the king on files e to h. The king buckets are g1 and h1, e1 and f1, the second rank, and all the
 * rest.
 */
export const KING_ZONES: PieceSquareEncoding = {
  name: 'king-zones-3072',
  zones: 4,
  views: Int32Array.from({ length: 64 }, (_, king) => {
    const mirror = fileOf(king) < 4 ? MIRRORED : 0;
    const kingBucket = rankOf(king) > 0 ? Math.min(3, rankOf(king) + 1) : Number(fileOf(king ^ mirror) < 6);
    return kingBucket * PIECE_SQUARE_FEATURES + mirror;
  }),
};

export const PIECE_SQUARE_ENCODINGS = [PIECE_SQUARES, KING_ZONES];

export function pieceSquareFeature(perspective: Color, piece: Piece, square: Square): number {
  return (colorOf(piece) ^ perspective) * 384 + (typeOf(piece) - 1) * 64 + relativeSquare(perspective, square);
}

/** Converts a `pieceSquareFeature` to its index in a view. */
export function featureInView(feature: number, view: View): number {
  return (feature ^ (view & MIRRORED)) + (view & ~MIRRORED);
}

/** A piece list has all that the network sees of a position. */
export class PieceList {
  readonly pieces = new Uint8Array(MAX_PIECES);
  readonly squares = new Uint8Array(MAX_PIECES);
  count = 0;
  side: Color = WHITE;
}

/** The index is `piece * 64 + square`. Flipping the piece's colour and rank gives Black's feature. */
const WHITE_FEATURES = Int16Array.from({ length: PIECE_CODES * 64 }, (_, at) =>
  pieceSquareFeature(WHITE, at >> 6, at & 63),
);
const OTHER_PERSPECTIVE = (makePiece(BLACK, 0) << 6) | relativeSquare(BLACK, 0);
const kings = new Uint8Array(PIECE_CODES);

/** Writes two lists of 32 feature indices, each padded with -1: the mover's perspective, then the opponent's. */
export function encodePieceSquares(
  { views }: PieceSquareEncoding,
  { pieces, squares, count, side }: PieceList,
  lists: Int16Array,
  start: number,
): void {
  // Noting every piece's square finds the kings without a branch.
  for (let at = 0; at < count; at++) kings[pieces[at]] = squares[at];
  const whiteView = views[kings[makePiece(WHITE, KING)]];
  const blackView = views[relativeSquare(BLACK, kings[makePiece(BLACK, KING)])];
  const whiteList = start + side * MAX_PIECES;
  const blackList = start + (side ^ 1) * MAX_PIECES;
  for (let at = 0; at < count; at++) {
    const pieceSquare = (pieces[at] << 6) | squares[at];
    lists[whiteList + at] = featureInView(WHITE_FEATURES[pieceSquare], whiteView);
    lists[blackList + at] = featureInView(WHITE_FEATURES[pieceSquare ^ OTHER_PERSPECTIVE], blackView);
  }
  for (let at = count; at < MAX_PIECES; at++) lists[whiteList + at] = lists[blackList + at] = -1;
}
