import { type Move, moveFrom, moveTo } from '../../chess/move.ts';
import { PIECE_CODES } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import { Threats } from '../../chess/threats.ts';
import { tunable } from './tunable.ts';

/** Each table's scores stay within 2^13 of zero. */
const HISTORY_BITS = 13;
export const BONUS_PER_DEPTH = tunable(140, 50, 400, 16);
export const BONUS_OFFSET = tunable(-60, -200, 200, 20);
export const MAX_BONUS = tunable(1200, 500, 3000, 120);

const PIECE_TO_COUNT = PIECE_CODES * 64;
/** This stands for a null move, or for a move before the root. */
export const NO_PIECE_TO = 0;

/** Indexes a move by its piece and its target square. The move must not have been played yet. */
export function pieceToOf({ board }: Position, move: Move): number {
  return (board[moveFrom(move)] << 6) | moveTo(move);
}

/** A move gains this much history by a cutoff at this depth, and the moves searched before it lose as much. */
export function historyBonus(depth: number): number {
  return Math.min(MAX_BONUS, BONUS_PER_DEPTH * depth + BONUS_OFFSET);
}

/** A node's context picks the rows of the history tables in which its quiet moves are scored. */
export class MoveContext {
  /** These are the piece and target square of the last two moves. */
  theirLast = NO_PIECE_TO;
  ourLast = NO_PIECE_TO;
  readonly threats = new Threats();
  private isPrepared = false;

  /** Makes this the context of the node that a move from `parent` leads to. */
  follow(parent: MoveContext, pieceTo: number): void {
    this.theirLast = pieceTo;
    this.ourLast = parent.theirLast;
    this.isPrepared = false;
  }

  /** Finds the threats, once for each node. Most nodes end before they look at a quiet move, and never need them. */
  prepare(position: Position): void {
    if (this.isPrepared) return;
    this.isPrepared = true;
    this.threats.find(position);
  }
}

/** The history heuristic orders moves by how often they have caused cutoffs elsewhere in the tree. */
export class History {
  /** The butterfly history is indexed by side, origin and target, and by whether each of the two is attacked. */
  private readonly quiet = new Int16Array(2 * 4 * 64 * 64);
  /** The continuation history is indexed by the piece and target of an earlier move, and then of the quiet move. */
  private readonly continuation = new Int16Array(PIECE_TO_COUNT * PIECE_TO_COUNT);
  /** The capture history is indexed by piece, target and victim. */
  private readonly noisy = new Int16Array(PIECE_TO_COUNT * 8);

  clear(): void {
    this.quiet.fill(0);
    this.continuation.fill(0);
    this.noisy.fill(0);
  }

  /** The context must be prepared, here and for an update. */
  quietScore(position: Position, move: Move, { theirLast, ourLast, threats }: MoveContext): number {
    const pieceTo = pieceToOf(position, move);
    return (
      this.quiet[quietIndex(position, move, threats)] +
      this.continuation[theirLast * PIECE_TO_COUNT + pieceTo] +
      this.continuation[ourLast * PIECE_TO_COUNT + pieceTo]
    );
  }

  noisyScore(position: Position, move: Move): number {
    return this.noisy[noisyIndex(position, move)];
  }

  updateQuiet(position: Position, move: Move, { theirLast, ourLast, threats }: MoveContext, bonus: number): void {
    const pieceTo = pieceToOf(position, move);
    applyGravity(this.quiet, quietIndex(position, move, threats), bonus);
    if (theirLast !== NO_PIECE_TO) applyGravity(this.continuation, theirLast * PIECE_TO_COUNT + pieceTo, bonus);
    if (ourLast !== NO_PIECE_TO) applyGravity(this.continuation, ourLast * PIECE_TO_COUNT + pieceTo, bonus);
  }

  updateNoisy(position: Position, move: Move, bonus: number): void {
    applyGravity(this.noisy, noisyIndex(position, move), bonus);
  }
}

/** Each change also pulls the score towards zero ("gravity"), which bounds it and lets old results fade. */
export function applyGravity(scores: Int16Array, index: number, bonus: number): void {
  scores[index] += bonus - (Math.imul(scores[index], Math.abs(bonus)) >> HISTORY_BITS);
}

function quietIndex({ side }: Position, move: Move, threats: Threats): number {
  return (side << 14) | (threats.on(moveFrom(move)) << 13) | (threats.on(moveTo(move)) << 12) | (move & 0xfff);
}

function noisyIndex(position: Position, move: Move): number {
  return (pieceToOf(position, move) << 3) | position.victimOf(move);
}
