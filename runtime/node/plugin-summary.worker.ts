import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { loadPlugin } from '../../core/plugin/plugin.ts';
import { summarise } from '../../core/plugin/summary.ts';
import { captureOutput } from './captured-output.ts';
import { importPlugin } from './plugin-import.ts';

// The plugin's output is dropped here, and shown when the engine loads the plugin.
captureOutput(() => {});
// Without a listener, a top-level await that never settles would end the thread with an uninformative exit code.
parentPort?.on('message', () => {});
parentPort?.postMessage(await loadPlugin({ importPlugin }, workerData).then(summarise, messageOf));
