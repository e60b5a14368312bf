import { type Move, NO_MOVE } from '../../chess/move.ts';
import { MAX_EVALUATION } from '../score.ts';

/** The table knows a position only by the two halves of its Zobrist key. */
export interface Keyed {
  keyLo: number;
  keyHi: number;
}

/** The true score is at most the one stored. */
export const UPPER_BOUND = 1;
/** The true score is at least the one stored. */
export const LOWER_BOUND = 2;
export const EXACT = UPPER_BOUND | LOWER_BOUND;
/** This flag is stored beside the bound, for a position that has been on a principal variation. */
export const WAS_PV = 4;

// An entry is four 32-bit words. Threads write them without a lock, so each half of the key is stored XORed with a
// word of data: an entry that two threads have mixed then matches no position.
const KEY_LO = 0;
const KEY_HI = 1;
/** This word has the move in its low half, and the static evaluation in its high half. */
const MOVE_AND_EVALUATION = 2;
/** From its low end, this word has the bound (2 bits), `WAS_PV`, the age (5), the depth (8) and the score (16). */
const RESULT = 3;
const ENTRY_WORDS = 4;
/** A position may use either entry of its bucket, so a deep result and a recent one can share the place. */
const BUCKET_WORDS = 2 * ENTRY_WORDS;

const AGES = 32;
/** In choosing which entry to give up, each search since it was written counts as this many plies less depth. */
const DEPTH_PER_AGE = 4;
/** A position's entry from the current search is replaced only by a result that is at most this much shallower. */
const REPLACEMENT_DEPTH_MARGIN = 3;

/** Each thread has its own view of the transposition table (TT), over memory that all threads share. */
export class TranspositionTable {
  private readonly words: Int32Array;
  /** Multiplying 31 bits of a key by this spreads them over any number of buckets, without a division. */
  private readonly bucketsPerKey: number;
  private age = 0;
  // The entry last probed is copied, since another thread may overwrite it at any time.
  private foundMoveAndEvaluation = 0;
  private foundResult = 0;

  /** A table with an `ownerAge` is a helper thread's view, which leaves ageing and clearing to the main thread. */
  constructor(
    buffer: ArrayBufferLike,
    private readonly ownerAge?: () => number,
  ) {
    this.words = new Int32Array(buffer);
    this.bucketsPerKey = Math.floor(this.words.length / BUCKET_WORDS) / 2 ** 31;
  }

  get currentAge(): number {
    return this.age;
  }

  clear(): void {
    if (!this.ownerAge) this.words.fill(0);
    this.age = 0;
  }

  /** Entries of earlier searches stay readable, but resist replacement less and less. */
  startSearch(): void {
    this.age = this.ownerAge?.() ?? (this.age + 1) % AGES;
  }

  /** JavaScript has no prefetch. But a read that nothing waits for brings a bucket into the cache all the same. */
  prefetch(keyLo: number): void {
    this.foundResult = this.words[this.bucketOf(keyLo) + RESULT];
  }

  /** Returns true on a hit. The getters then describe the entry until the next call of any other method. */
  probe(position: Keyed): boolean {
    const bucket = this.bucketOf(position.keyLo);
    return this.read(bucket, position) || this.read(bucket + ENTRY_WORDS, position);
  }

  get move(): Move {
    return this.foundMoveAndEvaluation & 0xffff;
  }

  get evaluation(): number {
    return this.foundMoveAndEvaluation >> 16;
  }

  get depth(): number {
    return depthOf(this.foundResult);
  }

  get isLowerBound(): boolean {
    return (this.foundResult & LOWER_BOUND) !== 0;
  }

  get wasPv(): boolean {
    return (this.foundResult & WAS_PV) !== 0;
  }

  /** Gives the stored score, with a mate counted from a root that lies `ply` plies above this node. */
  score(ply: number): number {
    return shiftMate(this.foundResult >> 16, 0 - ply);
  }

  /** The entry's bound allows a cutoff if it puts the true score on one side of the null window that ends at `beta`. */
  allowsCutoff(score: number, beta: number): boolean {
    return (this.foundResult & (score >= beta ? LOWER_BOUND : UPPER_BOUND)) !== 0;
  }

  /** `flags` is the bound, with `WAS_PV` if that applies. */
  store(
    position: Keyed,
    move: Move,
    evaluation: number,
    score: number,
    flags: number,
    depth: number,
    ply: number,
  ): void {
    let entry = this.bucketOf(position.keyLo);
    let keptMove = move;
    let isKnown = this.read(entry, position);
    if (!isKnown) {
      isKnown = this.read(entry + ENTRY_WORDS, position);
      entry = isKnown ? entry + ENTRY_WORDS : this.leastUsefulIn(entry);
    }
    if (isKnown) {
      const isDeeper = ageOf(this.foundResult) === this.age && this.depth > depth + REPLACEMENT_DEPTH_MARGIN;
      if (isDeeper && (flags & EXACT) !== EXACT) return;
      if (move === NO_MOVE) keptMove = this.move;
    }
    const result = flags | (this.age << 3) | (depth << 8) | (shiftMate(score, ply) << 16);
    this.write(entry, position, keptMove | (evaluation << 16), result);
  }

  /** Caches the static evaluation of a position that has no entry, since most nodes end on it. It has no bound. */
  storeEvaluation(position: Keyed, evaluation: number): void {
    this.write(
      this.leastUsefulIn(this.bucketOf(position.keyLo)),
      position,
      NO_MOVE | (evaluation << 16),
      this.age << 3,
    );
  }

  /** Samples how many thousandths of the table the current search has written. */
  hashfull(): number {
    let used = 0;
    for (let entry = 0; entry < 1000 * ENTRY_WORDS; entry += ENTRY_WORDS) {
      if ((this.words[entry + RESULT] & EXACT) !== 0 && ageOf(this.words[entry + RESULT]) === this.age) used++;
    }
    return used;
  }

  private read(entry: number, position: Keyed): boolean {
    const { words } = this;
    this.foundMoveAndEvaluation = words[entry + MOVE_AND_EVALUATION];
    this.foundResult = words[entry + RESULT];
    return (
      (words[entry + KEY_LO] ^ this.foundMoveAndEvaluation) === position.keyLo &&
      (words[entry + KEY_HI] ^ this.foundResult) === position.keyHi
    );
  }

  private write(entry: number, position: Keyed, moveAndEvaluation: number, result: number): void {
    const { words } = this;
    words[entry + KEY_LO] = position.keyLo ^ moveAndEvaluation;
    words[entry + KEY_HI] = position.keyHi ^ result;
    words[entry + MOVE_AND_EVALUATION] = moveAndEvaluation;
    words[entry + RESULT] = result;
  }

  private leastUsefulIn(bucket: number): number {
    const secondsLead = this.worthOf(bucket + ENTRY_WORDS) - this.worthOf(bucket);
    // The sign picks the entry without a branch, which would often be mispredicted.
    return bucket + ((secondsLead >> 31) & ENTRY_WORDS);
  }

  /** An empty entry is worth least, and an evaluation alone is worth less than a result of the same age. */
  private worthOf(entry: number): number {
    const result = this.words[entry + RESULT];
    if (result === 0) return -DEPTH_PER_AGE * AGES;
    const searchesAgo = (this.age - ageOf(result)) & (AGES - 1);
    return depthOf(result) + ((result | (result >> 1)) & 1) - DEPTH_PER_AGE * searchesAgo;
  }

  private bucketOf(keyLo: number): number {
    return ((keyLo >>> 1) * this.bucketsPerKey) << 3;
  }
}

function ageOf(result: number): number {
  return (result >> 3) & (AGES - 1);
}

function depthOf(result: number): number {
  return (result >> 8) & 0xff;
}

/** A search counts mates from its root, and the table from the position itself, which may recur at any ply. */
function shiftMate(score: number, plies: number): number {
  const shift = score > MAX_EVALUATION ? plies : 0;
  return score + shift - (score < -MAX_EVALUATION ? plies : 0);
}
