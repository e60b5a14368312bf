/** This module runs in the worker thread. It loads one engine, and answers the main thread's requests in order. */

import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Choice, Engine, EngineDefinition, EngineHost, Report, ThinkContext } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import type { OptionValues } from '../../core/options.ts';
import { createPluginEngine } from '../../core/plugin/plugin-engine.ts';
import { withBook } from '../../core/polyglot/with-book.ts';
import { withTablebases } from '../../core/syzygy/with-tablebases.ts';
import { nodeHost } from '../node/host.ts';
import { captureOutput } from './captured-output.ts';
import { raiseInliningBudgets } from './compiler-flags.ts';
import { startHelpers } from './helper-threads.ts';
import { CLOSE_ID, type FromWorker, LOAD_ID, SearchSignals, type ToWorker, type WorkerData } from './messages.ts';
import { NativeGate } from './native-gate.ts';

/** Waking the main thread costs more than a shallow iteration, so a quick engine's reports wait up to this long. */
const BURST_MS = 2;

/** A report waits here until it is sent, at the latest with the request's answer. */
const unsent: Report[] = [];
/** A plugin may hang at any moment, and its last report must then have been sent. */
let sendsInBursts = false;

function post(message: FromWorker): void {
  parentPort?.postMessage(message);
}

function notify(text: string): void {
  post({ type: 'notice', text });
}

async function answer(id: number, work: () => Promise<Choice | undefined>): Promise<void> {
  try {
    post({ type: 'done', id, choice: await work(), reports: unsent.splice(0) });
  } catch (error) {
    post({ type: 'failed', id, reason: messageOf(error), reports: unsent.splice(0) });
  }
}

async function think(
  engine: Engine,
  { id, request, hardMs, signals: buffer }: ToWorker & { type: 'think' },
  fixedOptions?: OptionValues,
): Promise<Choice> {
  const signals = new SearchSignals(buffer);
  const now = (): number | undefined => {
    signals.heartbeat();
    return signals.elapsedMs;
  };
  let sentAt = performance.now();
  const sendIfDue = (): void => {
    if (unsent.length === 0 || (sendsInBursts && performance.now() < sentAt + BURST_MS)) return;
    post({ type: 'progress', id, reports: unsent.splice(0) });
    sentAt = performance.now();
  };
  const context: ThinkContext = {
    shouldStop() {
      sendIfDue();
      return signals.isStopped || (now() ?? -1) >= hardMs;
    },
    now: () => now() ?? 0,
    notify,
    report(report) {
      signals.heartbeat();
      unsent.push(report);
      sendIfDue();
    },
  };
  return engine.think({ ...request, options: { ...request.options, ...fixedOptions } }, context);
}

/**
 * The main thread is told of a plugin before the plugin runs, so that an error can name a plugin that hangs or exits.
 */
function threadHost(data: WorkerData): EngineHost {
  const host = nodeHost(notify, new NativeGate(data.gate));
  return {
    ...host,
    helping: data.helping,
    startHelpers: (count, shared) => startHelpers(data, count, shared, notify),
    importPlugin(path) {
      sendsInBursts = false;
      post({ type: 'plugin', path, isImporting: true });
      return host.importPlugin(path).finally(() => post({ type: 'plugin', path, isImporting: false }));
    },
  };
}

export async function serveEngine(findEngine: (name: string) => EngineDefinition): Promise<void> {
  const { engine: name, origin, options: given, aids } = workerData as WorkerData;
  const options = { ...given, ...origin?.fixedOptions };
  const requests = on(parentPort as MessagePort, 'message') as AsyncIterable<[ToWorker]>;
  const allowOutputAgain = captureOutput(notify);
  raiseInliningBudgets();
  let engine!: Engine;
  await answer(LOAD_ID, async () => {
    const host = threadHost(workerData);
    if (origin?.plugin) engine = await createPluginEngine(origin.plugin, options, host);
    else {
      const definition = findEngine(origin?.base ?? name);
      sendsInBursts = definition.iteratesQuickly === true;
      engine = await definition.create(options, host);
    }
    if (aids?.tablebases) engine = withTablebases(engine, options, host);
    if (aids?.book) engine = withBook(engine, options, host);
    return undefined;
  });

  // Clearing a large table takes a while, and GUIs ask for it right after start-up, so an unused engine is not cleared.
  let hasThought = false;
  for await (const [message] of requests) {
    if (message.type === 'close') break;
    allowOutputAgain();
    await answer(message.id, async () => {
      const needsClearing = hasThought;
      hasThought = message.type === 'think';
      if (message.type === 'think') return think(engine, message, origin?.fixedOptions);
      if (needsClearing) engine.newGame?.();
      return undefined;
    });
  }
  await answer(CLOSE_ID, async () => {
    await engine.close?.();
    return undefined;
  });
}
