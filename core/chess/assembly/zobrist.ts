// A position has a 64-bit Zobrist key, and four 16-bit keys of parts of its board, by which the histories are indexed.
// They lie in one SIMD vector, so that one XOR updates them all.
import { colorOf, KING, NO_PIECE, NO_SQUARE, PAWN, PIECE_CODES, QUEEN, ROOK, typeOf } from './codes';

// These number the partial keys. The key of a side's pieces, without its pawns, is `PIECES_KEY` plus its colour.
export const PAWNS_KEY = 0;
export const PIECES_KEY = 1;
/** This key covers the knights, bishops and kings of both sides. */
export const MINORS_KEY = 3;

const PIECE_KEYS = memory.data(PIECE_CODES * 64 * 16, 64);
const CASTLING_KEYS = memory.data(16 * 8, 8);
const EN_PASSANT_KEYS = memory.data((NO_SQUARE + 1) * 8, 8);
export const SIDE_KEY: u64 = 0xf8d626aaaf278509;

/** The keys of `NO_PIECE` are zero. */
export function pieceKeys(piece: i32, square: i32): v128 {
  return v128.load((piece << 10) | (square << 4), PIECE_KEYS);
}

export function pieceKey(piece: i32, square: i32): u64 {
  return load<u64>((piece << 10) | (square << 4), PIECE_KEYS);
}

/** Each whole set of castling rights has one key. */
export function castlingKey(rights: i32): u64 {
  return load<u64>(rights << 3, CASTLING_KEYS);
}

/** The key of `NO_SQUARE` is zero. */
export function enPassantKey(square: i32): u64 {
  return load<u64>(square << 3, EN_PASSANT_KEYS);
}

let seed: u64 = 0;

/** This generator is SplitMix64. */
function randomKey(): u64 {
  seed += 0x9e3779b97f4a7c15;
  const first = (seed ^ (seed >> 30)) * 0xbf58476d1ce4e5b9;
  const second = (first ^ (first >> 27)) * 0x94d049bb133111eb;
  return second ^ (second >> 31);
}

for (let piece = 0; piece < PIECE_CODES; piece++) {
  const type = typeOf(piece);
  if (type === NO_PIECE || type > KING) continue;
  for (let square = 0; square < 64; square++) {
    const at = PIECE_KEYS + (piece << 10) + (square << 4);
    const key = randomKey();
    store<u64>(at, key);
    store<u16>(at + 2 * (type === PAWN ? PAWNS_KEY : PIECES_KEY + colorOf(piece)), u16(key), 8);
    if (type !== PAWN && type !== ROOK && type !== QUEEN) store<u16>(at + 2 * MINORS_KEY, u16(key), 8);
  }
}
for (let rights = 0; rights < 16; rights++) store<u64>(rights << 3, randomKey(), CASTLING_KEYS);
for (let square = 0; square < NO_SQUARE; square++) store<u64>(square << 3, randomKey(), EN_PASSANT_KEYS);
