/** What passes between the main thread and the thread that an engine thinks on. */
import type { Choice, EngineHost, EngineOrigin, Report, ThinkRequest } from '../core/engine.ts';
import type { OptionValues } from '../core/options.ts';

export interface WorkerData {
  engine: string;
  origin?: EngineOrigin;
  options: OptionValues;
  /** Of the thread's `NativeGate`. */
  gate: SharedArrayBuffer;
  /** The thread's own script, from which it starts helpers. */
  entry: string;
  helping?: EngineHost['helping'];
}

export type ToWorker =
  | { type: 'think'; id: number; request: ThinkRequest; hardMs: number; signals: SharedArrayBuffer }
  | { type: 'newGame'; id: number }
  | { type: 'close'; id: typeof CLOSE_ID };

/** Each request ends in one `done` or `failed` with its id. Loading the engine is request 0. */
export type FromWorker =
  | { type: 'done'; id: number; choice?: Choice }
  | { type: 'failed'; id: number; reason: string }
  | { type: 'report'; id: number; report: Report }
  | { type: 'notice'; text: string }
  | { type: 'plugin'; path: string; isImporting: boolean };

export const LOAD_ID = 0;
export const CLOSE_ID = -1;

const STOPPED = 0;
/** Nanoseconds on the process's monotonic clock, or 0 before the clock starts. */
const CLOCK_STARTED_AT = 1;
/** Set whenever the engine turns to its context. */
const IS_ALIVE = 2;

/** One search's stop flag and clock. They are shared memory, since a thinking thread reads no messages. */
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

  showLife(): void {
    Atomics.store(this.cells, IS_ALIVE, 1n);
  }

  /** Whether the engine has shown life since this was last asked. */
  takeSignOfLife(): boolean {
    return Atomics.exchange(this.cells, IS_ALIVE, 0n) !== 0n;
  }

  startClock(): void {
    Atomics.store(this.cells, CLOCK_STARTED_AT, process.hrtime.bigint());
  }

  /** `undefined` until the clock starts. */
  get elapsedMs(): number | undefined {
    const startedAt = Atomics.load(this.cells, CLOCK_STARTED_AT);
    return startedAt === 0n ? undefined : Number(process.hrtime.bigint() - startedAt) / 1e6;
  }
}
