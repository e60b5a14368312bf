import { type Move, NO_MOVE } from '../chess/move.ts';
import type { Position } from '../chess/position.ts';
import { MAX_EVALUATION } from './score.ts';

/** The true score is at most the one stored. */
export const UPPER_BOUND = 1;
/** The true score is at least the one stored. */
export const LOWER_BOUND = 2;
export const EXACT = UPPER_BOUND | LOWER_BOUND;

// An entry is four 32-bit words. Threads write them without a lock, so each half of the key is stored XORed with a
// word of data: an entry that two threads have mixed then matches no position.
const KEY_LO = 0;
const KEY_HI = 1;
/** The move in the low half, and the static evaluation in the high half. */
const MOVE_AND_EVALUATION = 2;
/** From the low end: the bound (2 bits), the age (6), the depth (8) and the score (16). */
const RESULT = 3;
const ENTRY_WORDS = 4;

const DEPTH_BITS = 0xff00;
const AGES = 64;
/** A result of this search gives way only to one at most this much shallower. */
const REPLACEMENT_DEPTH_MARGIN = 3;

/** One thread's view of the transposition table: what earlier searches found out about positions. */
export class HashTable {
  private readonly words: Int32Array;
  private readonly entryCount: number;
  private age = 0;
  // Copies from the entry last found, which another thread may overwrite at any time.
  private foundMoveAndEvaluation = 0;
  private foundResult = 0;

  /** A table with an `ownerAge` is a guest's view: it follows the owner's age, and leaves clearing to the owner. */
  constructor(
    buffer: ArrayBufferLike,
    private readonly ownerAge?: () => number,
  ) {
    this.words = new Int32Array(buffer);
    this.entryCount = (this.words.length / ENTRY_WORDS) | 0;
  }

  get currentAge(): number {
    return this.age;
  }

  clear(): void {
    if (!this.ownerAge) this.words.fill(0);
    this.age = 0;
  }

  /** Entries of earlier searches stay readable, but no longer resist replacement. */
  startSearch(): void {
    this.age = this.ownerAge?.() ?? (this.age + 1) % AGES;
  }

  /** JavaScript has no prefetch. But a read that nothing waits for brings an entry into the cache all the same. */
  prefetch(keyLo: number): void {
    this.foundResult = this.words[this.slotOf(keyLo) + RESULT];
  }

  /** Whether the position has an entry. If so, the getters describe it until the next call of any other method. */
  find(position: Position): boolean {
    const { words } = this;
    const entry = this.slotOf(position.keyLo);
    this.foundMoveAndEvaluation = words[entry + MOVE_AND_EVALUATION];
    this.foundResult = words[entry + RESULT];
    return (
      (words[entry + KEY_LO] ^ this.foundMoveAndEvaluation) === position.keyLo &&
      (words[entry + KEY_HI] ^ this.foundResult) === position.keyHi
    );
  }

  get move(): Move {
    return this.foundMoveAndEvaluation & 0xffff;
  }

  get evaluation(): number {
    return this.foundMoveAndEvaluation >> 16;
  }

  get depth(): number {
    return (this.foundResult >> 8) & 0xff;
  }

  /** Whether the true score is at least the one stored. */
  get isLowerBound(): boolean {
    return (this.foundResult & LOWER_BOUND) !== 0;
  }

  /** For a node `ply` below the root. */
  score(ply: number): number {
    return shiftMate(this.foundResult >> 16, 0 - ply);
  }

  /** Whether the entry shows the score to lie on one side of a null window that ends at `beta`. */
  decides(score: number, beta: number): boolean {
    return (this.foundResult & (score >= beta ? LOWER_BOUND : UPPER_BOUND)) !== 0;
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
    const isSamePosition = this.find(position);
    const isDeeper = ageOf(this.foundResult) === this.age && this.depth > depth + REPLACEMENT_DEPTH_MARGIN;
    if (isDeeper && bound !== EXACT) return;
    const moveAndEvaluation = (move === NO_MOVE && isSamePosition ? this.move : move) | (evaluation << 16);
    const result = bound | (this.age << 2) | (depth << 8) | (shiftMate(score, ply) << 16);
    this.write(this.slotOf(position.keyLo), position, moveAndEvaluation, result);
  }

  /** Most nodes end on their evaluation alone, and are met again. Such an entry has no bound, and ousts no deeper one. */
  keepEvaluation(position: Position, evaluation: number): void {
    const entry = this.slotOf(position.keyLo);
    const present = this.words[entry + RESULT];
    if (ageOf(present) === this.age && (present & DEPTH_BITS) !== 0) return;
    this.write(entry, position, NO_MOVE | (evaluation << 16), this.age << 2);
  }

  /** Thousandths of the table that this search has written, from a sample. */
  fullness(): number {
    let used = 0;
    for (let entry = 0; entry < 1000 * ENTRY_WORDS; entry += ENTRY_WORDS) {
      if ((this.words[entry + RESULT] & EXACT) !== 0 && ageOf(this.words[entry + RESULT]) === this.age) used++;
    }
    return used;
  }

  private write(entry: number, position: Position, moveAndEvaluation: number, result: number): void {
    const { words } = this;
    words[entry + KEY_LO] = position.keyLo ^ moveAndEvaluation;
    words[entry + KEY_HI] = position.keyHi ^ result;
    words[entry + MOVE_AND_EVALUATION] = moveAndEvaluation;
    words[entry + RESULT] = result;
  }

  private slotOf(keyLo: number): number {
    return ((keyLo >>> 1) % this.entryCount) << 2;
  }
}

function ageOf(result: number): number {
  return (result >> 2) & (AGES - 1);
}

/** A search counts mates from its root, and the table from the position itself, which may recur at any ply. */
function shiftMate(score: number, plies: number): number {
  const shift = score > MAX_EVALUATION ? plies : 0;
  return score + shift - (score < -MAX_EVALUATION ? plies : 0);
}
