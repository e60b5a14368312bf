/** This module runs on the engine's thread. It loads one engine, and answers the main thread's requests in order. */
import type { Choice, Engine, EngineDefinition, EngineHost, Report, ThinkContext } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import { createPluginEngine } from '../../core/plugin/plugin-engine.ts';
import { withBook } from '../../core/polyglot/with-book.ts';
import { withTablebases } from '../../core/syzygy/with-tablebases.ts';
import { evaluatorOnCaller } from './caller-evaluator.ts';
import { startHelpers } from './helper-threads.ts';
import { LOAD_ID, type ToWorker } from './messages.ts';
import type { ThreadSide } from './thread.ts';

/** Waking the main thread costs more than a shallow iteration, so a quick engine's reports wait up to this long. */
const BURST_MS = 2;

type FindEngine = (name: string) => EngineDefinition;

export function serveEngine(findEngine: FindEngine, side: ThreadSide): void {
  const server = new EngineServer(side);
  let answered = server.answer(LOAD_ID, () => server.load(findEngine));
  side.onRequest((message) => {
    answered = answered.then(() => server.answer(message.id, () => server.handle(message)));
  });
}

class EngineServer {
  private engine!: Engine;
  /** A report waits here until it is sent, at the latest with the request's answer. */
  private readonly unsent: Report[] = [];
  /** A plugin may hang at any moment, and its last report must then have been sent. */
  private sendsInBursts = false;
  /** Clearing a large table takes a while, and GUIs ask for it right after start-up, so an unused engine is not cleared. */
  private hasThought = false;

  constructor(private readonly side: ThreadSide) {}

  async answer(id: number, work: () => Promise<Choice | undefined>): Promise<void> {
    try {
      this.side.post({ type: 'done', id, choice: await work(), reports: this.unsent.splice(0) });
    } catch (error) {
      this.side.post({ type: 'failed', id, reason: messageOf(error), reports: this.unsent.splice(0) });
    }
  }

  async load(findEngine: FindEngine): Promise<undefined> {
    const { engine: name, origin, options: given, aids } = this.side.data;
    const options = { ...given, ...origin?.fixedOptions };
    const host = this.makeHost();
    if (origin?.plugin) this.engine = await createPluginEngine(origin.plugin, options, host);
    else {
      const definition = findEngine(origin?.base ?? name);
      this.sendsInBursts = definition.iteratesQuickly === true;
      this.engine = await definition.create(options, host);
    }
    if (aids?.tablebases) this.engine = withTablebases(this.engine, options, host);
    if (aids?.book) this.engine = withBook(this.engine, options, host);
  }

  async handle(message: ToWorker): Promise<Choice | undefined> {
    const needsClearing = this.hasThought;
    this.hasThought = message.type === 'think';
    if (message.type === 'think') return this.think(message);
    if (message.type === 'close') await this.engine.close?.();
    else if (needsClearing) this.engine.newGame?.();
    return undefined;
  }

  private think({ id, request, hardMs, state: handle }: ToWorker & { type: 'think' }): Choice | Promise<Choice> {
    const { side, unsent } = this;
    const state = side.watch(handle);
    const now = (): number | undefined => {
      state.heartbeat?.();
      return state.elapsedMs;
    };
    let sentAt = performance.now();
    const sendIfDue = (): void => {
      if (unsent.length === 0 || (this.sendsInBursts && performance.now() < sentAt + BURST_MS)) return;
      side.post({ type: 'progress', id, reports: unsent.splice(0) });
      sentAt = performance.now();
    };
    const context: ThinkContext = {
      shouldStop() {
        sendIfDue();
        return state.isStopped || (now() ?? -1) >= hardMs;
      },
      now: () => now() ?? 0,
      notify: side.host.notify,
      report(report) {
        state.heartbeat?.();
        unsent.push(report);
        sendIfDue();
      },
    };
    return this.engine.think(
      { ...request, options: { ...request.options, ...side.data.origin?.fixedOptions } },
      context,
    );
  }

  private makeHost(): EngineHost {
    const { data, host, helpers, post } = this.side;
    return {
      ...host,
      helping: data.helping,
      startHelpers: helpers && ((count, shared) => startHelpers(helpers, data, count, shared, host.notify)),
      // The main thread is told of a plugin before the plugin runs, so that an error can name one that hangs or exits.
      importPlugin: async (path) => {
        this.sendsInBursts = false;
        post({ type: 'plugin', path, isImporting: true });
        try {
          return data.callerEvaluator ? evaluatorOnCaller(data.callerEvaluator, post) : await host.importPlugin?.(path);
        } finally {
          post({ type: 'plugin', path, isImporting: false });
        }
      },
    };
  }
}
