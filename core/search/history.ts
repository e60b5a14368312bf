import { type Move, moveFrom, moveTo } from '../chess/move.ts';
import { PIECE_CODES } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';

/** Each table's scores stay within 2^13 of zero, so that a sum of three fits 16 bits. */
const HISTORY_BITS = 13;
const BONUS_PER_DEPTH = 140;
const BONUS_OFFSET = -60;
const MAX_BONUS = 1200;

const ARRIVALS = PIECE_CODES * 64;
/** In place of the arrival of a pass, or of a move before the root. */
export const NO_ARRIVAL = 0;

/** A move that is about to be played, as its piece and its target. */
export function arrivalOf({ board }: Position, move: Move): number {
  return (board[moveFrom(move)] << 6) | moveTo(move);
}

/** What a move earns by a cutoff at this depth. Those that were tried before it in vain lose as much. */
export function historyBonus(depth: number): number {
  return Math.min(MAX_BONUS, BONUS_PER_DEPTH * depth + BONUS_OFFSET);
}

/** How well each move has done elsewhere in the tree. */
export class History {
  /** By side, origin and target. */
  private readonly quiet = new Int16Array(2 * 64 * 64);
  /** By an earlier arrival, of either side, and then a quiet move's own. */
  private readonly continuation = new Int16Array(ARRIVALS * ARRIVALS);
  /** By arrival and victim. */
  private readonly noisy = new Int16Array(ARRIVALS * 8);

  clear(): void {
    this.quiet.fill(0);
    this.continuation.fill(0);
    this.noisy.fill(0);
  }

  /** `theirLast` and `ourLast` are the arrivals of the two moves that led to the position. */
  quietScore(position: Position, move: Move, theirLast: number, ourLast: number): number {
    const arrival = arrivalOf(position, move);
    return (
      this.quiet[quietIndex(position, move)] +
      this.continuation[theirLast * ARRIVALS + arrival] +
      this.continuation[ourLast * ARRIVALS + arrival]
    );
  }

  noisyScore(position: Position, move: Move): number {
    return this.noisy[noisyIndex(position, move)];
  }

  rewardQuiet(position: Position, move: Move, theirLast: number, ourLast: number, bonus: number): void {
    const arrival = arrivalOf(position, move);
    adjust(this.quiet, quietIndex(position, move), bonus);
    if (theirLast !== NO_ARRIVAL) adjust(this.continuation, theirLast * ARRIVALS + arrival, bonus);
    if (ourLast !== NO_ARRIVAL) adjust(this.continuation, ourLast * ARRIVALS + arrival, bonus);
  }

  rewardNoisy(position: Position, move: Move, bonus: number): void {
    adjust(this.noisy, noisyIndex(position, move), bonus);
  }
}

/** Each change also pulls the score towards zero ("gravity"), which bounds it and lets old news fade. */
export function adjust(scores: Int16Array, index: number, bonus: number): void {
  scores[index] += bonus - (Math.imul(scores[index], Math.abs(bonus)) >> HISTORY_BITS);
}

function quietIndex({ side }: Position, move: Move): number {
  return (side << 12) | (move & 0xfff);
}

function noisyIndex(position: Position, move: Move): number {
  return (arrivalOf(position, move) << 3) | position.victimOf(move);
}
