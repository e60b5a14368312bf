import { ATTACKS, between, diagonalsFrom, knightAttacks, pawnAttacks, straightsFrom } from './attacks.ts';
import { hasSquare } from './bitboard.ts';
import { type Move, moveFrom, moveTo } from './move.ts';
import { BISHOP, KING, KNIGHT, PAWN, ROOK, typeOf } from './pieces.ts';
import type { Position } from './position.ts';
import type { Square } from './squares.ts';

/** Whether the piece that moves would give check. It misses discovered checks, and those by castling or promotion. */
export function checksDirectly(position: Position, move: Move): boolean {
  const type = typeOf(position.board[moveFrom(move)]);
  const to = moveTo(move);
  const king = position.kingSquare(position.side ^ 1);
  if (type === PAWN) return holds(pawnAttacks(position.side, to), king);
  if (type === KNIGHT) return holds(knightAttacks(to), king);
  if (type === KING) return false;
  const isInLine =
    (type !== ROOK && holds(diagonalsFrom(to), king)) || (type !== BISHOP && holds(straightsFrom(to), king));
  if (!isInLine) return false;
  const path = between(to, king);
  return ((ATTACKS[path] & position.occupiedLo) | (ATTACKS[path + 1] & position.occupiedHi)) === 0;
}

function holds(set: number, square: Square): boolean {
  return hasSquare(ATTACKS[set], ATTACKS[set + 1], square);
}
