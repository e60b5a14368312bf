/** Draws records from files that can only be read in order, such as PGN, and shuffles them a pool at a time. */
import { type Move, NO_MOVE } from '../../core/chess/move.ts';
import type { Random } from '../../core/random.ts';
import type { DatasetOptions } from '../../data/dataset/reader.ts';
import type { Sample, Timing } from '../../data/dataset/sample.ts';
import { POLICY_SLOT_BYTES, RECORD_BYTES, writePolicy, writeRecord } from '../../data/formats/rkd.ts';
import { mixSources } from './mix.ts';
import type { PoolSettings, RecordPool } from './shuffled-records.ts';

export interface RecordLayout {
  policyMoves: number;
  /** The records of this many earlier plies stand before each record, even if the filters left those plies out. */
  historyPlies: number;
}

/** Makes one pass over the files. Each pool overwrites the previous one. */
export async function* sampledRecords(
  paths: readonly string[],
  random: Random,
  { capacity, keep }: PoolSettings,
  reading: DatasetOptions,
  { policyMoves, historyPlies }: RecordLayout,
): AsyncGenerator<RecordPool> {
  const recordBytes = RECORD_BYTES + policyMoves * POLICY_SLOT_BYTES;
  const view = new DataView(new ArrayBuffer((capacity + historyPlies) * recordBytes));
  const offsets = new Uint32Array(capacity);
  const timings = new Map<number, Timing>();
  let [count, filled] = [0, 0];
  let last = { game: -1, ply: 0 };

  function writeHistory({ position, game }: Sample): void {
    const missing = game === last.game ? position.ply - last.ply - 1 : position.ply;
    const moves: Move[] = [];
    while (moves.length < Math.min(missing, historyPlies) && position.pastMove(1) !== NO_MOVE) {
      moves.unshift(position.pastMove(1));
      position.undo();
    }
    for (const move of moves) {
      writeRecord(view, filled++ * recordBytes, position, { move, game });
      position.play(move);
    }
  }

  for await (const { samples, source } of mixSources(paths, reading)) {
    for (const sample of samples) {
      source.taken++;
      const filledBefore = filled;
      writeHistory(sample);
      const at = filled++ * recordBytes;
      writeRecord(view, at, sample.position, sample);
      writePolicy(view, at, policyMoves, sample.policy);
      if (!keep(view, at, recordBytes)) {
        filled = filledBefore;
        continue;
      }
      offsets[count++] = at;
      last = { game: sample.game, ply: sample.position.ply };
      if (sample.timing) timings.set(at, sample.timing);
      if (filled < capacity) continue;
      yield { view, recordBytes, timings, offsets: random.shuffle(offsets.subarray(0, count)) };
      count = filled = 0;
      last.game = -1;
      timings.clear();
    }
  }
  if (count > 0) yield { view, recordBytes, timings, offsets: random.shuffle(offsets.subarray(0, count)) };
}
