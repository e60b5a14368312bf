/** Shuffles training files of any size in bounded memory: blocks are read in random order into a pool, which is shuffled. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { mix32, type Random } from '../../core/random.ts';
import { checkHeader, HEADER_BYTES, RECORD_BYTES } from '../../data/training-format.ts';

const BLOCK_RECORDS = 256;
const POOL_RECORDS = 1 << 21;

/** Whether a game is held out for validation. It depends on the game's id alone, so no seed can leak one into training. */
export function isHeldOut(game: number, share: number): boolean {
  return mix32(game + 1) < share * 2 ** 32;
}

export function countRecords(path: string): number {
  const file = openSync(path, 'r');
  try {
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(file, header);
    return checkHeader(header, fstatSync(file).size, path);
  } finally {
    closeSync(file);
  }
}

export interface RecordPool {
  view: DataView;
  /** Where each record starts, in random order. */
  offsets: Uint32Array;
}

/** One pass over the records that `keep` accepts. Each pool overwrites the one before. */
export function* shuffledRecords(
  paths: readonly string[],
  random: Random,
  keep: (view: DataView, at: number) => boolean,
): Generator<RecordPool> {
  const blockCounts = paths.map((path) => Math.ceil(countRecords(path) / BLOCK_RECORDS));
  const blocks = blockCounts.flatMap((count, file) =>
    Array.from({ length: count }, (_, block) => block * paths.length + file),
  );
  const capacity = Math.min(POOL_RECORDS, blocks.length * BLOCK_RECORDS);
  const pool = Buffer.alloc(capacity * RECORD_BYTES);
  const view = new DataView(pool.buffer, pool.byteOffset, pool.length);
  const offsets = new Uint32Array(capacity);
  const blockBytes = BLOCK_RECORDS * RECORD_BYTES;
  const files = paths.map((path) => openSync(path, 'r'));
  try {
    let count = 0;
    let filled = 0;
    for (const block of random.shuffle(blocks)) {
      const start = HEADER_BYTES + Math.floor(block / paths.length) * blockBytes;
      const end = filled + readSync(files[block % paths.length], pool, filled, blockBytes, start);
      const countBefore = count;
      for (let at = filled; at < end; at += RECORD_BYTES) if (keep(view, at)) offsets[count++] = at;
      if (count > countBefore) filled = end;
      if (filled + blockBytes <= pool.length) continue;
      yield { view, offsets: random.shuffle(offsets.subarray(0, count)) };
      count = filled = 0;
    }
    if (count > 0) yield { view, offsets: random.shuffle(offsets.subarray(0, count)) };
  } finally {
    files.forEach(closeSync);
  }
}
