import type { Move } from '../chess/move.ts';
import type { Color } from '../chess/pieces.ts';

const HISTORY_BITS = 14;
const BONUS_PER_DEPTH = 200;
const MAX_BONUS = 2000;

/** How well each quiet move has done, by side, origin and target. Scores stay within 2^14 of zero. */
export class History {
  private readonly scores = new Int32Array(2 * 64 * 64);

  clear(): void {
    this.scores.fill(0);
  }

  scoreOf(side: Color, move: Move): number {
    return this.scores[indexOf(side, move)];
  }

  /** Rewards the move that caused a cutoff, and penalises those that were tried before it in vain. */
  recordCutoff(side: Color, depth: number, move: Move, failed: Int32Array, failedCount: number): void {
    const bonus = Math.min(MAX_BONUS, BONUS_PER_DEPTH * depth);
    this.adjust(indexOf(side, move), bonus);
    for (let index = 0; index < failedCount; index++) this.adjust(indexOf(side, failed[index]), -bonus);
  }

  /** Each change also pulls the score towards zero ("gravity"), which bounds it and lets old news fade. */
  private adjust(index: number, bonus: number): void {
    this.scores[index] += bonus - ((this.scores[index] * Math.abs(bonus)) >> HISTORY_BITS);
  }
}

function indexOf(side: Color, move: Move): number {
  return (side << 12) | (move & 0xfff);
}
