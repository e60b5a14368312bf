import {
  ATTACKS,
  between,
  bishopAttacks,
  diagonalsFrom,
  kingAttacks,
  knightAttacks,
  pawnAttacks,
  rayThrough,
  rookAttacks,
  straightsFrom,
} from '../../chess/attacks.ts';
import {
  BIT_HI,
  BIT_LO,
  FILE_A,
  FILE_H,
  hasSeveral,
  hasSquare,
  lowestBit,
  lowestSquare,
} from '../../chess/bitboard.ts';
import { exchangeValueOn } from '../../chess/exchange.ts';
import {
  BISHOP,
  BLACK,
  type Color,
  colorOf,
  KING,
  KNIGHT,
  PAWN,
  PIECE_CODES,
  type PieceType,
  QUEEN,
  ROOK,
  typeOf,
  WHITE,
} from '../../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from '../../chess/position.ts';
import { NO_SQUARE, type Square } from '../../chess/squares.ts';
import { WORTHS } from './fact-writer.ts';

/** In place of a piece type: the squares that two or more of a side's pieces attack. */
export const TWICE: PieceType = 7;

/** One half (0 or 1) of what a piece attacks from a square. */
export function attacksFrom(
  color: Color,
  type: PieceType,
  square: Square,
  occupiedLo: number,
  occupiedHi: number,
  half: number,
): number {
  if (type === PAWN) return ATTACKS[pawnAttacks(color, square) + half];
  if (type === KNIGHT) return ATTACKS[knightAttacks(square) + half];
  if (type === KING) return ATTACKS[kingAttacks(square) + half];
  const diagonal = type === ROOK ? 0 : ATTACKS[bishopAttacks(square, occupiedLo, occupiedHi) + half];
  return type === BISHOP ? diagonal : diagonal | ATTACKS[rookAttacks(square, occupiedLo, occupiedHi) + half];
}

/** The one piece that stands between two squares of a line, or `NO_SQUARE`. */
export function onlyPieceBetween(position: Position, a: Square, b: Square): Square {
  const lo = ATTACKS[between(a, b)] & position.occupiedLo;
  const hi = ATTACKS[between(a, b) + 1] & position.occupiedHi;
  return (lo | hi) === 0 || hasSeveral(lo, hi) ? NO_SQUARE : lowestSquare(lo, hi);
}

/** One half of the sliders of `by` that would attack a square on an empty board. */
export function slidersAimedAt({ bitboards }: Position, square: Square, by: Color, half: number): number {
  const queens = bitboards[bitboardOf(by, QUEEN) + half];
  return (
    (ATTACKS[diagonalsFrom(square) + half] & (bitboards[bitboardOf(by, BISHOP) + half] | queens)) |
    (ATTACKS[straightsFrom(square) + half] & (bitboards[bitboardOf(by, ROOK) + half] | queens))
  );
}

/** Who attacks what in a position. Sliders see through the enemy king, which cannot hide behind itself. */
export class AttackMap {
  /** Indexed by `bitboardOf`, with `ANY_PIECE` and `TWICE`. */
  readonly sets = new Int32Array(2 * PIECE_CODES);
  /** What the piece on each square attacks, two halves a square. Not kept for pawns. */
  readonly ofPiece = new Int32Array(128);
  readonly kings = new Uint8Array(2);
  /** The pieces of either side that are pinned to their king. */
  pinnedLo = 0;
  pinnedHi = 0;

  update(position: Position): void {
    this.pinnedLo = this.pinnedHi = 0;
    for (let color = WHITE; color <= BLACK; color++) this.kings[color] = position.kingSquare(color);
    for (let color = WHITE; color <= BLACK; color++) {
      this.addPawns(position, color);
      this.addPieces(position, color);
      this.addPins(position, color);
    }
  }

  covers(color: Color, type: PieceType, square: Square): boolean {
    return (this.sets[bitboardOf(color, type) + (square >> 5)] & (1 << square)) !== 0;
  }

  /** One half of the squares that `by` attacks with something worth less than a piece of this type. */
  coveredByLesser(by: Color, type: PieceType, half: number): number {
    const { sets } = this;
    const at = bitboardOf(by, ANY_PIECE) + half;
    if (type === PAWN) return 0;
    if (type === KING) return sets[at];
    if (type < ROOK) return sets[at + 2 * PAWN];
    const byMinors = sets[at + 2 * PAWN] | sets[at + 2 * KNIGHT] | sets[at + 2 * BISHOP];
    return type === ROOK ? byMinors : byMinors | sets[at + 2 * ROOK];
  }

  /** One half of the squares that a piece could move to and not be lost at once, given that it attacks them. */
  safeFor(position: Position, color: Color, type: PieceType, half: number): number {
    const { sets } = this;
    const ours = bitboardOf(color, ANY_PIECE) + half;
    const theirs = ours ^ bitboardOf(BLACK, ANY_PIECE);
    const held = sets[ours + 2 * TWICE] & ~sets[theirs + 2 * TWICE];
    return ~position.bitboards[ours] & ~this.coveredByLesser(color ^ 1, type, half) & (~sets[theirs] | held);
  }

  /** In pawns: what the other side gains by taking the piece on a square. Pinned pieces keep to their lines. */
  exchangeOn(position: Position, square: Square): number {
    let idleLo = 0;
    let idleHi = 0;
    for (let half = 0; half < 2; half++) {
      for (let left = half === 0 ? this.pinnedLo : this.pinnedHi; left !== 0; left &= left - 1) {
        const pinned = 32 * half + lowestBit(left);
        const line = rayThrough(this.kings[colorOf(position.board[pinned])], pinned);
        if (hasSquare(ATTACKS[line], ATTACKS[line + 1], square)) continue;
        idleLo |= BIT_LO[pinned];
        idleHi |= BIT_HI[pinned];
      }
    }
    return exchangeValueOn(position, square, colorOf(position.board[square]) ^ 1, WORTHS, idleLo, idleHi);
  }

  private addPawns({ bitboards }: Position, color: Color): void {
    const { sets } = this;
    const army = bitboardOf(color, ANY_PIECE);
    const lo = bitboards[army + 2 * PAWN];
    const hi = bitboards[army + 2 * PAWN + 1];
    for (let half = 0; half < 2; half++) {
      let ahead = half === 0 ? lo << 8 : (hi << 8) | (lo >>> 24);
      if (color === BLACK) ahead = half === 0 ? (lo >>> 8) | (hi << 24) : hi >>> 8;
      const left = (ahead & ~FILE_A) >>> 1;
      const right = (ahead & ~FILE_H) << 1;
      sets[army + half] = sets[army + 2 * PAWN + half] = left | right;
      sets[army + 2 * TWICE + half] = left & right;
      for (let type = KNIGHT; type <= KING; type++) sets[army + 2 * type + half] = 0;
    }
  }

  private addPieces(position: Position, color: Color): void {
    const { sets, ofPiece } = this;
    const { bitboards, board } = position;
    const army = bitboardOf(color, ANY_PIECE);
    const occupiedLo = position.occupiedLo ^ BIT_LO[this.kings[color ^ 1]];
    const occupiedHi = position.occupiedHi ^ BIT_HI[this.kings[color ^ 1]];
    for (let half = 0; half < 2; half++) {
      for (let left = bitboards[army + half] ^ bitboards[army + 2 * PAWN + half]; left !== 0; left &= left - 1) {
        const square = 32 * half + lowestBit(left);
        const type = typeOf(board[square]);
        let attacks = knightAttacks(square);
        if (type === KING) attacks = kingAttacks(square);
        else if (type === BISHOP) attacks = bishopAttacks(square, occupiedLo, occupiedHi);
        else if (type !== KNIGHT) attacks = rookAttacks(square, occupiedLo, occupiedHi);
        const more = type === QUEEN ? bishopAttacks(square, occupiedLo, occupiedHi) : attacks;
        for (let part = 0; part < 2; part++) {
          const seen = ATTACKS[attacks + part] | ATTACKS[more + part];
          ofPiece[2 * square + part] = seen;
          sets[army + 2 * TWICE + part] |= sets[army + part] & seen;
          sets[army + 2 * type + part] |= seen;
          sets[army + part] |= seen;
        }
      }
    }
  }

  private addPins(position: Position, color: Color): void {
    const king = this.kings[color];
    for (let half = 0; half < 2; half++) {
      for (let left = slidersAimedAt(position, king, color ^ 1, half); left !== 0; left &= left - 1) {
        const shield = onlyPieceBetween(position, king, 32 * half + lowestBit(left));
        if (shield === NO_SQUARE || colorOf(position.board[shield]) !== color) continue;
        this.pinnedLo |= BIT_LO[shield];
        this.pinnedHi |= BIT_HI[shield];
      }
    }
  }
}
