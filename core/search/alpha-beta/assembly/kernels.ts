// This AssemblyScript module is the search's board. ../board.ts describes its exports.
import { FILE_A, FILE_H, has } from '../../../chess/assembly/attacks';
import { BLACK, moveFrom, moveTo, NO_MOVE, NOISY, WHITE } from '../../../chess/assembly/codes';
import * as draws from '../../../chess/assembly/draws';
import { generateNoisy, generateQuiet } from '../../../chess/assembly/movegen';
import * as see from '../../../chess/assembly/see';
import { givesDirectCheck } from '../../../chess/assembly/threats';
import { clearCorrections, correctionOf, updateCorrections } from './correction';
import { clearHistory, noisyHistory, scoreQuietMoves, updateButterfly, updateHistories } from './history';
import { givesQuietCheck, pickerOf } from './move-picker';
import { NO_PIECE_TO, NODE_BYTES, Node } from './node';

export { setCorrectionWeights } from './correction';
export { setHistoryWeights } from './history';
export { setGoodCaptureLoss, setOrderingWeights } from './move-picker';

/** The histories look back this many nodes. */
const EMPTY_NODES = 3;
/** The stack has room for the game's last hundred plies, and for the longest line of a search. */
const MAX_NODES = 256;
const STACK = memory.data((EMPTY_NODES + MAX_NODES) * NODE_BYTES, 64);
const KEYS = memory.data(MAX_NODES * 8, 64);
const SCRATCH_MOVES = memory.data(4 * 256, 16);

let node = changetype<Node>(0);
/** This is the address of the current node's key in `KEYS`. */
let keys: usize = 0;
let probeLimit = 0;

export function setProbeLimit(men: i32): void {
  probeLimit = men;
}

export function clearBoard(): void {
  node = changetype<Node>(STACK + EMPTY_NODES * NODE_BYTES);
  keys = KEYS;
  node.clear();
  node.hasThreats = false;
}

export function putPiece(piece: i32, square: i32): void {
  node.put(piece, square);
}

export function grantCastling(right: i32, rook: i32): void {
  node.grantCastling(right, rook);
}

export function setTurn(side: i32, enPassant: i32, halfmoveClock: i32): void {
  node.setTurn(side, enPassant, halfmoveClock);
  store<u64>(keys, node.key);
}

export function marked(move: i32): i32 {
  return node.marked(move);
}

export function play(move: i32): i32 {
  const child = node.child;
  if (move === NO_MOVE) child.followNullMove(node);
  else child.follow(node, move);
  child.lastMove = move;
  child.lastPieceTo = move === NO_MOVE ? NO_PIECE_TO : node.pieceToOf(move);
  child.hasThreats = false;
  node = child;
  keys += 8;
  store<u64>(keys, child.key);
  return keyLo();
}

export function undo(): void {
  node = node.ancestor(1);
  keys -= 8;
}

export function keyLo(): i32 {
  return i32(node.key);
}

export function keyHi(): i32 {
  return i32(node.key >> 32);
}

/** ../status.ts reads these bits. */
export function status(searchPly: i32): i32 {
  const correction = correctionOf(node);
  const innerPawns = node.pawns & ~(FILE_A | FILE_H);
  const mayBeKnownEnding =
    i32((innerPawns & node.ofColor(WHITE)) === 0) | i32((innerPawns & node.ofColor(BLACK)) === 0);
  const mayBeInTables =
    i32(popcnt(node.occupied)) <= probeLimit && (node.halfmoveClock | node.castling) === 0 && node.lastMove !== NO_MOVE;
  const pieces = i32(popcnt(node.ofColor(node.side) & ~(node.pawns | node.kings)));
  return (
    i32(node.checkers !== 0) |
    (i32(isDraw(searchPly)) << 1) |
    (mayBeKnownEnding << 2) |
    (i32(mayBeInTables) << 3) |
    (pieces << 4) |
    (node.halfmoveClock << 8) |
    (correction << 16)
  );
}

function isDraw(searchPly: i32): bool {
  if (node.halfmoveClock < draws.FIFTY_MOVES_IN_PLIES) {
    return draws.isRepetition(node, keys, searchPly) || draws.hasInsufficientMaterial(node);
  }
  // A mate on the hundredth ply still wins.
  return !node.checkers || generateQuiet(node, node.threats.all, generateNoisy(node, SCRATCH_MOVES)) > SCRATCH_MOVES;
}

export function canRepeat(searchPly: i32): bool {
  return draws.canRepeat(node, keys, searchPly);
}

export function isThreatened(): bool {
  const threats = node.threats;
  const minors = (node.knights | node.bishops) & threats.toKnights;
  return ((minors | (node.rooks & threats.toRooks) | (node.queens & threats.toQueens)) & node.ofColor(node.side)) !== 0;
}

export function givesCheck(move: i32): bool {
  return move & NOISY ? givesDirectCheck(node, move) : givesQuietCheck(node, move) !== 0;
}

export function materialGain(move: i32): i32 {
  return see.materialGain(node, move);
}

export function seeGe(move: i32, threshold: i32): bool {
  // A quiet move between unattacked squares starts no exchange, not even with an x-ray.
  if (!(move & NOISY) && !(has(node.threats.all, moveFrom(move)) | has(node.threats.all, moveTo(move)))) {
    return threshold <= 0;
  }
  return see.seeGe(node, move, threshold);
}

export function startPicking(ttMove: i32, goodNoisyOnly: bool): void {
  pickerOf(node).start(ttMove, goodNoisyOnly);
}

export function pick(): i32 {
  return pickerOf(node).pick(node);
}

export function skipQuietMoves(): void {
  pickerOf(node).skipsQuiet = true;
}

export function keepToChecks(): void {
  pickerOf(node).keepToChecks(node);
}

export function clearHistories(): void {
  clearHistory();
  clearCorrections();
}

export function historyOf(move: i32): i32 {
  if (move & NOISY) return noisyHistory(node, move);
  store<i32>(SCRATCH_MOVES, move);
  scoreQuietMoves(node, SCRATCH_MOVES, SCRATCH_MOVES + 4, SCRATCH_MOVES);
  return load<i32>(SCRATCH_MOVES);
}

export function addBonus(move: i32, bonus: i32): void {
  updateHistories(node, move, bonus);
}

export function addBonusToLastMove(bonus: i32): void {
  updateHistories(node.ancestor(1), node.lastMove, bonus);
}

export function addButterflyBonusToLastMove(bonus: i32): void {
  updateButterfly(node.ancestor(1), node.lastMove, bonus);
}

export function addCorrectionBonus(bonus: i32): void {
  updateCorrections(node, bonus);
}
