/** This module defines the messages and shared memory between the main thread and an engine's worker thread. */
import type { Aids, Choice, EngineHost, EngineOrigin, Report, ThinkRequest } from '../../core/engine.ts';
import type { OptionValues } from '../../core/options.ts';

export interface WorkerData {
  engine: string;
  origin?: EngineOrigin;
  options: OptionValues;
  /** A helper thread has no aids, since the main thread alone chooses the move. */
  aids?: Aids;
  /** This buffer backs the thread's `NativeGate`. */
  gate: SharedArrayBuffer;
  /** The thread starts its helper threads from this script, which is also its own. */
  entry: string;
  helping?: EngineHost['helping'];
}

export type ToWorker =
  | { type: 'think'; id: number; request: ThinkRequest; hardMs: number; signals: SharedArrayBuffer }
  | { type: 'newGame'; id: number }
  | { type: 'close'; id: typeof CLOSE_ID };

/** Each request ends in one `done` or `failed` message with its id. Loading the engine is request 0. */
export type FromWorker =
  | { type: 'done'; id: number; reports: Report[]; choice?: Choice }
  | { type: 'failed'; id: number; reports: Report[]; reason: string }
  | { type: 'progress'; id: number; reports: Report[] }
  | { type: 'notice'; text: string }
  | { type: 'plugin'; path: string; isImporting: boolean };

export const LOAD_ID = 0;
export const CLOSE_ID = -1;

const STOPPED = 0;
/** This cell holds nanoseconds on the process's monotonic clock, or 0 before the search's clock starts. */
const CLOCK_STARTED_AT = 1;
/** This cell is set whenever the engine reads the clock or reports a line. */
const HEARTBEAT = 2;

/** Holds one search's stop flag and clock. Both are in shared memory, since a searching thread reads no messages. */
export class SearchSignals {
  private readonly cells: BigInt64Array;

  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(24)) {
    this.cells = new BigInt64Array(buffer);
  }

  stop(): void {
    Atomics.store(this.cells, STOPPED, 1n);
  }

  get isStopped(): boolean {
    return Atomics.load(this.cells, STOPPED) !== 0n;
  }

  heartbeat(): void {
    Atomics.store(this.cells, HEARTBEAT, 1n);
  }

  /** Tells whether the engine has sent a heartbeat since the last call. */
  takeHeartbeat(): boolean {
    return Atomics.exchange(this.cells, HEARTBEAT, 0n) !== 0n;
  }

  startClock(): void {
    Atomics.store(this.cells, CLOCK_STARTED_AT, process.hrtime.bigint());
  }

  /** Returns `undefined` until the clock starts. */
  get elapsedMs(): number | undefined {
    const startedAt = Atomics.load(this.cells, CLOCK_STARTED_AT);
    return startedAt === 0n ? undefined : Number(process.hrtime.bigint() - startedAt) / 1e6;
  }
}
