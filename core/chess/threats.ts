import { ATTACKS, bishopAttacks, kingAttacks, knightAttacks, rookAttacks } from './attacks.ts';
import { beside, lowestBit } from './bitboard.ts';
import { type Move, moveFrom, moveTo } from './move.ts';
import { BISHOP, KING, KNIGHT, PAWN, type PieceType, QUEEN, ROOK, WHITE } from './pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from './position.ts';
import { seeGe } from './see.ts';
import type { Square } from './squares.ts';

/** Holds the squares that the opponent of the side to move attacks. Pins are ignored. */
export class Threats {
  /**
   * Each piece type has the bitboard of squares that a cheaper piece attacks, where a knight and a bishop count as
   * equal. The king's is empty, since its legal moves avoid all attacks. `ANY_PIECE` has every attacked square.
   */
  private readonly sets = new Int32Array(2 * (KING + 1));

  find(position: Position): void {
    const { sets } = this;
    const { bitboards, side, occupiedLo, occupiedHi } = position;
    const them = bitboardOf(side ^ 1, ANY_PIECE);
    const pawnsLo = beside(bitboards[them + 2 * PAWN]);
    const pawnsHi = beside(bitboards[them + 2 * PAWN + 1]);
    let lo = side === WHITE ? (pawnsLo >>> 8) | (pawnsHi << 24) : pawnsLo << 8;
    let hi = side === WHITE ? pawnsHi >>> 8 : (pawnsHi << 8) | (pawnsLo >>> 24);
    for (let type = KNIGHT; type <= QUEEN; type++) {
      sets[2 * type] = type === BISHOP ? sets[2 * KNIGHT] : lo;
      sets[2 * type + 1] = type === BISHOP ? sets[2 * KNIGHT + 1] : hi;
      for (let half = 0; half < 2; half++) {
        for (let left = bitboards[them + 2 * type + half]; left !== 0; left &= left - 1) {
          const from = (half << 5) + lowestBit(left);
          if (type !== ROOK) {
            const attacks = type === KNIGHT ? knightAttacks(from) : bishopAttacks(from, occupiedLo, occupiedHi);
            lo |= ATTACKS[attacks];
            hi |= ATTACKS[attacks + 1];
          }
          if (type >= ROOK) {
            const attacks = rookAttacks(from, occupiedLo, occupiedHi);
            lo |= ATTACKS[attacks];
            hi |= ATTACKS[attacks + 1];
          }
        }
      }
    }
    const king = kingAttacks(position.kingSquare(side ^ 1));
    sets[2 * ANY_PIECE] = lo | ATTACKS[king];
    sets[2 * ANY_PIECE + 1] = hi | ATTACKS[king + 1];
  }

  /** Gives 1 if any piece attacks the square, and otherwise 0. */
  on(square: Square): number {
    return this.against(ANY_PIECE, square);
  }

  /** Answers as `seeGe` does. A move between unattacked squares starts no exchange, not even with an x-ray. */
  quietSeeGe(position: Position, move: Move, threshold: number): boolean {
    return (this.on(moveFrom(move)) | this.on(moveTo(move))) === 0 ? threshold <= 0 : seeGe(position, move, threshold);
  }

  /** Gives 1 if a piece that is cheaper than `type` attacks the square, and otherwise 0. */
  against(type: PieceType, square: Square): number {
    return (this.sets[(type << 1) | (square >> 5)] >> square) & 1;
  }
}
