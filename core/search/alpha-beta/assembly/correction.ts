// The correction history records by how much searches have outdone the evaluation in positions with the same pawns, the
// same white pieces, the same black pieces or the same last two moves. An evaluator that misjudges such a feature does so
// all over the tree.
import { BLACK, WHITE } from '../../../chess/assembly/codes';
import { PAWNS_KEY, PIECES_KEY } from '../../../chess/assembly/zobrist';
import { applyGravity, HISTORY_BITS } from './history';
import { NO_PIECE_TO, Node } from './node';

const SLOT_BITS = 14;
/** The partial keys are features 0 to 3. */
const LAST_MOVES = 4;
const FEATURES = 5;

/** The errors are indexed by feature, slot and side to move. */
const ERRORS_BYTES = FEATURES << (SLOT_BITS + 2);
const ERRORS = memory.data(ERRORS_BYTES, 64);

let pawnsWeight = 0;
let piecesWeight = 0;
let movesWeight = 0;

export function setCorrectionWeights(pawns: i32, pieces: i32, moves: i32): void {
  pawnsWeight = pawns;
  piecesWeight = pieces;
  movesWeight = moves;
}

export function clearCorrections(): void {
  memory.fill(ERRORS, 0, ERRORS_BYTES);
}

function entryOf(node: Node, feature: i32, slot: i32): usize {
  return ERRORS + ((feature << (SLOT_BITS + 2)) | (slot << 2) | (node.side << 1));
}

function boardEntry(node: Node, partialKey: i32): usize {
  return entryOf(node, partialKey, node.partialKey(partialKey) & ((1 << SLOT_BITS) - 1));
}

function movesEntry(node: Node): usize {
  const moves = (node.ancestor(1).lastPieceTo << 10) | node.lastPieceTo;
  return entryOf(node, LAST_MOVES, (moves * 0x61c88647) >>> (32 - SLOT_BITS));
}

export function correctionOf(node: Node): i32 {
  const sum =
    pawnsWeight * load<i16>(boardEntry(node, PAWNS_KEY)) +
    piecesWeight * load<i16>(boardEntry(node, PIECES_KEY + WHITE)) +
    piecesWeight * load<i16>(boardEntry(node, PIECES_KEY + BLACK)) +
    movesWeight * load<i16>(movesEntry(node));
  return (sum + (1 << (HISTORY_BITS - 1))) >> HISTORY_BITS;
}

export function updateCorrections(node: Node, bonus: i32): void {
  applyGravity(boardEntry(node, PAWNS_KEY), bonus);
  applyGravity(boardEntry(node, PIECES_KEY + WHITE), bonus);
  applyGravity(boardEntry(node, PIECES_KEY + BLACK), bonus);
  if (node.lastPieceTo !== NO_PIECE_TO && node.ancestor(1).lastPieceTo !== NO_PIECE_TO) {
    applyGravity(movesEntry(node), bonus);
  }
}
