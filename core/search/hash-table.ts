import { type Move, NO_MOVE } from '../chess/move.ts';
import type { Position } from '../chess/position.ts';
import { MAX_EVALUATION } from './score.ts';

/** The true score is at most the one stored. */
export const UPPER_BOUND = 1;
/** The true score is at least the one stored. */
export const LOWER_BOUND = 2;
export const EXACT = UPPER_BOUND | LOWER_BOUND;

export const NO_ENTRY = -1;

// An entry is four 32-bit words.
const KEY_LO = 0;
const KEY_HI = 1;
/** The move in the low half, and the static evaluation in the high half. */
const MOVE_AND_EVALUATION = 2;
/** From the low end: the bound (2 bits), the age (6), the depth (8) and the score (16). */
const RESULT = 3;
const ENTRY_WORDS = 4;

const AGES = 64;
/** A result of this search gives way only to one at most this much shallower. */
const REPLACEMENT_DEPTH_MARGIN = 3;

/** The transposition table: what earlier searches found out about positions. */
export class HashTable {
  private readonly words: Int32Array;
  private readonly entryCount: number;
  private age = 0;

  constructor(buffer: ArrayBufferLike) {
    this.words = new Int32Array(buffer);
    this.entryCount = (this.words.length / ENTRY_WORDS) | 0;
  }

  clear(): void {
    this.words.fill(0);
    this.age = 0;
  }

  /** Entries of earlier searches stay readable, but no longer resist replacement. */
  startSearch(): void {
    this.age = (this.age + 1) % AGES;
  }

  /** The position's entry, or `NO_ENTRY`. It is valid until the next `store`. */
  find(position: Position): number {
    const entry = this.slotOf(position);
    return this.holds(entry, position) ? entry : NO_ENTRY;
  }

  move(entry: number): Move {
    return this.words[entry + MOVE_AND_EVALUATION] & 0xffff;
  }

  evaluation(entry: number): number {
    return this.words[entry + MOVE_AND_EVALUATION] >> 16;
  }

  depth(entry: number): number {
    return (this.words[entry + RESULT] >> 8) & 0xff;
  }

  /** For a node `ply` below the root. */
  score(entry: number, ply: number): number {
    return shiftMate(this.words[entry + RESULT] >> 16, 0 - ply);
  }

  /** Whether the entry shows the score to lie on one side of a null window that ends at `beta`. */
  decides(entry: number, score: number, beta: number): boolean {
    return (this.words[entry + RESULT] & (score >= beta ? LOWER_BOUND : UPPER_BOUND)) !== 0;
  }

  store(
    position: Position,
    move: Move,
    evaluation: number,
    score: number,
    bound: number,
    depth: number,
    ply: number,
  ): void {
    const { words } = this;
    const entry = this.slotOf(position);
    const isDeeper = this.ageOf(entry) === this.age && this.depth(entry) > depth + REPLACEMENT_DEPTH_MARGIN;
    if (isDeeper && bound !== EXACT) return;
    const keptMove = move === NO_MOVE && this.holds(entry, position) ? this.move(entry) : move;
    words[entry + KEY_LO] = position.keyLo;
    words[entry + KEY_HI] = position.keyHi;
    words[entry + MOVE_AND_EVALUATION] = keptMove | (evaluation << 16);
    words[entry + RESULT] = bound | (this.age << 2) | (depth << 8) | (shiftMate(score, ply) << 16);
  }

  /** Thousandths of the table that this search has written, from a sample. */
  fullness(): number {
    let used = 0;
    for (let entry = 0; entry < 1000 * ENTRY_WORDS; entry += ENTRY_WORDS) {
      if ((this.words[entry + RESULT] & EXACT) !== 0 && this.ageOf(entry) === this.age) used++;
    }
    return used;
  }

  private slotOf(position: Position): number {
    return ((position.keyLo >>> 1) % this.entryCount) << 2;
  }

  private holds(entry: number, position: Position): boolean {
    return this.words[entry + KEY_LO] === position.keyLo && this.words[entry + KEY_HI] === position.keyHi;
  }

  private ageOf(entry: number): number {
    return (this.words[entry + RESULT] >> 2) & (AGES - 1);
  }
}

/** A search counts mates from its root, and the table from the position itself, which may recur at any ply. */
function shiftMate(score: number, plies: number): number {
  const shift = score > MAX_EVALUATION ? plies : 0;
  return score + shift - (score < -MAX_EVALUATION ? plies : 0);
}
