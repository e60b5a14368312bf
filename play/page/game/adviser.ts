import type { Question } from '../../../arena/review/analyst.ts';
import { DEFAULT_JUDGE } from '../../../arena/review/stretch.ts';
import type { OptionValues } from '../../../core/options.ts';
import type { Line } from '../../api.ts';
import type { Backend } from '../backend.ts';
import { RemoteEngine } from './remote-engine.ts';

/** The server wants a time limit on every search. This one is never reached by a search that has another limit. */
const MAX_SEARCH_MS = 60_000;
/** The command line may have weakened the engine for play, which must not carry over to its advice. */
const FULL_STRENGTH = { UCI_LimitStrength: false, MultiPV: 1 };

/** An engine that answers questions about positions, one at a time. It starts with the first, and again after `close`. */
export class Adviser {
  private engine?: RemoteEngine;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly backend: Backend,
    private readonly name = DEFAULT_JUDGE,
    private readonly options: OptionValues = FULL_STRENGTH,
  ) {}

  /** Rejects once the signal has aborted. */
  ask({ limits, ...question }: Question, signal: AbortSignal, onLines?: (lines: Line[]) => void): Promise<Line[]> {
    const answer = this.queue.then(async () => {
      signal.throwIfAborted();
      if (!this.engine?.isAlive) this.engine = new RemoteEngine(this.backend, this.name, this.options);
      const { engine } = this;
      await engine.idle();
      signal.throwIfAborted();
      const order = { ...question, limits: { ...limits, moveTimeMs: limits.moveTimeMs ?? MAX_SEARCH_MS } };
      const { thinking } = await engine.think(order, signal, ({ lines }) => onLines?.(lines));
      signal.throwIfAborted();
      return thinking.lines;
    });
    this.queue = answer.catch(() => {});
    return answer;
  }

  close(): void {
    this.engine?.close();
  }
}
