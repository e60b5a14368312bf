/** These flags choose where engines run, for the commands that submit jobs. */
import type { LaunchSettings } from '../jobs/engine-handle.ts';
import { type Executor, localExecutor } from '../jobs/executor.ts';
import { decimalFlag, defaultConcurrency, integerFlag, stockfishFlag, textFlag } from './flags.ts';

/** This many jobs in flight keep a few machines busy. */
export const QUEUED_JOBS = 64;

export const launchFlags = {
  stockfish: stockfishFlag,
  'hang-timeout': {
    ...decimalFlag('hang-timeout', 'Seconds to wait for a reply that no clock bounds', 0.1, 1e6),
    default: 60,
  },
};

export const executorFlags = {
  concurrency: {
    ...integerFlag('concurrency', 'How many to run at once', 1, 1024),
    defaultDescription: `one a core, or ${QUEUED_JOBS} with --queue`,
  },
  queue: textFlag('Hand the work to `rookery worker` processes through this Redis, as redis://host:6379'),
  ...launchFlags,
};

interface LaunchArgs {
  stockfish?: string;
  syzygy?: string;
  hangTimeout: number;
  onProgress?: LaunchSettings['onProgress'];
}

export function launchSettingsOf({ stockfish, syzygy, hangTimeout, onProgress }: LaunchArgs): LaunchSettings {
  return { stockfish, syzygy, onProgress, hangTimeoutMs: 1000 * hangTimeout };
}

export async function withExecutor<T>(
  { queue, concurrency, threads = 1, ...args }: LaunchArgs & { queue?: string; concurrency?: number; threads?: number },
  work: (executor: Executor) => Promise<T>,
): Promise<T> {
  const executor =
    queue === undefined
      ? localExecutor(concurrency ?? defaultConcurrency(threads), launchSettingsOf(args))
      : await (await import('../jobs/queue/queue-executor.ts')).queueExecutor(
          queue,
          concurrency ?? QUEUED_JOBS,
          console.error,
        );
  try {
    return await work(executor);
  } finally {
    await executor.close();
  }
}
