// The files in this folder are AssemblyScript. They give the alpha-beta search a board on 64-bit integers, which
// JavaScript lacks. Pieces, squares and moves have the same codes as in the folder above.

export const WHITE = 0;
export const BLACK = 1;

export const NO_PIECE = 0;
export const PAWN = 1;
export const KNIGHT = 2;
export const BISHOP = 3;
export const ROOK = 4;
export const QUEEN = 5;
export const KING = 6;
export const PIECE_CODES = 16;

export const NO_SQUARE = 64;

export const NO_MOVE = 0;
export const NORMAL = 0;
export const CASTLING = 1;
export const EN_PASSANT = 2;
export const PROMOTION = 4;
/** The search's moves have this bit set if they capture or promote. */
export const NOISY = 0x8000;

export function makePiece(color: i32, type: i32): i32 {
  return (color << 3) | type;
}

export function typeOf(piece: i32): i32 {
  return piece & 7;
}

export function colorOf(piece: i32): i32 {
  return piece >> 3;
}

export function makeMove(from: i32, to: i32, kind: i32): i32 {
  return from | (to << 6) | (kind << 12);
}

export function moveFrom(move: i32): i32 {
  return move & 63;
}

export function moveTo(move: i32): i32 {
  return (move >> 6) & 63;
}

export function moveKind(move: i32): i32 {
  return (move >> 12) & 7;
}

export function isPromotion(move: i32): bool {
  return (move & (PROMOTION << 12)) !== 0;
}

export function promotionType(move: i32): i32 {
  return moveKind(move) - PROMOTION + KNIGHT;
}

export function pawnStep(color: i32): i32 {
  return 8 - (color << 4);
}

/** The pawn that is captured en passant stands next to the target square, on the fourth or fifth rank. */
export function enPassantVictim(target: i32): i32 {
  return target ^ 8;
}

export function castledKingSquare(king: i32, rook: i32): i32 {
  return (king & 56) + (rook > king ? 6 : 2);
}

export function castledRookSquare(king: i32, rook: i32): i32 {
  return (king & 56) + (rook > king ? 5 : 3);
}
