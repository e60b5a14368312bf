/** Draws records from several sources in set proportions. */
import { UserError } from '../../core/errors.ts';
import type { Random } from '../../core/random.ts';
import { RECORD_BYTES } from '../../data/formats/rkd.ts';
import type { RecordPool } from './shuffled-records.ts';

export interface BlendSource {
  weight: number;
  /** Makes one pass over the source, which must yield at least one record. */
  pass(epoch: number): AsyncIterable<RecordPool>;
}

export function checkWeights(weights: readonly number[] | undefined, files: readonly string[]): void {
  if (weights && weights.length !== files.length) {
    throw new UserError(`--weights needs one number for each file, and there are ${files.length}`);
  }
}

/** The reading position in one source: `pool.offsets[next]` is the source's next record. */
interface SourceCursor {
  weight: number;
  pools: AsyncIterator<RecordPool>;
  pool: RecordPool;
  next: number;
}

const PREFETCHED_RECORDS = 64;
const prefetched = new Uint8Array(PREFETCHED_RECORDS);

/** A shuffled pool misses the CPU's cache at every record. Reads that nothing waits for let those misses overlap. */
function prefetch({ pool: { view, offsets }, next }: SourceCursor): void {
  for (let ahead = 0; ahead < PREFETCHED_RECORDS && next + ahead < offsets.length; ahead++) {
    const at = offsets[next + ahead];
    prefetched[ahead] = view.getUint8(at) ^ view.getUint8(at + RECORD_BYTES - 1);
  }
}

/**
 * Passes records to `take`, and yields each time that it returns true. A source that runs out starts over, so that the
 * proportions hold. The blend ends once every source has made `epochs` passes.
 */
export async function* blend(
  sources: readonly BlendSource[],
  epochs: number,
  random: Random,
  take: (pool: RecordPool, at: number) => boolean,
): AsyncGenerator<void> {
  let unfinished = sources.length;
  async function* poolsOf({ pass }: BlendSource): AsyncGenerator<RecordPool> {
    for (let epoch = 0; ; epoch++) {
      if (epoch === epochs && --unfinished === 0) return;
      yield* pass(epoch);
    }
  }
  const empty = { view: new DataView(new ArrayBuffer(0)), recordBytes: 0, offsets: new Uint32Array(0) };
  const cursors: SourceCursor[] = sources.map((source) => ({
    weight: source.weight,
    pools: poolsOf(source),
    pool: empty,
    next: 0,
  }));
  const totalWeight = sources.reduce((sum, { weight }) => sum + weight, 0);
  try {
    for (;;) {
      let cursor = cursors[0];
      if (cursors.length > 1) {
        let left = random.fraction() * totalWeight;
        for (cursor of cursors) {
          left -= cursor.weight;
          if (left < 0) break;
        }
      }
      if (cursor.next === cursor.pool.offsets.length) {
        const step = await cursor.pools.next();
        if (step.done) return;
        cursor.pool = step.value;
        cursor.next = 0;
      }
      if (cursor.next % PREFETCHED_RECORDS === 0) prefetch(cursor);
      if (take(cursor.pool, cursor.pool.offsets[cursor.next++])) yield;
    }
  } finally {
    await Promise.all(cursors.map(({ pools }) => pools.return?.()));
  }
}
