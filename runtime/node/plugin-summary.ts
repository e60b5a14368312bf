/**
 * This module inspects a plugin on a separate thread, where the plugin cannot print to, hang or exit the main thread.
 */
import { Worker } from 'node:worker_threads';
import { UserError } from '../../core/errors.ts';
import { cannotLoad, IMPORT_TIMED_OUT, IMPORT_TIMEOUT_MS } from '../../core/plugin/plugin.ts';
import type { PluginSummary } from '../../core/plugin/summary.ts';
import { assetPath } from '../os/paths.ts';
import { workerExecArgv } from './thread.ts';

/** Throws a `UserError` that names the file and the cause. */
export async function summarisePlugin(path: string): Promise<PluginSummary> {
  const worker = new Worker(assetPath('dist/plugin-summary.worker.js'), {
    workerData: path,
    execArgv: workerExecArgv(),
    stdout: true,
    stderr: true,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      worker.on('message', (answer: PluginSummary | string) =>
        typeof answer === 'string' ? reject(new UserError(answer)) : resolve(answer),
      );
      worker.on('error', (error) => reject(cannotLoad(path, error)));
      worker.on('exit', (code) => reject(cannotLoad(path, `it exited with code ${code}`)));
      timer = setTimeout(() => reject(cannotLoad(path, IMPORT_TIMED_OUT)), IMPORT_TIMEOUT_MS);
    });
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}
