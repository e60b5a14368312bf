import { setTimeout as delay } from 'node:timers/promises';

const IS_SHUT = 0;
/** This cell counts the native calls in progress. */
const ACTIVE_CALLS = 1;

const POLL_MS = 2;
/**
 * An exiting process waits this long for a native call. Node cannot exit during such a call, so the process then kills
 * itself.
 */
const EXIT_TIMEOUT_MS = 10_000;

const holdingExit = new Set<NativeGate>();

/**
 * Node aborts if a thread is terminated inside a native library. So the thread wraps each native call in `pass`, and
 * another thread calls `shut` before terminating it. The gate is in shared memory, since a thread in native code reads
 * no messages.
 */
export class NativeGate {
  private readonly cells: Int32Array;

  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(8)) {
    this.cells = new Int32Array(buffer);
  }

  /**
   * Once the gate is shut, the returned promise never settles, so that nothing more runs on a thread that is about to
   * end.
   */
  async pass<Result>(work: () => Promise<Result>): Promise<Result> {
    // Each thread writes its own cell before it reads the other's, so at least one thread sees the other's write.
    Atomics.add(this.cells, ACTIVE_CALLS, 1);
    try {
      if (!Atomics.load(this.cells, IS_SHUT)) return await work();
    } finally {
      Atomics.sub(this.cells, ACTIVE_CALLS, 1);
    }
    return new Promise(() => {});
  }

  /** Settles once the thread can be terminated safely. */
  async shut(): Promise<void> {
    Atomics.store(this.cells, IS_SHUT, 1);
    while (this.hasActiveCalls) await delay(POLL_MS);
  }

  /** Makes `process.exit` wait for native calls too. Returns a function to call once the thread has exited. */
  holdProcessExit(): () => void {
    if (holdingExit.size === 0) process.on('exit', NativeGate.shutAllNow);
    holdingExit.add(this);
    return () => {
      Atomics.store(this.cells, ACTIVE_CALLS, 0);
      holdingExit.delete(this);
      if (holdingExit.size === 0) process.off('exit', NativeGate.shutAllNow);
    };
  }

  private get hasActiveCalls(): boolean {
    return Atomics.load(this.cells, ACTIVE_CALLS) > 0;
  }

  private static shutAllNow(): void {
    const deadline = performance.now() + EXIT_TIMEOUT_MS;
    for (const gate of holdingExit) Atomics.store(gate.cells, IS_SHUT, 1);
    for (const gate of holdingExit) {
      while (gate.hasActiveCalls) {
        if (performance.now() > deadline) process.kill(process.pid, 'SIGKILL');
        Atomics.wait(gate.cells, IS_SHUT, 1, POLL_MS);
      }
    }
  }
}
