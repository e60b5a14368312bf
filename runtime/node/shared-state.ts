/** Shares a search's state with another thread of this process, through shared memory. */
import type { SearchState } from '../thread/search-state.ts';
import type { SharedState, WatchedState } from '../thread/thread.ts';

const STOPPED = 0;
/** This cell holds nanoseconds on the process's monotonic clock, or 0 before the search's clock starts. */
const CLOCK_STARTED_AT = 1;
/** This cell is set whenever the engine reads the clock or reports a line. */
const HEARTBEAT = 2;

export function shareState(state: SearchState): SharedState {
  const cells = new BigInt64Array(new SharedArrayBuffer(24));
  state.onChange = () => {
    const { isStopped, elapsedMs } = state;
    Atomics.store(cells, STOPPED, BigInt(isStopped));
    if (elapsedMs === undefined) return;
    Atomics.store(cells, CLOCK_STARTED_AT, process.hrtime.bigint() - BigInt(Math.round(1e6 * elapsedMs)));
  };
  state.onChange();
  return { handle: cells, takeHeartbeat: () => Atomics.exchange(cells, HEARTBEAT, 0n) !== 0n };
}

export class SharedStateView implements WatchedState {
  constructor(private readonly cells: BigInt64Array) {}

  get isStopped(): boolean {
    return Atomics.load(this.cells, STOPPED) !== 0n;
  }

  get elapsedMs(): number | undefined {
    const startedAt = Atomics.load(this.cells, CLOCK_STARTED_AT);
    return startedAt === 0n ? undefined : Number(process.hrtime.bigint() - startedAt) / 1e6;
  }

  heartbeat(): void {
    Atomics.store(this.cells, HEARTBEAT, 1n);
  }
}
