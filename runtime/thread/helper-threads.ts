/** This module starts helper threads from inside an engine's thread. The helpers end with that thread. */
import type { Helper } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import type { WorkerData } from './messages.ts';
import { SearchState } from './search-state.ts';
import type { ThreadSide } from './thread.ts';
import { WorkerHandle } from './worker-handle.ts';

/** Each thread has a heap of its own, so a mistyped count could use up the machine's memory. */
const MAX_THREADS_PER_CORE = 2;

export async function startHelpers(
  { start, cores }: NonNullable<ThreadSide['helpers']>,
  { engine, origin, options }: WorkerData,
  wanted: number,
  shared: unknown,
  notify: (text: string) => void,
): Promise<Helper[]> {
  const count = Math.min(wanted, MAX_THREADS_PER_CORE * cores - 1);
  if (count < wanted) notify(`using ${count + 1} threads, since this machine has ${cores} cores`);
  const workers = Array.from(
    { length: count },
    (_, index) => new WorkerHandle(start, { engine, origin, options, helping: { index, shared } }, () => {}),
  );
  await Promise.all(workers.map(({ loaded }) => loaded));
  return workers.map((worker) => helperOn(worker, notify));
}

/** A helper that fails costs only its share of the search. */
function helperOn(worker: WorkerHandle, notify: (text: string) => void): Helper {
  let hasFailed = false;
  const settle = (work: Promise<unknown>): Promise<void> =>
    work.then(
      () => {},
      (error) => {
        if (!hasFailed) notify(`a helper thread failed: ${messageOf(error)}`);
        hasFailed = true;
      },
    );
  return {
    think(request) {
      const state = new SearchState();
      const done = settle(worker.think(request, Infinity, state, () => {}));
      return () => {
        state.stop();
        return done;
      };
    },
    newGame: () => void settle(worker.newGame()),
  };
}
