/**
 * This module defines the dense input layouts of networks. No layout flips the board for Black: `mirror.ts` does that.
 */
import { lowestBit } from '../chess/bitboard.ts';
import { MAX_MOVES } from '../chess/move.ts';
import { ALL_MOVES, generateMoves } from '../chess/movegen.ts';
import { colorOf, NO_PIECE, type Piece, typeOf, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { fileOf, NO_SQUARE } from '../chess/squares.ts';
import { MOVES_4096 } from './move-index.ts';

export interface InputEncoding {
  /** A model's metadata names the encoding with this text. */
  name: string;
  /** The shape is that of one position's tensor, without the batch axis. */
  shape: readonly number[];
  /** The size is the product of the shape's lengths. */
  size: number;
  /** Gives a number for whatever the encoding holds that the Zobrist key leaves out, such as a move counter. */
  counter?: (position: Position) => number;
  /** Overwrites `size` values from `at` on. */
  encode(position: Position, into: Float32Array, at: number): void;
}

/** `mark` needs to set only the values that are not zero. */
function defineInput(
  name: string,
  shape: readonly number[],
  mark: InputEncoding['encode'],
  counter?: InputEncoding['counter'],
): InputEncoding {
  const size = shape.reduce((product, length) => product * length);
  return {
    name,
    shape,
    size,
    counter,
    encode(position, into, at) {
      into.fill(0, at, at + size);
      mark(position, into, at);
    },
  };
}

/** Planes 0 to 5 hold White's pawn to king, and planes 6 to 11 hold Black's. */
function planeOf(piece: Piece): number {
  return 6 * colorOf(piece) + typeOf(piece) - 1;
}

function markPiecePlanes({ board }: Position, into: Float32Array, at: number): void {
  for (let square = 0; square < 64; square++) {
    if (board[square] !== NO_PIECE) into[at + 64 * planeOf(board[square]) + square] = 1;
  }
}

/** NeuralCaissa's layout is [plane][rank][file], with rank 1 first. */
export const PLANES_12 = defineInput('planes-12', [12, 8, 8], markPiecePlanes);

/**
 * Blundernet's layout is [rank][file][plane], with rank 1 first. The piece planes are followed by the side to move,
 * four castling rights and the move number.
 */
export const PLANES_18 = defineInput(
  'planes-18',
  [8, 8, 18],
  (position, into, at) => {
    const { board, side, castling, fullmoveNumber } = position;
    for (let square = 0, cell = at; square < 64; square++, cell += 18) {
      if (board[square] !== NO_PIECE) into[cell + planeOf(board[square])] = 1;
      into[cell + 12] = side === WHITE ? 1 : 0;
      for (let right = 0; right < 4; right++) into[cell + 13 + right] = (castling >> right) & 1;
      into[cell + 17] = fullmoveNumber / 200;
    }
  },
  (position) => position.fullmoveNumber,
);

/**
 * chesslm's layout has the 12 piece planes, the side to move as +1 or -1, four castling rights, the en passant file and
 * the halfmove clock.
 */
export const FEATURES_782 = defineInput(
  'features-782',
  [782],
  (position, into, at) => {
    markPiecePlanes(position, into, at);
    into[at + 768] = position.side === WHITE ? 1 : -1;
    for (let right = 0; right < 4; right++) into[at + 769 + right] = (position.castling >> right) & 1;
    if (position.enPassant !== NO_SQUARE) into[at + 773 + fileOf(position.enPassant)] = 1;
    into[at + 781] = Math.min(position.halfmoveClock, 150) / 150;
  },
  (position) => position.halfmoveClock,
);

export const PLANES_77_BYTES = 77 * 8;
export const TURN_PLANE = 12;
export const FIRST_MOVE_PLANE = 13;
const moves = new Int32Array(MAX_MOVES);

/** Overwrites 616 bytes with the 77 planes, lowest bit first. A byte is a rank, and a plane runs from rank 8 down. */
export function packPlanes77(position: Position, into: Uint8Array, at: number): void {
  into.fill(0, at, at + PLANES_77_BYTES);
  for (let square = 0; square < 64; square++) {
    const piece = position.board[square];
    if (piece === NO_PIECE) continue;
    const plane = 2 * (typeOf(piece) - 1) + colorOf(piece);
    into[at + 8 * plane + 7 - (square >> 3)] |= 1 << fileOf(square);
  }
  if (position.side === WHITE) into.fill(0xff, at + 8 * TURN_PLANE, at + 8 * FIRST_MOVE_PLANE);
  for (let left = generateMoves(position, ALL_MOVES, moves, 0); left > 0; left--) {
    const index = MOVES_4096.indexOf(position, moves[left - 1]);
    into[at + 8 * FIRST_MOVE_PLANE + (index >> 3)] |= 1 << (index & 7);
  }
}

const packed = new Uint8Array(PLANES_77_BYTES);

/**
 * The dataset project's layout is [plane][rank][file], with rank 8 first. The planes hold the pieces by type and then
 * colour, the side to move, and the legal moves.
 */
export const PLANES_77 = defineInput('planes-77', [77, 8, 8], (position, into, at) => {
  packPlanes77(position, packed, 0);
  for (let byte = 0; byte < PLANES_77_BYTES; byte++) {
    for (let bits = packed[byte]; bits !== 0; bits &= bits - 1) into[at + 8 * byte + lowestBit(bits)] = 1;
  }
});

export const INPUT_ENCODINGS: readonly InputEncoding[] = [PLANES_12, PLANES_18, PLANES_77, FEATURES_782];
