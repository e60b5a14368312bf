// The generator gives legal moves only. It writes them as 32-bit words, and returns the address after the last.
import {
  between,
  bishopAttacks,
  bit,
  FILE_A,
  FILE_H,
  forward,
  has,
  hasSeveral,
  kingAttacks,
  knightAttacks,
  lowest,
  pawnAttacks,
  RANK_1,
  rayThrough,
  rookAttacks,
} from './attacks';
import { Board, castlingRook } from './board';
import {
  BISHOP,
  CASTLING,
  castledKingSquare,
  castledRookSquare,
  EN_PASSANT,
  isPromotion,
  KING,
  KNIGHT,
  makeMove,
  moveFrom,
  moveKind,
  moveTo,
  NO_SQUARE,
  NOISY,
  NORMAL,
  PAWN,
  PROMOTION,
  pawnStep,
  ROOK,
  typeOf,
} from './codes';

const LAST_RANKS: u64 = RANK_1 | (RANK_1 << 56);

/** Noisy moves are captures and promotions. */
export function generateNoisy(board: Board, start: usize): usize {
  const us = board.side;
  const king = board.kingSquare(us);
  const victims = board.ofColor(us ^ 1);
  const allowed = checkMask(board, king);
  const ahead = forward(us, board.pawns & board.ofColor(us));
  const step = pawnStep(us);
  let end = addPawnNoisy(board, king, ((ahead & ~FILE_A) >> 1) & victims & allowed, step - 1, start);
  end = addPawnNoisy(board, king, ((ahead & ~FILE_H) << 1) & victims & allowed, step + 1, end);
  end = addPawnNoisy(board, king, ahead & LAST_RANKS & ~board.occupied & allowed, step, end);
  if (board.enPassant !== NO_SQUARE) {
    for (let left = board.enPassantCapturers(board.enPassant); left; left &= left - 1) {
      end = add(makeMove(lowest(left), board.enPassant, EN_PASSANT) | NOISY, end);
    }
  }
  end = addPieceMoves(board, king, victims & allowed, NOISY, end);
  for (let left = kingAttacks(king) & victims; left; left &= left - 1) {
    if (isSafeForKing(board, king, lowest(left))) end = add(makeMove(king, lowest(left), NORMAL) | NOISY, end);
  }
  return end;
}

/** `attacked` is `Threats.all`. */
export function generateQuiet(board: Board, attacked: u64, start: usize): usize {
  const us = board.side;
  const king = board.kingSquare(us);
  const empty = ~board.occupied;
  const allowed = checkMask(board, king);
  const step = pawnStep(us);
  const pushers = board.pawns & board.ofColor(us) & (~board.pinned | (FILE_A << (king & 7)));
  const pushed = forward(us, pushers) & empty & ~LAST_RANKS;
  let end = start;
  for (let left = pushed & allowed; left; left &= left - 1) {
    end = add(makeMove(lowest(left) - step, lowest(left), NORMAL), end);
  }
  for (let left = forward(us, pushed & thirdRank(us)) & empty & allowed; left; left &= left - 1) {
    end = add(makeMove(lowest(left) - 2 * step, lowest(left), NORMAL), end);
  }
  end = addPieceMoves(board, king, empty & allowed, 0, end);
  end = addTargets(king, kingAttacks(king) & empty & ~attacked, end);
  for (let rights = board.castling & (3 << (2 * us)); rights; rights &= rights - 1) {
    const rook = castlingRook(ctz(rights));
    if (canCastle(board, king, rook)) end = add(makeMove(king, rook, CASTLING), end);
  }
  return end;
}

/** The move may be any 16-bit value, and is legal only with the right `NOISY` bit. */
export function isLegal(board: Board, move: i32): bool {
  const us = board.side;
  const from = moveFrom(move);
  const to = moveTo(move);
  const kind = moveKind(move);
  if (!has(board.ofColor(us), from) || board.marked(move) !== move) return false;
  const king = board.kingSquare(us);
  if (kind === CASTLING) {
    const right = 2 * us + i32(to < from);
    return (
      from === king && has(board.castling, right) !== 0 && castlingRook(right) === to && canCastle(board, king, to)
    );
  }
  if (kind === EN_PASSANT) return to === board.enPassant && has(board.enPassantCapturers(to), from) !== 0;

  const type = typeOf(board.pieceOn(from));
  if (type === PAWN && has(LAST_RANKS, to) ? !isPromotion(move) : kind !== NORMAL) return false;
  if (!has(reachOf(board, type, from) & ~board.ofColor(us), to)) return false;
  return type === KING
    ? isSafeForKing(board, king, to)
    : has(checkMask(board, king) & pinMask(board, king, from), to) !== 0;
}

function reachOf(board: Board, type: i32, from: i32): u64 {
  const us = board.side;
  const occupied = board.occupied;
  if (type === PAWN) {
    const pushed = forward(us, bit(from)) & ~occupied;
    return pushed | (forward(us, pushed & thirdRank(us)) & ~occupied) | (pawnAttacks(us, from) & occupied);
  }
  if (type === KNIGHT) return knightAttacks(from);
  if (type === KING) return kingAttacks(from);
  return (type === ROOK ? 0 : bishopAttacks(from, occupied)) | (type === BISHOP ? 0 : rookAttacks(from, occupied));
}

function thirdRank(color: i32): u64 {
  return RANK_1 << (16 + 24 * color);
}

/** Gives the squares on which a piece captures or blocks the checker, and all squares if there is no check. */
function checkMask(board: Board, king: i32): u64 {
  const checkers = board.checkers;
  if (checkers === 0) return ~u64(0);
  return hasSeveral(checkers) ? 0 : checkers | between(king, lowest(checkers));
}

function pinMask(board: Board, king: i32, from: i32): u64 {
  return has(board.pinned, from) ? rayThrough(king, from) : ~u64(0);
}

/** The king is taken off the board, or it would shield the square behind it from a slider. */
function isSafeForKing(board: Board, king: i32, to: i32): bool {
  return !board.isAttacked(to, board.occupied ^ bit(king));
}

/** The side to move must have the right to castle with this rook. */
function canCastle(board: Board, king: i32, rook: i32): bool {
  const kingTo = castledKingSquare(king, rook);
  const rookTo = castledRookSquare(king, rook);
  // The rook is taken off too, because in Chess960 it may be all that shields the king's square.
  const others = board.occupied ^ bit(king) ^ bit(rook);
  const kingPath = between(king, kingTo) | bit(kingTo);
  if ((kingPath | between(rook, rookTo) | bit(rookTo)) & others || board.checkers) return false;
  for (let left = kingPath; left; left &= left - 1) if (board.isAttacked(lowest(left), others)) return false;
  return true;
}

function add(move: i32, end: usize): usize {
  store<i32>(end, move);
  return end + 4;
}

/** `origin` is a move without its target square. */
function addTargets(origin: i32, targets: u64, start: usize): usize {
  let end = start;
  for (let left = targets; left; left &= left - 1) end = add(origin | (lowest(left) << 6), end);
  return end;
}

/** Each pawn comes to its target by `step`. */
function addPawnNoisy(board: Board, king: i32, targets: u64, step: i32, start: usize): usize {
  let end = start;
  for (let left = targets; left; left &= left - 1) {
    const to = lowest(left);
    if (!has(pinMask(board, king, to - step), to)) continue;
    if (!has(LAST_RANKS, to)) end = add(makeMove(to - step, to, NORMAL) | NOISY, end);
    else for (let kind = PROMOTION; kind < PROMOTION + 4; kind++) end = add(makeMove(to - step, to, kind) | NOISY, end);
  }
  return end;
}

/** Adds the moves of knights, bishops, rooks and queens, each with the bits of `mark`. */
function addPieceMoves(board: Board, king: i32, targets: u64, mark: i32, start: usize): usize {
  const ours = board.ofColor(board.side);
  const occupied = board.occupied;
  let end = start;
  for (let left = board.knights & ours & ~board.pinned; left; left &= left - 1) {
    end = addTargets(lowest(left) | mark, knightAttacks(lowest(left)) & targets, end);
  }
  for (let left = board.diagonalSliders & ours; left; left &= left - 1) {
    const from = lowest(left);
    end = addTargets(from | mark, bishopAttacks(from, occupied) & targets & pinMask(board, king, from), end);
  }
  for (let left = board.straightSliders & ours; left; left &= left - 1) {
    const from = lowest(left);
    end = addTargets(from | mark, rookAttacks(from, occupied) & targets & pinMask(board, king, from), end);
  }
  return end;
}
