import type { EngineDefinition } from '../../core/engine.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { aidsOf, allOptions } from '../../core/standard-options.ts';
import type { SearchRequest } from './search-request.ts';
import type { StartThread } from './thread.ts';
import { WorkerHandle } from './worker-handle.ts';

/** An engine that is still thinking this long after its move was played has hung. */
const HANG_TIMEOUT_MS = 1000;
/** A plugin is likelier to have hung than to be late, and the wait is charged to the next move's time. */
const PLUGIN_HANG_TIMEOUT_MS = 250;
/** Loading the engine, or clearing it between games, may take this long. */
const HOUSEKEEPING_TIMEOUT_MS = 60_000;

/** Keeps one engine running in a worker, runs its searches in order, and replaces the worker if it hangs or dies. */
export class EngineSupervisor {
  private worker?: WorkerHandle;
  /** The current worker was started with these options. */
  private startOptions: OptionValues = {};
  /** Settles once the engine has first loaded with `startOptions`. A replacement worker loads while the clock runs. */
  private firstLoad: Promise<unknown> = Promise.resolve();
  private hasFailedToLoad = false;
  /**
   * `answered` settles when the caller has every answer so far, and `idle` when the worker has finished all its work.
   */
  private answered: Promise<unknown> = Promise.resolve();
  private idle: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly definition: EngineDefinition,
    private readonly notify: (text: string) => void,
    private readonly startThread: StartThread,
  ) {}

  /**
   * Loads the engine unless it already runs with these options. Must not be called during a search. Rejects if the
   * engine cannot play.
   */
  prepare(options: OptionValues): Promise<unknown> {
    const differs = allOptions(this.definition).some(
      (option) => option.restarts && optionValue(options, option) !== optionValue(this.startOptions, option),
    );
    return !this.worker || differs ? this.load(options) : this.firstLoad;
  }

  /**
   * Settles once the engine can search without delay. Must not be called during a search. A failed load is tried again,
   * since the user may have repaired a file.
   */
  async ready(options: OptionValues): Promise<void> {
    await (this.hasFailedToLoad ? this.load(options) : this.prepare(options));
    await this.idle;
    await this.worker?.loaded;
  }

  /** Resolves once the engine has loaded or has failed to load. */
  async loaded(): Promise<void> {
    await this.firstLoad.catch(() => {});
  }

  newGame(): void {
    this.answered = this.answered.then(() => {
      this.whenIdle(async () => {
        const { worker } = this;
        await worker?.loaded;
        if (worker) await this.terminateIfHung(worker, worker.newGame(), HOUSEKEEPING_TIMEOUT_MS);
      });
    });
  }

  /** Queues a search. Searches are answered in the order in which they were queued. */
  play(search: SearchRequest): void {
    search.engine = this.definition;
    this.answered = this.answered.then(() => {
      search.begin();
      if (search.hasMove) void this.think(search);
      else search.endThinking();
      return search.answer;
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.worker?.terminate('it was closed');
  }

  private async think(search: SearchRequest): Promise<void> {
    try {
      await this.prepare(search.options);
    } catch (error) {
      if (!search.isAnswered) search.refuse(messageOf(error));
      return;
    }
    if (search.isAnswered) return;
    const { request, hardMs } = search.startThinking();
    this.whenIdle(async () => {
      try {
        const worker = this.worker?.isAlive ? this.worker : this.restart();
        await worker.loaded;
        if (search.isAnswered) return;
        search.plugin = worker.plugin;
        const choice = worker.think(request, hardMs, search.state, (report) => search.report(report));
        void search.answer.then(() =>
          this.terminateIfHung(worker, choice, worker.plugin ? PLUGIN_HANG_TIMEOUT_MS : HANG_TIMEOUT_MS),
        );
        search.choose(await choice);
      } catch (error) {
        if (this.isClosed) return;
        search.fail(`the engine failed: ${messageOf(error)}`);
        if (!this.worker?.isAlive) this.restart();
      }
    });
  }

  /** A failure of `work` is ignored here. It surfaces at the next search, which needs the same worker. */
  private whenIdle(work: () => Promise<void>): void {
    this.idle = this.idle.then(work).catch(() => {});
  }

  /** Terminates a worker that does not finish its work in time. */
  private async terminateIfHung(worker: WorkerHandle, work: Promise<unknown>, timeoutMs: number): Promise<void> {
    const timer = setTimeout(() => worker.terminate(`it hung for ${timeoutMs / 1000} s, and is replaced`), timeoutMs);
    await work.catch(() => {});
    clearTimeout(timer);
  }

  private load(options: OptionValues): Promise<unknown> {
    if (this.isClosed) return Promise.reject(new UserError('the engine was closed'));
    this.startOptions = options;
    this.firstLoad = this.restart().loaded;
    return this.firstLoad;
  }

  private restart(): WorkerHandle {
    void this.worker?.terminate('its options changed');
    const { name, origin } = this.definition;
    const data = { engine: name, origin, options: this.startOptions, aids: aidsOf(this.definition) };
    const worker = new WorkerHandle(this.startThread, data, this.notify);
    this.worker = worker;
    this.hasFailedToLoad = false;
    if (!worker.downloads) void this.terminateIfHung(worker, worker.loaded, HOUSEKEEPING_TIMEOUT_MS);
    worker.loaded.catch(() => {
      if (this.worker === worker) this.hasFailedToLoad = true;
    });
    return worker;
  }
}
