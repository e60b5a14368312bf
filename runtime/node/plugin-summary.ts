/**
 * This module inspects a plugin on a separate thread, where the plugin cannot print to, hang or exit the main thread.
 */
import { Worker } from 'node:worker_threads';
import { UserError } from '../../core/errors.ts';
import type { Option } from '../../core/options.ts';
import { cannotLoad } from '../../core/plugin/plugin.ts';
import { assetPath } from '../os/paths.ts';
import { IMPORT_TIMED_OUT, IMPORT_TIMEOUT_MS } from './plugin-import.ts';

export interface PluginSummary {
  kind: 'evaluator' | 'encoder' | 'engine';
  name: string;
  description?: string;
  searches: boolean;
  options: Option[];
}

/** Throws a `UserError` that names the file and the cause. */
export async function summarisePlugin(path: string): Promise<PluginSummary> {
  const worker = new Worker(assetPath('dist/plugin-summary.worker.js'), {
    workerData: path,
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
