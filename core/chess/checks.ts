import {
  ATTACKS,
  attacksInclude,
  between,
  bishopAttacks,
  diagonalsFrom,
  knightAttacks,
  pawnAttacks,
  rookAttacks,
  straightsFrom,
} from './attacks.ts';
import { type Move, moveFrom, moveTo } from './move.ts';
import { BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, typeOf } from './pieces.ts';
import type { Position } from './position.ts';

/**
 * Tells whether the moving piece would give check. Discovered checks, and checks by castling or promotion, are missed.
 */
export function givesDirectCheck(position: Position, move: Move): boolean {
  const type = typeOf(position.board[moveFrom(move)]);
  const to = moveTo(move);
  const king = position.kingSquare(position.side ^ 1);
  if (type === PAWN) return attacksInclude(pawnAttacks(position.side, to), king);
  if (type === KNIGHT) return attacksInclude(knightAttacks(to), king);
  if (type === KING) return false;
  const isAligned =
    (type !== ROOK && attacksInclude(diagonalsFrom(to), king)) ||
    (type !== BISHOP && attacksInclude(straightsFrom(to), king));
  if (!isAligned) return false;
  const path = between(to, king);
  return ((ATTACKS[path] & position.occupiedLo) | (ATTACKS[path + 1] & position.occupiedHi)) === 0;
}

/** Answers as `givesDirectCheck` does, but faster where most of a position's moves are asked about. */
export class CheckSquares {
  /** Each piece type has the bitboard of squares from which it would attack the opponent's king. */
  private readonly sets = new Int32Array(2 * (KING + 1));

  find(position: Position): void {
    const { sets } = this;
    const { side, occupiedLo, occupiedHi } = position;
    const king = position.kingSquare(side ^ 1);
    const diagonals = bishopAttacks(king, occupiedLo, occupiedHi);
    const straights = rookAttacks(king, occupiedLo, occupiedHi);
    for (let half = 0; half < 2; half++) {
      sets[2 * PAWN + half] = ATTACKS[pawnAttacks(side ^ 1, king) + half];
      sets[2 * KNIGHT + half] = ATTACKS[knightAttacks(king) + half];
      sets[2 * BISHOP + half] = ATTACKS[diagonals + half];
      sets[2 * ROOK + half] = ATTACKS[straights + half];
      sets[2 * QUEEN + half] = ATTACKS[diagonals + half] | ATTACKS[straights + half];
    }
  }

  areReachedBy({ board }: Position, move: Move): boolean {
    const to = moveTo(move);
    return ((this.sets[(typeOf(board[moveFrom(move)]) << 1) | (to >> 5)] >> to) & 1) !== 0;
  }
}
