import { CheckSquares } from '../../chess/checks.ts';
import { type Move, moveFrom, moveTo } from '../../chess/move.ts';
import { type Color, PIECE_CODES, WHITE } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import { Threats } from '../../chess/threats.ts';
import { hashOfPawns } from './feature-hashes.ts';
import { tunable } from './tunable.ts';

/** Each table's scores stay within 2^13 of zero. */
const HISTORY_BITS = 13;

// A quiet move's score is a sum over the tables with these weights, in 64ths.
export const BUTTERFLY_WEIGHT = tunable(64, 16, 128, 6);
export const PAWN_HISTORY_WEIGHT = tunable(48, 0, 128, 6);
export const ONE_PLY_AGO_WEIGHT = tunable(60, 16, 128, 6);
export const TWO_PLIES_AGO_WEIGHT = tunable(52, 16, 128, 6);
export const FOUR_PLIES_AGO_WEIGHT = tunable(28, 0, 128, 6);

const PAWN_ROW_BITS = 9;
const PIECE_TO_COUNT = PIECE_CODES * 64;
/** This stands for a null move, or for a move before the root. */
export const NO_PIECE_TO = 0;

/** Indexes a move by its piece and its target square. The move must not have been played yet. */
export function pieceToOf({ board }: Position, move: Move): number {
  return (board[moveFrom(move)] << 6) | moveTo(move);
}

/** A node's context picks the rows of the history tables in which its quiet moves are scored. */
export class MoveContext {
  // These are the piece and target square of the moves that led to the node.
  onePlyAgo = NO_PIECE_TO;
  twoPliesAgo = NO_PIECE_TO;
  threePliesAgo = NO_PIECE_TO;
  fourPliesAgo = NO_PIECE_TO;
  // `prepare` sets the rest.
  readonly threats = new Threats();
  readonly checkSquares = new CheckSquares();
  side: Color = WHITE;
  pawnRow = 0;
  private isPrepared = false;

  /** Makes this the context of the node that a move from `parent` leads to. */
  follow(parent: MoveContext, pieceTo: number): void {
    this.fourPliesAgo = parent.threePliesAgo;
    this.threePliesAgo = parent.twoPliesAgo;
    this.twoPliesAgo = parent.onePlyAgo;
    this.onePlyAgo = pieceTo;
    this.isPrepared = false;
  }

  /** Looks at the board, once for each node. Most nodes end before they come to a quiet move, and never need to. */
  prepare(position: Position): void {
    if (this.isPrepared) return;
    this.isPrepared = true;
    this.threats.find(position);
    this.checkSquares.find(position);
    this.side = position.side;
    this.pawnRow = hashOfPawns(position) >>> (32 - PAWN_ROW_BITS);
  }
}

/**
 * The history heuristic orders moves by how often they have caused cutoffs elsewhere in the tree. A quiet move's
 * context must be prepared.
 */
export class History {
  /** The butterfly history is indexed by side, origin and target, and by whether each of the two is attacked. */
  private readonly butterfly = new Int16Array(2 * 4 * 64 * 64);
  /** The pawn history is indexed by the pawn structure, and then by piece and target. */
  private readonly byPawns = new Int16Array(PIECE_TO_COUNT << PAWN_ROW_BITS);
  /** The continuation history is indexed by the piece and target of an earlier move, and then of the quiet move. */
  private readonly continuation = new Int16Array(PIECE_TO_COUNT * PIECE_TO_COUNT);
  /** The capture history is indexed by piece, target and victim. */
  private readonly noisy = new Int16Array(PIECE_TO_COUNT * 8);

  clear(): void {
    for (const table of [this.butterfly, this.byPawns, this.continuation, this.noisy]) table.fill(0);
  }

  quietScore(context: MoveContext, move: Move, pieceTo: number): number {
    const { continuation } = this;
    const sum =
      BUTTERFLY_WEIGHT * this.butterfly[butterflyIndex(context, move)] +
      PAWN_HISTORY_WEIGHT * this.byPawns[inRow(context.pawnRow, pieceTo)] +
      ONE_PLY_AGO_WEIGHT * continuation[inRow(context.onePlyAgo, pieceTo)] +
      TWO_PLIES_AGO_WEIGHT * continuation[inRow(context.twoPliesAgo, pieceTo)] +
      FOUR_PLIES_AGO_WEIGHT * continuation[inRow(context.fourPliesAgo, pieceTo)];
    return sum >> 6;
  }

  noisyScore(position: Position, move: Move): number {
    return this.noisy[noisyIndex(position, move)];
  }

  updateQuiet(context: MoveContext, move: Move, pieceTo: number, bonus: number): void {
    const { continuation } = this;
    const { onePlyAgo, twoPliesAgo, fourPliesAgo } = context;
    this.updateButterfly(context, move, bonus);
    applyGravity(this.byPawns, inRow(context.pawnRow, pieceTo), bonus);
    if (onePlyAgo !== NO_PIECE_TO) applyGravity(continuation, inRow(onePlyAgo, pieceTo), bonus);
    if (twoPliesAgo !== NO_PIECE_TO) applyGravity(continuation, inRow(twoPliesAgo, pieceTo), bonus);
    // A move this long ago says less about the present one.
    if (fourPliesAgo !== NO_PIECE_TO) applyGravity(continuation, inRow(fourPliesAgo, pieceTo), bonus >> 1);
  }

  updateButterfly(context: MoveContext, move: Move, bonus: number): void {
    applyGravity(this.butterfly, butterflyIndex(context, move), bonus);
  }

  updateNoisy(position: Position, move: Move, bonus: number): void {
    applyGravity(this.noisy, noisyIndex(position, move), bonus);
  }
}

/** Each change also pulls the score towards zero ("gravity"), which bounds it and lets old results fade. */
export function applyGravity(scores: Int16Array, index: number, bonus: number): void {
  scores[index] += bonus - (Math.imul(scores[index], Math.abs(bonus)) >> HISTORY_BITS);
}

function inRow(row: number, pieceTo: number): number {
  return Math.imul(row, PIECE_TO_COUNT) | pieceTo;
}

function butterflyIndex({ side, threats }: MoveContext, move: Move): number {
  return (side << 14) | (threats.on(moveFrom(move)) << 13) | (threats.on(moveTo(move)) << 12) | (move & 0xfff);
}

function noisyIndex(position: Position, move: Move): number {
  return (pieceToOf(position, move) << 3) | position.victimOf(move);
}
