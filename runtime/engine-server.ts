/** The worker's side: loads one engine, and answers the main thread's requests in turn. */
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Choice, Engine, EngineDefinition } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import { nodeHost } from './engine-host.ts';
import {
  CLOSE_ID,
  type FromWorker,
  LOAD_ID,
  SearchSignals,
  type ToWorker,
  type WorkerData,
} from './engine-messages.ts';
import { NativeGate } from './native-gate.ts';

function post(message: FromWorker): void {
  parentPort?.postMessage(message);
}

function notify(text: string): void {
  post({ type: 'notice', text });
}

async function answer(id: number, work: () => Promise<Choice | undefined>): Promise<void> {
  try {
    post({ type: 'done', id, choice: await work() });
  } catch (error) {
    post({ type: 'failed', id, reason: messageOf(error) });
  }
}

async function think(
  engine: Engine,
  { id, request, hardMs, signals: buffer }: ToWorker & { type: 'think' },
): Promise<Choice> {
  const signals = new SearchSignals(buffer);
  return engine.think(request, {
    shouldStop: () => signals.isStopped || (signals.elapsedMs ?? -1) >= hardMs,
    now: () => signals.elapsedMs ?? 0,
    report: (report) => post({ type: 'report', id, report }),
  });
}

export async function serveEngine(findEngine: (name: string) => EngineDefinition): Promise<void> {
  const { engine: name, options, gate } = workerData as WorkerData;
  const requests = on(parentPort as MessagePort, 'message') as AsyncIterable<[ToWorker]>;
  let engine!: Engine;
  await answer(LOAD_ID, async () => {
    engine = await findEngine(name).create(options, nodeHost(notify, new NativeGate(gate)));
    return undefined;
  });

  // Clearing a large table takes a while, and GUIs ask for it right after start-up.
  let hasThought = false;
  for await (const [message] of requests) {
    if (message.type === 'close') break;
    await answer(message.id, async () => {
      const needsClearing = hasThought;
      hasThought = message.type === 'think';
      if (message.type === 'think') return think(engine, message);
      if (needsClearing) engine.newGame?.();
      return undefined;
    });
  }
  await answer(CLOSE_ID, async () => {
    await engine.close?.();
    return undefined;
  });
}
