/**
 * Shuffles `.rkd` files of any size in bounded memory: blocks are read in random order into a pool, which is then
 * shuffled.
 */
import { mix32, type Random } from '../../core/random.ts';
import type { Timing } from '../../data/dataset/sample.ts';
import { RECORD_BYTES } from '../../data/formats/rkd.ts';
import { RkdFile } from '../../data/formats/rkd-file.ts';

/**
 * Neighbouring records come from one game. With many of them in a pool, a network learns that game by heart and then
 * forgets it again, so the blocks are small.
 */
export const BLOCK_RECORDS = 16;

/**
 * Whether a game is held out for validation. Only the game's id decides, so no seed can leak a held-out game into
 * training.
 */
export function isHeldOut(game: number, share: number): boolean {
  return mix32(game + 1) < share * 2 ** 32;
}

export function countRecords(path: string): number {
  const file = new RkdFile(path);
  file.close();
  return file.records;
}

export interface RecordPool {
  view: DataView;
  recordBytes: number;
  /** Where each record starts, in random order. */
  offsets: Uint32Array;
  /** A record has no room for its timing, so a pool that was read from PGN keeps that here, by the record's offset. */
  timings?: Map<number, Timing>;
}

export interface PoolSettings {
  /** The pool's size in records, which must be at least `BLOCK_RECORDS`. */
  capacity: number;
  keep(view: DataView, at: number, recordBytes: number): boolean;
}

/** One of `count` readers that share a pass, numbered from 0. */
export interface Shard {
  index: number;
  count: number;
}

/** Makes one pass over the records that `keep` accepts. Each pool overwrites the previous one. */
export function* shuffledRecords(
  paths: readonly string[],
  random: Random,
  { capacity: mostRecords, keep }: PoolSettings,
  shard: Shard,
): Generator<RecordPool> {
  const files: RkdFile[] = [];
  try {
    for (const path of paths) files.push(new RkdFile(path));
    const blocks = listBlocks(files);
    const recordBytes = Math.max(RECORD_BYTES, ...files.map((file) => file.recordBytes));
    const offsets = new Uint32Array(Math.min(mostRecords, blocks.length * BLOCK_RECORDS));
    const pool = new Uint8Array(offsets.length * recordBytes);
    const view = new DataView(pool.buffer);
    let count = 0;
    let filled = 0;
    random.shuffle(blocks);
    for (let turn = shard.index; turn < blocks.length; turn += shard.count) {
      const block = blocks[turn];
      const file = files[block % files.length];
      const records = file.read(Math.floor(block / files.length) * BLOCK_RECORDS, BLOCK_RECORDS, pool, filled);
      if (file.recordBytes < recordBytes) widen(pool.subarray(filled), records, file.recordBytes, recordBytes);
      const end = filled + records * recordBytes;
      const countBefore = count;
      for (let at = filled; at < end; at += recordBytes) if (keep(view, at, recordBytes)) offsets[count++] = at;
      if (count > countBefore) filled = end;
      if (filled + BLOCK_RECORDS * recordBytes <= pool.length) continue;
      yield { view, recordBytes, offsets: random.shuffle(offsets.subarray(0, count)) };
      count = filled = 0;
    }
    if (count > 0) yield { view, recordBytes, offsets: random.shuffle(offsets.subarray(0, count)) };
  } finally {
    for (const file of files) file.close();
  }
}

/** A block is given as its number within its file, times the number of files, plus the file's number. */
function listBlocks(files: readonly RkdFile[]): Float64Array {
  const counts = files.map(({ records }) => Math.ceil(records / BLOCK_RECORDS));
  const blocks = new Float64Array(counts.reduce((sum, count) => sum + count, 0));
  let listed = 0;
  for (const [file, count] of counts.entries()) {
    for (let block = 0; block < count; block++) blocks[listed++] = block * files.length + file;
  }
  return blocks;
}

/** Spreads records out in place, and leaves the new slots of their distributions empty. */
function widen(bytes: Uint8Array, records: number, narrow: number, wide: number): void {
  for (let record = records - 1; record >= 0; record--) {
    bytes.copyWithin(record * wide, record * narrow, (record + 1) * narrow);
    bytes.fill(0, record * wide + narrow, (record + 1) * wide);
  }
}
