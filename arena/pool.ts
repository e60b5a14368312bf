/**
 * Lends `work` some workers that hold processes, and closes them when it ends or `signal` aborts. Closing fails whatever
 * a worker is doing, through no fault of its engine, so `work` should ask `isClosed` before it trusts a result.
 */
export async function withPool<Worker extends { close(): Promise<unknown> }, T>(
  { concurrency, signal }: { concurrency: number; signal?: AbortSignal },
  create: () => Worker,
  work: (workers: Worker[], isClosed: () => boolean) => Promise<T>,
): Promise<T> {
  const workers = Array.from({ length: concurrency }, create);
  let isClosed = signal?.aborted ?? false;
  const close = async (): Promise<void> => {
    isClosed = true;
    await Promise.all(workers.map((worker) => worker.close()));
  };
  signal?.addEventListener('abort', close);
  try {
    return await work(workers, () => isClosed);
  } finally {
    signal?.removeEventListener('abort', close);
    await close();
  }
}
