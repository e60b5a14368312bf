import { setTimeout as delay } from 'node:timers/promises';

const IS_SHUT = 0;
/** How many native calls are under way. */
const INSIDE = 1;

const POLL_MS = 2;
/** A process that is ending waits this long for a native call. Node cannot exit around one, so then it is killed. */
const EXIT_TIMEOUT_MS = 10_000;

const holdingExit = new Set<NativeGate>();

/**
 * Node aborts if a thread is ended inside a native library. So the thread passes this gate around each such call, and
 * whoever would end it shuts the gate first. It is shared memory, since a thread in native code reads no messages.
 */
export class NativeGate {
  private readonly cells: Int32Array;

  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(8)) {
    this.cells = new Int32Array(buffer);
  }

  /** Once the gate is shut this never settles, so that nothing more runs on a thread that is about to end. */
  async pass<Result>(work: () => Promise<Result>): Promise<Result> {
    // Each side writes its own cell before it reads the other's, so at least one of them sees the other.
    Atomics.add(this.cells, INSIDE, 1);
    try {
      if (!Atomics.load(this.cells, IS_SHUT)) return await work();
    } finally {
      Atomics.sub(this.cells, INSIDE, 1);
    }
    return new Promise(() => {});
  }

  /** Settles once the thread is safe to end. */
  async shut(): Promise<void> {
    Atomics.store(this.cells, IS_SHUT, 1);
    while (this.isOccupied) await delay(POLL_MS);
  }

  /** Makes `process.exit` wait likewise. Returns what to call once the thread has gone. */
  holdProcessExit(): () => void {
    if (holdingExit.size === 0) process.on('exit', NativeGate.shutAllNow);
    holdingExit.add(this);
    return () => {
      Atomics.store(this.cells, INSIDE, 0);
      holdingExit.delete(this);
      if (holdingExit.size === 0) process.off('exit', NativeGate.shutAllNow);
    };
  }

  private get isOccupied(): boolean {
    return Atomics.load(this.cells, INSIDE) > 0;
  }

  private static shutAllNow(): void {
    const deadline = performance.now() + EXIT_TIMEOUT_MS;
    for (const gate of holdingExit) Atomics.store(gate.cells, IS_SHUT, 1);
    for (const gate of holdingExit) {
      while (gate.isOccupied) {
        if (performance.now() > deadline) process.kill(process.pid, 'SIGKILL');
        Atomics.wait(gate.cells, IS_SHUT, 1, POLL_MS);
      }
    }
  }
}
