/**
 * Writes the pools of one pass to a file, so that a game's records are spread over a whole pool. A trainer reads that
 * file's blocks in random order again, which scatters them over its whole epoch. Neither needs more memory than a pool.
 */
import { UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { formatOf } from '../../data/formats/registry.ts';
import { makeHeader, POLICY_SLOT_BYTES, RECORD_BYTES } from '../../data/formats/rkd.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { PartialFile } from '../../runtime/os/partial-file.ts';
import { type RecordPool, shuffledRecords } from './shuffled-records.ts';

const POOL_RECORDS = 1 << 21;

export interface ShuffleJob {
  inputs: readonly string[];
  output: string;
  seed: number;
  force: boolean;
  onProgress(positions: number): void;
}

export async function checkAreRkd(inputs: readonly string[], output: string): Promise<void> {
  for (const path of inputs) {
    if ((await formatOf(path)) !== 'rkd')
      throw new UserError(`${path} is not an .rkd file: \`data convert\` makes one`);
  }
  if (!/\.rkd$/i.test(output)) throw new UserError(`the output's name must end in .rkd, and ${output} does not`);
}

/** Returns the number of positions written. */
export async function shuffleFiles(job: ShuffleJob, capacity = POOL_RECORDS): Promise<number> {
  const { inputs, seed } = job;
  const fingerprints = { 'the input': await fingerprintFiles(inputs) };
  const output = await PartialFile.open(job.output, ['shuffle', seed], { positions: 0 }, job.force, fingerprints);
  try {
    let positions = 0;
    for (const pool of shuffledRecords(
      inputs,
      new Random(seed),
      { capacity, keep: () => true },
      { index: 0, count: 1 },
    )) {
      if (output.bytes === 0)
        await output.append(makeHeader((pool.recordBytes - RECORD_BYTES) / POLICY_SLOT_BYTES), output.state);
      positions += pool.offsets.length;
      // A rerun draws the same pools, and passes over those that are written.
      if (positions > output.state.positions) await output.append(inOrder(pool), { positions });
      job.onProgress(positions);
    }
    if (positions === 0) throw new UserError(`${inputs.join(', ')} has no position`);
    await output.finish();
    return positions;
  } finally {
    await output.close();
  }
}

/** Every size of record is a whole number of 32-bit words. */
function inOrder({ view, recordBytes, offsets }: RecordPool): Uint8Array {
  const [from, words] = [new Int32Array(view.buffer), recordBytes / 4];
  const to = new Int32Array(offsets.length * words);
  for (let record = 0; record < offsets.length; record++) {
    for (let word = 0; word < words; word++) to[record * words + word] = from[offsets[record] / 4 + word];
  }
  return new Uint8Array(to.buffer);
}
