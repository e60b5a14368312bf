import { UserError } from '../core/errors.ts';
import { type Cursor, type DatasetOptions, identifyInputs, readDataset, START } from './dataset.ts';
import { DatasetWriter, type Output, type Written } from './dataset-writer.ts';

/** What every command that makes one dataset of others is given. */
export interface Transfer {
  inputs: readonly string[];
  reading: DatasetOptions;
  output: Output;
  onProgress?(positions: number): void;
}

export interface TransferSummary extends Written {
  /** Bad games and rows. */
  skipped: number;
}

/** Opens the output, lets `fill` write from the saved cursor on, and finishes. `fill` returns its last cursor. */
export async function transfer(
  { inputs, reading, output }: Transfer,
  settings: unknown,
  fill: (writer: DatasetWriter<Cursor>) => Promise<Cursor>,
): Promise<TransferSummary> {
  const writer = await DatasetWriter.open(output, [await identifyInputs(inputs), reading, settings], START);
  try {
    const { skipped } = await fill(writer);
    if (writer.positions > 0) return { ...(await writer.finish()), skipped };
    await writer.discard();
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
    for await (const step of readDataset(job.inputs, job.reading, cursor)) {
      for (const sample of step.samples) writer.add(sample);
      cursor = step.cursor;
      if (!writer.isCommitDue) continue;
      await writer.commit(cursor);
      job.onProgress?.(writer.positions);
    }
    return cursor;
  });
}
