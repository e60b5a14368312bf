/** A Polyglot book is a list of 16-byte entries, sorted by the key of their position. Its numbers are big-endian. */
import { isPromotion, type Move, moveFrom, moveTo, NO_MOVE, promotionType } from '../chess/move.ts';
import { colorOf, makePiece, NO_PIECE, PAWN, typeOf, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { fileOf, NO_SQUARE, parseSquare, pawnStep, type Square, squareName } from '../chess/squares.ts';
import { parseUci } from '../chess/uci-move.ts';
import { RANDOM_NUMBERS } from './random-numbers.ts';

// An entry has the key, the move and its weight. Its last four bytes are unused.
export const ENTRY_BYTES = 16;
export const MOVE_AT = 8;
export const WEIGHT_AT = 10;
export const MAX_WEIGHT = 0xffff;

const KEYS = BigUint64Array.from(RANDOM_NUMBERS.trim().split(/\s+/), (hex) => BigInt(`0x${hex}`));
const CASTLING_KEYS = 768;
const EN_PASSANT_KEYS = 772;
const WHITE_TO_MOVE_KEY = 780;

/** `startFen` is the FEN that the position's moves were played from. */
export function polyglotKey(position: Position, startFen = ''): bigint {
  const { board, castling, side } = position;
  let key = side === WHITE ? KEYS[WHITE_TO_MOVE_KEY] : 0n;
  for (let square = 0; square < 64; square++) {
    const piece = board[square];
    if (piece !== NO_PIECE) key ^= KEYS[64 * (2 * (typeOf(piece) - PAWN) + (colorOf(piece) ^ 1)) + square];
  }
  for (let right = 0; right < 4; right++) if (castling & (1 << right)) key ^= KEYS[CASTLING_KEYS + right];

  // En passant counts if a pawn stands ready, even a pinned one. A position keeps the square only if the capture is legal.
  const pushed = doublePushedPawn(position, startFen);
  const isReady = (files: number): boolean =>
    (pushed + files) >> 3 === pushed >> 3 && board[pushed + files] === makePiece(side, PAWN);
  return pushed !== NO_SQUARE && (isReady(-1) || isReady(1)) ? key ^ KEYS[EN_PASSANT_KEYS + fileOf(pushed)] : key;
}

function doublePushedPawn(position: Position, startFen: string): Square {
  const last = position.pastMove(1);
  const step = pawnStep(position.side);
  const passed = position.ply > 0 ? moveTo(last) + step : parseSquare(startFen.trim().split(/\s+/)[3] ?? '');
  const isDouble = position.ply === 0 ? passed !== NO_SQUARE : moveFrom(last) === passed + step;
  return isDouble && position.board[passed - step] === makePiece(position.side ^ 1, PAWN) ? passed - step : NO_SQUARE;
}

/** The code has the target, the origin and the promotion, from its low end. Castling is the king taking its rook. */
export function encodeMove(move: Move): number {
  return moveTo(move) | (moveFrom(move) << 6) | ((isPromotion(move) ? promotionType(move) - PAWN : 0) << 12);
}

/** Gives `NO_MOVE` unless the move is legal. */
export function decodeMove(position: Position, code: number): Move {
  const promotion = ['', 'n', 'b', 'r', 'q'][code >> 12];
  if (promotion === undefined) return NO_MOVE;
  return parseUci(position, squareName((code >> 6) & 63) + squareName(code & 63) + promotion);
}
