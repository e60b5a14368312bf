/** Holds one search's stop flag and clock, on the thread that asked for the search. */
export class SearchState {
  isStopped = false;
  /** The engine's thread reads no messages while it searches, so this passes each change on to it. */
  onChange?: () => void;
  private startedAt?: number;

  stop(): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.onChange?.();
  }

  startClock(): void {
    this.startedAt = performance.now();
    this.onChange?.();
  }

  /** Returns `undefined` until the clock starts. */
  get elapsedMs(): number | undefined {
    return this.startedAt === undefined ? undefined : performance.now() - this.startedAt;
  }
}
