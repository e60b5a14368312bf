import { bishopAttacks, bit, rookAttacks } from './attacks';
import { Board } from './board';
import {
  CASTLING,
  EN_PASSANT,
  enPassantVictim,
  isPromotion,
  KING,
  moveFrom,
  moveKind,
  moveTo,
  PAWN,
  promotionType,
  QUEEN,
  typeOf,
} from './codes';

const PIECE_VALUES = memory.data<i32>([0, 100, 320, 330, 500, 900, 0]);

/** The value is in centipawns. The king has none, since it is never traded. */
export function pieceValue(type: i32): i32 {
  return load<i32>(type << 2, PIECE_VALUES);
}

/** Any promotion counts as a queen. */
export function materialGain(board: Board, move: i32): i32 {
  return pieceValue(board.victimOf(move)) + select(pieceValue(QUEEN), 0, isPromotion(move));
}

/**
 * Static exchange evaluation (SEE) tells whether a legal move gains at least `threshold` centipawns, if both sides keep
 * capturing on its target square with their least valuable attackers. Pins and later promotions are ignored.
 */
export function seeGe(board: Board, move: i32, threshold: i32): bool {
  if (moveKind(move) === CASTLING) return threshold <= 0;
  const from = moveFrom(move);
  const to = moveTo(move);
  const mover = typeOf(board.pieceOn(from));
  let atRisk = pieceValue(select(promotionType(move), mover, isPromotion(move)));

  // The balance is how far the side that captured last is above its goal, if the exchange ends there.
  let balance = pieceValue(board.victimOf(move)) + atRisk - pieceValue(mover) - threshold;
  if (balance < 0) return false;
  if (balance >= atRisk) return true;

  let occupied = board.occupied ^ bit(from);
  if (moveKind(move) === EN_PASSANT) occupied ^= bit(enPassantVictim(to));
  let attackers = board.attackersOf(to, occupied) & occupied;
  let lastCapturer = board.side;
  for (
    let next = attackers & board.ofColor(lastCapturer ^ 1);
    next;
    next = attackers & board.ofColor(lastCapturer ^ 1)
  ) {
    let type = PAWN;
    while (!(next & board.ofType(type))) type++;
    const cheapest = next & board.ofType(type);
    occupied ^= cheapest & -cheapest;
    attackers |= bishopAttacks(to, occupied) & board.diagonalSliders;
    attackers |= rookAttacks(to, occupied) & board.straightSliders;
    attackers &= occupied;
    if (type === KING && attackers & board.ofColor(lastCapturer)) break;
    lastCapturer ^= 1;
    // The other side's goal is to leave the last capturer short by at least one centipawn.
    balance = atRisk - balance - 1;
    atRisk = pieceValue(type);
    if (balance >= atRisk) break;
  }
  return lastCapturer === board.side;
}
