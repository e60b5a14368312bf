/** A damaged run length can keep hyparquet counting for ever, so it decodes in a thread, against a generous deadline. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { assetPath } from '../../runtime/os/paths.ts';
import type { GroupDecoder, ParquetJob, RowRange } from './parquet-groups.ts';

const GROUP_TIMEOUT_MS = 10_000;
const ROWS_PER_EXTRA_MS = 10;

async function decodeGroup(decoder: Worker, range: RowRange): Promise<Record<string, unknown>[]> {
  const signal = AbortSignal.timeout(GROUP_TIMEOUT_MS + Math.ceil((range.rowEnd - range.rowStart) / ROWS_PER_EXTRA_MS));
  decoder.postMessage(range);
  const [objects] = await once(decoder, 'message', { signal }).catch((error) => {
    throw signal.aborted ? new Error(`the group from row ${range.rowStart + 1} on is damaged, and never ends`) : error;
  });
  return objects;
}

export async function openDecoder(workerData: ParquetJob): Promise<GroupDecoder> {
  const worker = new Worker(assetPath('dist/parquet.worker.js'), { workerData });
  // The worker may emit further errors after its first has been thrown.
  worker.on('error', () => {});
  return { decode: (range) => decodeGroup(worker, range), close: () => worker.terminate() };
}
