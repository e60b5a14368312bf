import { availableParallelism } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import type { FromWorker } from '../thread/messages.ts';
import type { ThreadSide } from '../thread/thread.ts';
import { captureOutput } from './captured-output.ts';
import { raiseInliningBudgets } from './compiler-flags.ts';
import { nodeHost } from './host.ts';
import { NativeGate } from './native-gate.ts';
import { SharedStateView } from './shared-state.ts';
import { type NodeWorkerData, nodeThreads } from './thread.ts';

/** Sets up the thread that `nodeThreads` started, on that thread. */
export function nodeThreadSide(): ThreadSide {
  const { data, gate, entry, tunesCompiler } = workerData as NodeWorkerData;
  const post = (message: FromWorker): void => parentPort?.postMessage(message);
  const notify = (text: string): void => post({ type: 'notice', text });
  const allowOutputAgain = captureOutput(notify);
  if (tunesCompiler) raiseInliningBudgets();
  return {
    data,
    host: nodeHost(notify, new NativeGate(gate)),
    post,
    onRequest: (listener) =>
      parentPort?.on('message', (message) => {
        allowOutputAgain();
        listener(message);
      }),
    watch: (cells) => new SharedStateView(cells as BigInt64Array),
    helpers: { start: nodeThreads(entry), cores: availableParallelism() },
  };
}
