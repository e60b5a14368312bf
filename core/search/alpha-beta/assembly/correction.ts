// The correction history records by how much searches have outdone the evaluation in positions with the same pawns, the
// same white, black or minor pieces, or the same recent moves. An evaluator that misjudges such a feature does so all over
// the tree.
import { BLACK, WHITE } from '../../../chess/assembly/codes';
import { MINORS_KEY, PAWNS_KEY, PIECES_KEY } from '../../../chess/assembly/zobrist';
import { applyGravity, HISTORY_BITS } from './history';
import { NO_PIECE_TO, Node } from './node';

const SLOT_BITS = 14;
/** The partial keys are features 0 to 3. */
const LAST_MOVES = 4;
const EARLIER_MOVES = 5;
const FEATURES = 6;

/** The errors are indexed by feature, slot and side to move. */
const ERRORS_BYTES = FEATURES << (SLOT_BITS + 2);
const ERRORS = memory.data(ERRORS_BYTES, 64);

let pawnsWeight = 0;
let piecesWeight = 0;
let minorsWeight = 0;
let lastMovesWeight = 0;
let earlierMovesWeight = 0;

export function setCorrectionWeights(pawns: i32, pieces: i32, minors: i32, lastMoves: i32, earlierMoves: i32): void {
  pawnsWeight = pawns;
  piecesWeight = pieces;
  minorsWeight = minors;
  lastMovesWeight = lastMoves;
  earlierMovesWeight = earlierMoves;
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

/** The feature is the last move, together with the move into an earlier node. */
function movesEntry(node: Node, feature: i32, earlier: Node): usize {
  const moves = (earlier.lastPieceTo << 10) | node.lastPieceTo;
  return entryOf(node, feature, (moves * 0x61c88647) >>> (32 - SLOT_BITS));
}

export function correctionOf(node: Node): i32 {
  const sum =
    pawnsWeight * load<i16>(boardEntry(node, PAWNS_KEY)) +
    piecesWeight * load<i16>(boardEntry(node, PIECES_KEY + WHITE)) +
    piecesWeight * load<i16>(boardEntry(node, PIECES_KEY + BLACK)) +
    minorsWeight * load<i16>(boardEntry(node, MINORS_KEY)) +
    lastMovesWeight * load<i16>(movesEntry(node, LAST_MOVES, node.ancestor(1))) +
    earlierMovesWeight * load<i16>(movesEntry(node, EARLIER_MOVES, node.ancestor(3)));
  return (sum + (1 << (HISTORY_BITS - 1))) >> HISTORY_BITS;
}

export function updateCorrections(node: Node, bonus: i32): void {
  applyGravity(boardEntry(node, PAWNS_KEY), bonus);
  applyGravity(boardEntry(node, PIECES_KEY + WHITE), bonus);
  applyGravity(boardEntry(node, PIECES_KEY + BLACK), bonus);
  applyGravity(boardEntry(node, MINORS_KEY), bonus);
  if (node.lastPieceTo === NO_PIECE_TO) return;
  if (node.ancestor(1).lastPieceTo !== NO_PIECE_TO) applyGravity(movesEntry(node, LAST_MOVES, node.ancestor(1)), bonus);
  if (node.ancestor(3).lastPieceTo !== NO_PIECE_TO)
    applyGravity(movesEntry(node, EARLIER_MOVES, node.ancestor(3)), bonus);
}
