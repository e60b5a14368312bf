/** Starts an engine's thread in Node. */
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';
import { describeThrown } from '../../core/plugin/plugin.ts';
import { assetPath } from '../os/paths.ts';
import { ownsProcess } from '../os/process-owner.ts';
import { type FromWorker, LOAD_ID, type WorkerData } from '../thread/messages.ts';
import type { StartThread } from '../thread/thread.ts';
import { optimiseEagerly } from './compiler-flags.ts';
import { NativeGate } from './native-gate.ts';
import { shareState } from './shared-state.ts';

export interface NodeWorkerData {
  data: WorkerData;
  /** This buffer backs the thread's `NativeGate`. */
  gate: SharedArrayBuffer;
  /** The thread starts its helper threads from this script, which is also its own. */
  entry: string;
  /** V8's flags are for the whole process, so only its owner sets them. */
  tunesCompiler: boolean;
}

/** A thread inherits Node's flags, but cannot start from a file under the flag of `node --input-type=module --eval`. */
export function workerExecArgv(): string[] | undefined {
  return process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined;
}

/** `entry` is a script that calls `serveEngine`. */
export function nodeThreads(entry: string = assetPath('dist/engine.worker.js')): StartThread {
  return (data, { onMessage, onDeath }) => {
    const gate = new NativeGate();
    const tunesCompiler = ownsProcess();
    const endEagerness = tunesCompiler ? optimiseEagerly() : undefined;
    const workerData: NodeWorkerData = { data, gate: gate.buffer, entry, tunesCompiler };
    // The engine's output must not reach this process's stdout unchanged, where it could pass for UCI.
    const worker = new Worker(entry, { workerData, stdout: true, execArgv: workerExecArgv() });
    const releaseExit = gate.holdProcessExit();
    createInterface({ input: worker.stdout }).on('line', (text) => onMessage({ type: 'notice', text }));
    worker.on('message', (message: FromWorker) => {
      if ('id' in message && message.id === LOAD_ID) endEagerness?.();
      onMessage(message);
    });
    worker.on('error', (error) => onDeath(describeThrown(error)));
    worker.on('exit', (code) => {
      releaseExit();
      endEagerness?.();
      onDeath(`its thread exited with code ${code}`);
    });
    return {
      post: (message) => worker.postMessage(message),
      share: shareState,
      async terminate() {
        await gate.shut();
        await worker.terminate();
      },
    };
  };
}
