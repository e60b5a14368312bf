/**
 * This module tests single moves that do not come from the generator, such as a TT move or a move in a file.
 */
import {
  ATTACKS,
  attacksInclude,
  between,
  bishopAttacks,
  kingAttacks,
  knightAttacks,
  pawnAttacks,
  rookAttacks,
} from './attacks.ts';
import { BIT_HI, BIT_LO } from './bitboard.ts';
import { castledKingSquare, castledRookSquare, castlingRight } from './castling.ts';
import { CASTLING, EN_PASSANT, isPromotion, type Move, moveFrom, moveKind, moveTo, NORMAL, PROMOTION } from './move.ts';
import { BISHOP, colorOf, KING, KNIGHT, NO_PIECE, PAWN, type PieceType, ROOK, typeOf } from './pieces.ts';
import type { Position } from './position.ts';
import { NO_SQUARE, pawnStep, relativeRank, type Square } from './squares.ts';

/** The move may be any 16-bit value. */
export function isLegal(position: Position, move: Move): boolean {
  const us = position.side;
  const from = moveFrom(move);
  const to = moveTo(move);
  const kind = moveKind(move);
  const piece = position.board[from];
  if (piece === NO_PIECE || colorOf(piece) !== us) return false;
  const type = typeOf(piece);
  if (kind === CASTLING) return type === KING && canCastle(position, from, to);
  if (kind === EN_PASSANT) return to === position.enPassant && position.canTakeEnPassantFrom(from, to);

  const victim = position.board[to];
  if (victim !== NO_PIECE && colorOf(victim) === us) return false;
  const promotes = type === PAWN && relativeRank(us, to) === 7;
  if (promotes ? !isPromotion(move) || kind > PROMOTION + 3 : kind !== NORMAL) return false;
  const reaches = type === PAWN ? pawnReaches(position, from, to) : pieceReaches(position, type, from, to);
  return reaches && position.isKingSafeAfter(from, to, to);
}

/** Tells whether the side to move may castle now with the rook on `rook`. */
export function canCastle(position: Position, king: Square, rook: Square): boolean {
  const right = castlingRight(position.side, king, rook);
  if (position.inCheck || (position.castling & (1 << right)) === 0 || position.castlingRooks[right] !== rook) {
    return false;
  }
  const kingTo = castledKingSquare(king, rook);
  const rookTo = castledRookSquare(king, rook);
  const othersLo = position.occupiedLo ^ BIT_LO[king] ^ BIT_LO[rook];
  const othersHi = position.occupiedHi ^ BIT_HI[king] ^ BIT_HI[rook];
  const kingPath = between(king, kingTo);
  const rookPath = between(rook, rookTo);
  const pathLo = ATTACKS[kingPath] | ATTACKS[rookPath] | BIT_LO[kingTo] | BIT_LO[rookTo];
  const pathHi = ATTACKS[kingPath + 1] | ATTACKS[rookPath + 1] | BIT_HI[kingTo] | BIT_HI[rookTo];
  if (((pathLo & othersLo) | (pathHi & othersHi)) !== 0) return false;

  // The rook is removed first, because in Chess960 it may be all that shields the king's square.
  const towardsKing = kingTo > king ? -1 : 1;
  let square = kingTo;
  do {
    if (position.isAttacked(square, position.side ^ 1, othersLo, othersHi, NO_SQUARE)) return false;
    square += towardsKing;
  } while (kingTo !== king && square !== king);
  return true;
}

function pawnReaches({ board, side }: Position, from: Square, to: Square): boolean {
  if (board[to] !== NO_PIECE) return attacksInclude(pawnAttacks(side, from), to);
  const step = pawnStep(side);
  if (to === from + step) return true;
  return to === from + 2 * step && relativeRank(side, from) === 1 && board[from + step] === NO_PIECE;
}

function pieceReaches(position: Position, type: PieceType, from: Square, to: Square): boolean {
  if (type === KNIGHT) return attacksInclude(knightAttacks(from), to);
  if (type === KING) return attacksInclude(kingAttacks(from), to);
  const { occupiedLo, occupiedHi } = position;
  if (type !== ROOK && attacksInclude(bishopAttacks(from, occupiedLo, occupiedHi), to)) return true;
  return type !== BISHOP && attacksInclude(rookAttacks(from, occupiedLo, occupiedHi), to);
}
