/** Static exchange evaluation (SEE): what a move wins if both sides go on capturing on its target, cheapest first. */
import { ATTACKS, between, diagonalsFrom, kingAttacks, knightAttacks, pawnAttacks, straightsFrom } from './attacks.ts';
import { BIT_HI, BIT_LO, lowestSquare } from './bitboard.ts';
import { CASTLING, EN_PASSANT, isPromotion, type Move, moveFrom, moveKind, moveTo, promotionType } from './move.ts';
import { BISHOP, type Color, KING, KNIGHT, PAWN, PIECE_VALUES, QUEEN, ROOK, typeOf } from './pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from './position.ts';
import { NO_SQUARE, pawnStep, type Square } from './squares.ts';

/** Whether a legal move gains at least `threshold` centipawns for its mover. Pins and later promotions are ignored. */
export function exchangeGains(position: Position, move: Move, threshold: number): boolean {
  if (moveKind(move) === CASTLING) return threshold <= 0;
  const from = moveFrom(move);
  const to = moveTo(move);
  const mover = typeOf(position.board[from]);
  const landed = isPromotion(move) ? promotionType(move) : mover;

  // What the side that captured last is above its goal, if the exchange ends there.
  let surplus = PIECE_VALUES[position.victimOf(move)] + PIECE_VALUES[landed] - PIECE_VALUES[mover] - threshold;
  if (surplus < 0) return false;
  let atRisk = PIECE_VALUES[landed];
  if (surplus >= atRisk) return true;

  const passed = moveKind(move) === EN_PASSANT ? to - pawnStep(position.side) : NO_SQUARE;
  let occupiedLo = position.occupiedLo & ~(BIT_LO[from] | BIT_LO[passed]);
  let occupiedHi = position.occupiedHi & ~(BIT_HI[from] | BIT_HI[passed]);
  let leader = position.side;
  do {
    const attacker = cheapestAttacker(position, to, leader ^ 1, occupiedLo, occupiedHi);
    if (attacker === NO_SQUARE) break;
    occupiedLo ^= BIT_LO[attacker];
    occupiedHi ^= BIT_HI[attacker];
    const type = typeOf(position.board[attacker]);
    if (type === KING && cheapestAttacker(position, to, leader, occupiedLo, occupiedHi) !== NO_SQUARE) break;
    leader ^= 1;
    // The other side's goal is to leave this one short, by one centipawn or more.
    surplus = atRisk - surplus - 1;
    atRisk = PIECE_VALUES[type];
  } while (surplus < atRisk);
  return leader === position.side;
}

const takenWorths = new Int32Array(32);

/**
 * What `by` gains by taking the piece on a square, if either side may stop after that. It is in the units of `worths`,
 * which go by piece type. Pieces on the `idle` squares stay out of it, as pinned ones must.
 */
export function exchangeValueOn(
  position: Position,
  square: Square,
  by: Color,
  worths: Int32Array,
  idleLo: number,
  idleHi: number,
): number {
  let { occupiedLo, occupiedHi } = position;
  let standing = typeOf(position.board[square]);
  let captures = 0;
  for (let side = by; ; side ^= 1) {
    let attacker = cheapestAttacker(position, square, side, occupiedLo, occupiedHi, idleLo, idleHi);
    if (attacker === NO_SQUARE) break;
    occupiedLo ^= BIT_LO[attacker];
    occupiedHi ^= BIT_HI[attacker];
    const type = typeOf(position.board[attacker]);
    if (type === KING) {
      attacker = cheapestAttacker(position, square, side ^ 1, occupiedLo, occupiedHi);
      if (attacker !== NO_SQUARE) break;
    }
    takenWorths[captures++] = worths[standing];
    standing = type;
  }
  let gain = 0;
  while (captures > 0) gain = takenWorths[--captures] - Math.max(0, gain);
  return gain;
}

/** Counts only pieces that are still among the occupied squares, and not on the idle ones. */
function cheapestAttacker(
  position: Position,
  to: Square,
  by: Color,
  occupiedLo: number,
  occupiedHi: number,
  idleLo = 0,
  idleHi = 0,
): Square {
  const sets = position.bitboards;
  const army = bitboardOf(by, ANY_PIECE);
  const freeLo = occupiedLo & ~idleLo;
  const freeHi = occupiedHi & ~idleHi;
  const pawn = pawnAttacks(by ^ 1, to);
  let lo = ATTACKS[pawn] & sets[army + 2 * PAWN] & freeLo;
  let hi = ATTACKS[pawn + 1] & sets[army + 2 * PAWN + 1] & freeHi;
  if ((lo | hi) !== 0) return lowestSquare(lo, hi);
  lo = ATTACKS[knightAttacks(to)] & sets[army + 2 * KNIGHT] & freeLo;
  hi = ATTACKS[knightAttacks(to) + 1] & sets[army + 2 * KNIGHT + 1] & freeHi;
  if ((lo | hi) !== 0) return lowestSquare(lo, hi);

  // A slider counts if it is on a line with nothing between. Few are on a line at all, so this beats the magic tables.
  for (let type = BISHOP; type <= QUEEN; type++) {
    const lines = type === ROOK ? straightsFrom(to) : diagonalsFrom(to);
    const moreLines = type === QUEEN ? straightsFrom(to) : lines;
    lo = (ATTACKS[lines] | ATTACKS[moreLines]) & sets[army + 2 * type] & freeLo;
    hi = (ATTACKS[lines + 1] | ATTACKS[moreLines + 1]) & sets[army + 2 * type + 1] & freeHi;
    while ((lo | hi) !== 0) {
      const slider = lowestSquare(lo, hi);
      const path = between(to, slider);
      if (((ATTACKS[path] & occupiedLo) | (ATTACKS[path + 1] & occupiedHi)) === 0) return slider;
      lo ^= BIT_LO[slider];
      hi ^= BIT_HI[slider];
    }
  }
  lo = ATTACKS[kingAttacks(to)] & sets[army + 2 * KING] & freeLo;
  hi = ATTACKS[kingAttacks(to) + 1] & sets[army + 2 * KING + 1] & freeHi;
  return (lo | hi) === 0 ? NO_SQUARE : lowestSquare(lo, hi);
}
