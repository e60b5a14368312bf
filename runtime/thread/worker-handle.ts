import type { Choice, Report, ThinkRequest } from '../../core/engine.ts';
import { quote, UserError } from '../../core/errors.ts';
import { cannotLoad, IMPORT_TIMED_OUT, IMPORT_TIMEOUT_MS } from '../../core/plugin/plugin.ts';
import { CLOSE_ID, type FromWorker, LOAD_ID, type ToWorker, type WorkerData } from './messages.ts';
import type { SearchState } from './search-state.ts';
import type { StartThread, Thread } from './thread.ts';

/** An engine's own `close` may take this long. */
const CLOSE_TIMEOUT_MS = 500;
/** A search without a time limit has no deadline, so a plugin that is silent for this long counts as hung. */
const SILENCE_TIMEOUT_MS = 5000;
const SILENCE_POLL_MS = 250;

interface OpenRequest {
  resolve(choice?: Choice): void;
  reject(error: Error): void;
  onReport?(report: Report): void;
}

/** The main thread controls an engine's worker thread through this handle. Requests fail with a `UserError`. */
export class WorkerHandle {
  readonly loaded: Promise<unknown>;
  /** This is the path of the plugin that runs in the worker, if any. */
  plugin?: string;
  private readonly thread: Thread;
  private readonly open = new Map<number, OpenRequest>();
  private lastId = LOAD_ID;
  private hasLoaded = false;
  private ended?: Promise<void>;
  private importTimer?: ReturnType<typeof setTimeout>;
  private fatalError?: Error;

  constructor(startThread: StartThread, data: WorkerData, notify: (text: string) => void) {
    this.loaded = this.expect(LOAD_ID);
    // A failed load is ignored here, since each caller that awaits `loaded` gets the error.
    this.loaded.then(
      () => {
        this.hasLoaded = true;
      },
      () => {},
    );
    this.thread = startThread(data, {
      onMessage: (message) => {
        if (message.type === 'notice') notify(message.text);
        else if (message.type === 'plugin') this.watchImport(message);
        else if ('id' in message) this.receive(message);
      },
      onDeath: (reason) => this.die(reason),
    });
  }

  get downloads(): boolean {
    return this.thread.downloads === true;
  }

  get isAlive(): boolean {
    return this.fatalError === undefined;
  }

  think(
    request: ThinkRequest,
    hardMs: number,
    state: SearchState,
    onReport: (report: Report) => void,
  ): Promise<Choice | undefined> {
    const { handle, takeHeartbeat } = this.thread.share(state);
    const choice = this.send({ type: 'think', id: ++this.lastId, request, hardMs, state: handle }, onReport);
    if (this.plugin && hardMs === Infinity && takeHeartbeat) void this.watchForSilence(takeHeartbeat, choice);
    return choice;
  }

  async newGame(): Promise<void> {
    await this.send({ type: 'newGame', id: ++this.lastId });
  }

  /** Open requests fail at once, with this reason. The thread is terminated once it is outside native code. */
  terminate(reason: string): Promise<void> {
    this.ended ??= this.end(reason);
    return this.ended;
  }

  private async end(reason: string): Promise<void> {
    const canClose = this.isAlive && this.hasLoaded;
    this.die(reason);
    if (canClose) {
      this.thread.post({ type: 'close', id: CLOSE_ID });
      const timer = setTimeout(() => this.die(reason), CLOSE_TIMEOUT_MS);
      await this.expect(CLOSE_ID).catch(() => {});
      clearTimeout(timer);
    }
    await this.thread.terminate();
  }

  private watchImport({ path, isImporting }: FromWorker & { type: 'plugin' }): void {
    this.plugin = path;
    clearTimeout(this.importTimer);
    if (isImporting) this.importTimer = setTimeout(() => this.terminate(IMPORT_TIMED_OUT), IMPORT_TIMEOUT_MS);
  }

  private async watchForSilence(takeHeartbeat: () => boolean, thinking: Promise<unknown>): Promise<void> {
    let silentMs = 0;
    const timer = setInterval(() => {
      silentMs = takeHeartbeat() ? 0 : silentMs + SILENCE_POLL_MS;
      if (silentMs >= SILENCE_TIMEOUT_MS)
        void this.terminate(`it hung for ${SILENCE_TIMEOUT_MS / 1000} s, and is replaced`);
    }, SILENCE_POLL_MS);
    await thinking.catch(() => {});
    clearInterval(timer);
  }

  private send(message: ToWorker, onReport?: (report: Report) => void): Promise<Choice | undefined> {
    if (this.fatalError) return Promise.reject(this.fatalError);
    this.thread.post(message);
    return this.expect(message.id, onReport);
  }

  private expect(id: number, onReport?: (report: Report) => void): Promise<Choice | undefined> {
    return new Promise((resolve, reject) => this.open.set(id, { resolve, reject, onReport }));
  }

  /** A late message finds no open request, and is dropped. */
  private receive(message: Extract<FromWorker, { id: number }>): void {
    const request = this.open.get(message.id);
    for (const report of message.reports) request?.onReport?.(report);
    if (message.type === 'progress') return;
    this.open.delete(message.id);
    if (message.type === 'done') request?.resolve(message.choice);
    else request?.reject(new UserError(message.reason));
  }

  private errorFor(reason: string): UserError {
    if (!this.plugin) return new UserError(reason);
    return this.hasLoaded
      ? new UserError(`the plugin ${quote(this.plugin, 400)}: ${reason}`)
      : cannotLoad(this.plugin, reason);
  }

  private die(reason: string): void {
    this.fatalError ??= this.errorFor(reason);
    clearTimeout(this.importTimer);
    for (const request of this.open.values()) request.reject(this.fatalError);
    this.open.clear();
  }
}
