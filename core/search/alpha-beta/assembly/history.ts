// The history heuristic orders moves by how often they have caused cutoffs elsewhere in the tree.
import { has } from '../../../chess/assembly/attacks';
import { moveFrom, moveTo, NOISY } from '../../../chess/assembly/codes';
import { PAWNS_KEY } from '../../../chess/assembly/zobrist';
import { NO_PIECE_TO, Node, PIECE_TO_COUNT } from './node';

/** Each table's scores stay within 2^13 of zero. */
export const HISTORY_BITS = 13;

const ROW_BYTES = 2 * PIECE_TO_COUNT;
const PAWN_ROWS = 512;

/** The butterfly history is indexed by side, origin and target, and by whether each of the two is attacked. */
const BUTTERFLY_BYTES = 2 * 4 * 64 * 64 * 2;
/** The pawn history is indexed by the pawn structure, and then by piece and target. */
const BY_PAWNS_BYTES = PAWN_ROWS * ROW_BYTES;
/** The continuation history is indexed by the piece and target of an earlier move, and then of the quiet move. */
const CONTINUATION_BYTES = PIECE_TO_COUNT * ROW_BYTES;
/** The capture history is indexed by piece, target and victim. */
const CAPTURE_BYTES = 8 * ROW_BYTES;

const TABLES_BYTES = BUTTERFLY_BYTES + BY_PAWNS_BYTES + CONTINUATION_BYTES + CAPTURE_BYTES;
const BUTTERFLY = memory.data(TABLES_BYTES, 64);
const BY_PAWNS = BUTTERFLY + BUTTERFLY_BYTES;
const CONTINUATION = BY_PAWNS + BY_PAWNS_BYTES;
const CAPTURES = CONTINUATION + CONTINUATION_BYTES;

let butterflyWeight = 0;
let pawnWeight = 0;
let onePlyWeight = 0;
let twoPliesWeight = 0;
let fourPliesWeight = 0;

export function setHistoryWeights(butterfly: i32, pawns: i32, onePly: i32, twoPlies: i32, fourPlies: i32): void {
  butterflyWeight = butterfly;
  pawnWeight = pawns;
  onePlyWeight = onePly;
  twoPliesWeight = twoPlies;
  fourPliesWeight = fourPlies;
}

export function clearHistory(): void {
  memory.fill(BUTTERFLY, 0, TABLES_BYTES);
}

/** Each change also pulls the score towards zero ("gravity"), which bounds it and lets old results fade. */
export function applyGravity(at: usize, bonus: i32): void {
  const score: i32 = load<i16>(at);
  store<i16>(at, score + bonus - ((score * abs(bonus)) >> HISTORY_BITS));
}

function butterflyEntry(side: i32, attacked: u64, move: i32): usize {
  const context = (side << 2) | (has(attacked, moveFrom(move)) << 1) | has(attacked, moveTo(move));
  return BUTTERFLY + (context << 13) + ((moveFrom(move) << 7) | (moveTo(move) << 1));
}

function pawnRow(node: Node): usize {
  return BY_PAWNS + (node.partialKey(PAWNS_KEY) & (PAWN_ROWS - 1)) * ROW_BYTES;
}

function continuationRow(node: Node, pliesAgo: i32): usize {
  return CONTINUATION + node.ancestor(pliesAgo - 1).lastPieceTo * ROW_BYTES;
}

function captureEntry(node: Node, move: i32): usize {
  return CAPTURES + ((node.pieceToOf(move) << 4) | (node.victimOf(move) << 1));
}

export function noisyHistory(node: Node, move: i32): i32 {
  return load<i16>(captureEntry(node, move));
}

/** Writes the history of each quiet move of a list to the same place in `scores`. */
export function scoreQuietMoves(node: Node, moves: usize, end: usize, scores: usize): void {
  const attacked = node.threats.all;
  const side = node.side;
  const byPawns = pawnRow(node);
  const onePly = continuationRow(node, 1);
  const twoPlies = continuationRow(node, 2);
  const fourPlies = continuationRow(node, 4);
  for (let at = moves; at < end; at += 4) {
    const move = load<i32>(at);
    const column = node.pieceToOf(move) << 1;
    const sum =
      butterflyWeight * load<i16>(butterflyEntry(side, attacked, move)) +
      pawnWeight * load<i16>(byPawns + column) +
      onePlyWeight * load<i16>(onePly + column) +
      twoPliesWeight * load<i16>(twoPlies + column) +
      fourPliesWeight * load<i16>(fourPlies + column);
    store<i32>(scores + (at - moves), sum >> 6);
  }
}

export function updateButterfly(node: Node, move: i32, bonus: i32): void {
  applyGravity(butterflyEntry(node.side, node.threats.all, move), bonus);
}

export function updateHistories(node: Node, move: i32, bonus: i32): void {
  if (move & NOISY) {
    applyGravity(captureEntry(node, move), bonus);
    return;
  }
  const column = node.pieceToOf(move) << 1;
  updateButterfly(node, move, bonus);
  applyGravity(pawnRow(node) + column, bonus);
  updateContinuation(node, 1, column, bonus);
  updateContinuation(node, 2, column, bonus);
  // A move this long ago says less about the present one.
  updateContinuation(node, 4, column, bonus >> 1);
}

function updateContinuation(node: Node, pliesAgo: i32, column: i32, bonus: i32): void {
  if (node.ancestor(pliesAgo - 1).lastPieceTo !== NO_PIECE_TO)
    applyGravity(continuationRow(node, pliesAgo) + column, bonus);
}
