import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Choice, Report, ThinkRequest } from '../../core/engine.ts';
import { quote, UserError } from '../../core/errors.ts';
import { cannotLoad, describeThrown } from '../../core/plugin/plugin.ts';
import { IMPORT_TIMED_OUT, IMPORT_TIMEOUT_MS } from '../node/plugin-import.ts';
import { optimiseEagerlyUntil } from './compiler-flags.ts';
import { CLOSE_ID, type FromWorker, LOAD_ID, type SearchSignals, type ToWorker, type WorkerData } from './messages.ts';
import { NativeGate } from './native-gate.ts';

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
  private readonly worker: Worker;
  private readonly open = new Map<number, OpenRequest>();
  private readonly gate = new NativeGate();
  private lastId = LOAD_ID;
  private hasLoaded = false;
  private ended?: Promise<void>;
  private importTimer?: NodeJS.Timeout;
  private fatalError?: Error;

  /** `entry` is a script that calls `serveEngine`. */
  constructor(entry: string, data: Omit<WorkerData, 'gate' | 'entry'>, notify: (text: string) => void) {
    this.loaded = this.expect(LOAD_ID);
    // A failed load is ignored here, since each caller that awaits `loaded` gets the error.
    this.loaded.then(
      () => {
        this.hasLoaded = true;
      },
      () => {},
    );
    optimiseEagerlyUntil(this.loaded);
    // The engine's output must not reach this process's stdout unchanged, where it could pass for UCI.
    this.worker = new Worker(entry, { workerData: { ...data, entry, gate: this.gate.buffer }, stdout: true });
    this.worker.once('exit', this.gate.holdProcessExit());
    createInterface({ input: this.worker.stdout }).on('line', notify);
    this.worker.on('message', (message: FromWorker) => {
      if (message.type === 'notice') notify(message.text);
      else if (message.type === 'plugin') this.watchImport(message);
      else this.receive(message);
    });
    this.worker.on('error', (error) => this.die(describeThrown(error)));
    this.worker.on('exit', (code) => this.die(`its thread exited with code ${code}`));
  }

  get isAlive(): boolean {
    return this.fatalError === undefined;
  }

  think(
    request: ThinkRequest,
    hardMs: number,
    signals: SearchSignals,
    onReport: (report: Report) => void,
  ): Promise<Choice | undefined> {
    const choice = this.send({ type: 'think', id: ++this.lastId, request, hardMs, signals: signals.buffer }, onReport);
    if (this.plugin && hardMs === Infinity) void this.watchForSilence(signals, choice);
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
      this.worker.postMessage({ type: 'close', id: CLOSE_ID } satisfies ToWorker);
      await Promise.race([this.expect(CLOSE_ID).catch(() => {}), delay(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    }
    await this.gate.shut();
    await this.worker.terminate();
  }

  private watchImport({ path, isImporting }: FromWorker & { type: 'plugin' }): void {
    this.plugin = path;
    clearTimeout(this.importTimer);
    if (isImporting) this.importTimer = setTimeout(() => this.terminate(IMPORT_TIMED_OUT), IMPORT_TIMEOUT_MS).unref();
  }

  private async watchForSilence(signals: SearchSignals, thinking: Promise<unknown>): Promise<void> {
    let silentMs = 0;
    const timer = setInterval(() => {
      silentMs = signals.takeHeartbeat() ? 0 : silentMs + SILENCE_POLL_MS;
      if (silentMs >= SILENCE_TIMEOUT_MS)
        void this.terminate(`it hung for ${SILENCE_TIMEOUT_MS / 1000} s, and is replaced`);
    }, SILENCE_POLL_MS);
    await thinking.catch(() => {});
    clearInterval(timer);
  }

  private send(message: ToWorker, onReport?: (report: Report) => void): Promise<Choice | undefined> {
    if (this.fatalError) return Promise.reject(this.fatalError);
    this.worker.postMessage(message);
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
    for (const request of this.open.values()) request.reject(this.fatalError);
    this.open.clear();
  }
}
