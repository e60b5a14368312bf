import { UserError } from '../../core/errors.ts';
import type { Fingerprints } from '../../runtime/os/fingerprint.ts';
import { findPlayer } from './find-player.ts';
import { type Cursor, type DatasetOptions, readDataset, START } from './reader.ts';
import { identifyRun } from './run-identity.ts';
import { DatasetWriter, labelsOf, type Output, type Written } from './writer.ts';

/** The settings of any command that reads datasets and writes a new one. */
export interface Transfer {
  inputs: readonly string[];
  reading: DatasetOptions;
  output: Output;
  onProgress?(positions: number): void;
}

export interface TransferSummary extends Written {
  /** The number of bad games and rows that were skipped. */
  skipped: number;
}

/** Opens the output, lets `fill` write from the saved cursor on, and finishes. `fill` returns its last cursor. */
export async function transfer(
  { inputs, reading, output }: Transfer,
  settings: unknown,
  fill: (writer: DatasetWriter<Cursor>) => Promise<Cursor>,
  engines?: Fingerprints,
): Promise<TransferSummary> {
  const writer = await DatasetWriter.open(output, await identifyRun(inputs, [reading, settings], engines), START);
  try {
    const { skipped } = await fill(writer);
    if (writer.positions > 0) return { ...(await writer.finish()), skipped };
    await writer.discard();
    if (reading.player !== undefined) await findPlayer(inputs, reading.player);
    throw new UserError(
      `no position is left of ${inputs.join(', ')}: the games have no moves, or the filters pass none`,
    );
  } finally {
    await writer.close();
  }
}

export function convert(job: Transfer): Promise<TransferSummary> {
  return transfer(job, 'convert', async (writer) => {
    let cursor = writer.state;
    const reading = { labels: labelsOf(job.output), ...job.reading };
    for await (const step of readDataset(job.inputs, reading, cursor)) {
      for (const sample of step.samples) writer.add(sample);
      cursor = step.cursor;
      if (!writer.isCommitDue) continue;
      await writer.commit(cursor);
      job.onProgress?.(writer.positions);
    }
    return cursor;
  });
}
