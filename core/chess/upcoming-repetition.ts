/**
 * Finds a repetition one move before it happens, without generating moves. If two positions differ by one reversible
 * move, the XOR of their keys is that move's own key, which a table can look up (van Kervinck's method).
 */
import {
  ATTACKS,
  attacksInclude,
  between,
  diagonalsFrom,
  kingAttacks,
  knightAttacks,
  straightsFrom,
} from './attacks.ts';
import { makeMove, moveFrom, moveTo, NO_MOVE } from './move.ts';
import { BISHOP, BLACK, colorOf, KING, KNIGHT, makePiece, type PieceType, ROOK, WHITE } from './pieces.ts';
import type { Position } from './position.ts';
import type { Square } from './squares.ts';
import { BLACK_TO_MOVE_KEY, KEYS, pieceKey } from './zobrist.ts';

/** The 3,668 moves fill less than a quarter of the slots, so most look-ups end at once on an empty one. */
const SLOTS = 1 << 14;
/** A move and its reverse have the same key, and share a slot. A full slot passes a move on to the next. */
const MOVES = new Uint16Array(SLOTS);
const MOVE_KEYS = new Int32Array(2 * SLOTS);

function reaches(type: PieceType, from: Square, to: Square): boolean {
  if (type === KNIGHT) return attacksInclude(knightAttacks(from), to);
  if (type === KING) return attacksInclude(kingAttacks(from), to);
  return (
    (type !== ROOK && attacksInclude(diagonalsFrom(from), to)) ||
    (type !== BISHOP && attacksInclude(straightsFrom(from), to))
  );
}

/** Returns the slot that holds a key, or else the empty slot where it belongs. */
function slotOf(keyLo: number, keyHi: number): number {
  let slot = keyLo & (SLOTS - 1);
  while (MOVES[slot] !== NO_MOVE && (MOVE_KEYS[2 * slot] !== keyLo || MOVE_KEYS[2 * slot + 1] !== keyHi)) {
    slot = (slot + 1) & (SLOTS - 1);
  }
  return slot;
}

function addMove(type: PieceType, from: Square, to: Square): void {
  for (let color = WHITE; color <= BLACK; color++) {
    const origin = pieceKey(makePiece(color, type), from);
    const target = pieceKey(makePiece(color, type), to);
    const keyLo = KEYS[origin] ^ KEYS[target] ^ KEYS[BLACK_TO_MOVE_KEY];
    const keyHi = KEYS[origin + 1] ^ KEYS[target + 1] ^ KEYS[BLACK_TO_MOVE_KEY + 1];
    const slot = slotOf(keyLo, keyHi);
    MOVES[slot] = makeMove(from, to);
    MOVE_KEYS[2 * slot] = keyLo;
    MOVE_KEYS[2 * slot + 1] = keyHi;
  }
}

for (let type = KNIGHT; type <= KING; type++) {
  for (let from = 0; from < 64; from++) {
    for (let to = from + 1; to < 64; to++) if (reaches(type, from, to)) addMove(type, from, to);
  }
}

/** Tells whether the side to move can bring back a position of the last `recentPlies`, which must be in the history. */
export function canRepeat(position: Position, recentPlies: number): boolean {
  const reach = Math.min(position.halfmoveClock, recentPlies);
  for (let pliesAgo = 3; pliesAgo <= reach; pliesAgo += 2) {
    const move =
      MOVES[slotOf(position.keyLo ^ position.pastKeyLo(pliesAgo), position.keyHi ^ position.pastKeyHi(pliesAgo))];
    if (move === NO_MOVE) continue;
    const path = between(moveFrom(move), moveTo(move));
    const isClear = ((ATTACKS[path] & position.occupiedLo) | (ATTACKS[path + 1] & position.occupiedHi)) === 0;
    // The piece stands at one end of the move, and the other is empty.
    if (isClear && colorOf(position.board[moveFrom(move)] | position.board[moveTo(move)]) === position.side)
      return true;
  }
  return false;
}
