import { parentPort, workerData } from 'node:worker_threads';
import { openDecoder } from './parquet-groups.ts';

const decoder = await openDecoder(workerData);

// A failure ends this thread, and reaches the reader as its `error` event.
parentPort?.on('message', async (range) => parentPort?.postMessage(await decoder.decode(range)));
