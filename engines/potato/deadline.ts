import type { ThinkContext } from '../../core/engine.ts';

const POLL_MS = 3;

/** An abort signal for a time on the engine's clock, which stands still while pondering, or for a stop. */
export class Deadline {
  private readonly controller = new AbortController();
  private readonly timer = setInterval(() => this.hasPassed(), POLL_MS);

  constructor(
    private readonly context: ThinkContext,
    private readonly atMs: number,
  ) {}

  hasPassed(): boolean {
    if (this.context.shouldStop() || this.context.now() >= this.atMs) this.controller.abort();
    return this.controller.signal.aborted;
  }

  /** Gives `undefined` at the deadline, whether or not the work heeds its signal. */
  race<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    const { signal } = this.controller;
    if (this.hasPassed()) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => resolve(undefined);
      signal.addEventListener('abort', giveUp);
      work(signal)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', giveUp));
    });
  }

  dispose(): void {
    clearInterval(this.timer);
  }
}
