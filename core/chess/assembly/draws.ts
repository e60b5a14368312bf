// Draws by rule. `keys` is the address of a board's key in a list, after those of the positions that led to it.
import { between, diagonalsFrom, hasSeveral, kingAttacks, knightAttacks, lowest, straightsFrom } from './attacks';
import { Board } from './board';
import {
  BISHOP,
  BLACK,
  colorOf,
  KING,
  KNIGHT,
  makeMove,
  makePiece,
  moveFrom,
  moveTo,
  NO_MOVE,
  NORMAL,
  ROOK,
  WHITE,
} from './codes';
import { pieceKey, SIDE_KEY } from './zobrist';

export const FIFTY_MOVES_IN_PLIES = 100;
const DARK_SQUARES: u64 = 0xaa55aa55aa55aa55;

/** Material is insufficient if the board has one minor piece at most, or only bishops on squares of one colour. */
export function hasInsufficientMaterial(board: Board): bool {
  if (board.pawns | board.rooks | board.queens) return false;
  if (board.knights) return !hasSeveral(board.knights | board.bishops);
  return (board.bishops & DARK_SQUARES) === 0 || (board.bishops & ~DARK_SQUARES) === 0;
}

/** Tells whether the position occurs for the third time, or for the second time within the last `recentPlies`. */
export function isRepetition(board: Board, keys: usize, recentPlies: i32): bool {
  let seenOnce = false;
  for (let pliesAgo = 4; pliesAgo <= board.reversiblePlies; pliesAgo += 2) {
    if (load<u64>(keys - (pliesAgo << 3)) !== board.key) continue;
    if (seenOnce || pliesAgo <= recentPlies) return true;
    seenOnce = true;
  }
  return false;
}

/** The 3,668 reversible moves fill less than a quarter of the slots, so most look-ups end at once on an empty one. */
const SLOTS = 1 << 14;
/** A move and its reverse have the same key, and share a slot. A full slot passes a move on to the next. */
const MOVES = memory.data(SLOTS * 2, 8);
const MOVE_KEYS = memory.data(SLOTS * 8, 8);

/** Returns the slot that holds a key, or else the empty slot where it belongs. */
function slotOf(key: u64): i32 {
  let slot = i32(key) & (SLOTS - 1);
  while (load<u16>(slot << 1, MOVES) !== NO_MOVE && load<u64>(slot << 3, MOVE_KEYS) !== key) {
    slot = (slot + 1) & (SLOTS - 1);
  }
  return slot;
}

/**
 * Tells whether the side to move can bring back a position of the last `recentPlies`. If two positions differ by one
 * reversible move, the XOR of their keys is that move's own key, which a table can look up (van Kervinck's method).
 */
export function canRepeat(board: Board, keys: usize, recentPlies: i32): bool {
  const reach = min(board.reversiblePlies, recentPlies);
  for (let pliesAgo = 3; pliesAgo <= reach; pliesAgo += 2) {
    const move: i32 = load<u16>(slotOf(board.key ^ load<u64>(keys - (pliesAgo << 3))) << 1, MOVES);
    if (move === NO_MOVE || between(moveFrom(move), moveTo(move)) & board.occupied) continue;
    // The piece stands at one end of the move, and the other is empty.
    if (colorOf(board.pieceOn(moveFrom(move)) | board.pieceOn(moveTo(move))) === board.side) return true;
  }
  return false;
}

function reachOnEmptyBoard(type: i32, from: i32): u64 {
  if (type === KNIGHT) return knightAttacks(from);
  if (type === KING) return kingAttacks(from);
  return (type === ROOK ? 0 : diagonalsFrom(from)) | (type === BISHOP ? 0 : straightsFrom(from));
}

for (let color = WHITE; color <= BLACK; color++) {
  for (let type = KNIGHT; type <= KING; type++) {
    for (let from = 0; from < 64; from++) {
      for (let left = reachOnEmptyBoard(type, from); left; left &= left - 1) {
        const key = pieceKey(makePiece(color, type), from) ^ pieceKey(makePiece(color, type), lowest(left)) ^ SIDE_KEY;
        const slot = slotOf(key);
        store<u16>(slot << 1, makeMove(from, lowest(left), NORMAL), MOVES);
        store<u64>(slot << 3, key, MOVE_KEYS);
      }
    }
  }
}
