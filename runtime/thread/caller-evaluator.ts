/**
 * A function cannot be sent to another thread. So when the library is given an evaluator's definition, the search runs on
 * the engine's thread as usual, and waits for the caller's thread to evaluate each position.
 */
import { describeThrown, type EvaluatorPlugin, valuesFor } from '../../core/plugin/plugin.ts';
import { positionOf } from '../../core/plugin/position-view.ts';
import { summarise } from '../../core/plugin/summary.ts';
import type { FromWorker, WorkerData } from './messages.ts';
import type { StartThread } from './thread.ts';

/** The memory starts with the length of the answer, which is 0 until the answer is there. JSON follows. */
const LENGTH_BYTES = 4;
const MEMORY_BYTES = 8192;

type Answer = { score: number } | { fault: string };

/** Gives threads whose plugin is this evaluator, which runs on the calling thread. */
export function withCallerEvaluator(startThread: StartThread, plugin: EvaluatorPlugin): StartThread {
  return (data, events) => {
    const answer = new SharedArrayBuffer(MEMORY_BYTES);
    const [length, text] = [new Int32Array(answer, 0, 1), new Uint8Array(answer, LENGTH_BYTES)];
    const options = valuesFor(plugin, data.options);
    const onMessage = (message: FromWorker): void => {
      if (message.type !== 'evaluate') {
        events.onMessage(message);
        return;
      }
      const bytes = new TextEncoder().encode(
        JSON.stringify(answerOf(() => plugin.evaluate(positionOf(message.game), options))),
      );
      text.set(bytes);
      Atomics.store(length, 0, bytes.length);
      Atomics.notify(length, 0);
    };
    return startThread({ ...data, callerEvaluator: { summary: summarise(plugin), answer } }, { ...events, onMessage });
  };
}

function answerOf(evaluate: () => unknown): Answer {
  try {
    const score = evaluate();
    // JSON has no infinities.
    if (typeof score === 'number' && !Number.isNaN(score)) return { score: Math.max(-1e9, Math.min(1e9, score)) };
    if (score instanceof Promise) score.catch(() => {});
    return { fault: 'evaluate must return a number, and cannot be async' };
  } catch (thrown) {
    return { fault: describeThrown(thrown) };
  }
}

/** Stands for the caller's evaluator on the engine's thread. */
export function evaluatorOnCaller(
  { summary, answer: memory }: NonNullable<WorkerData['callerEvaluator']>,
  post: (message: FromWorker) => void,
): EvaluatorPlugin {
  const [length, text] = [new Int32Array(memory, 0, 1), new Uint8Array(memory, LENGTH_BYTES)];
  return {
    ...summary,
    evaluate(position) {
      Atomics.store(length, 0, 0);
      post({ type: 'evaluate', game: position.game() });
      while (Atomics.load(length, 0) === 0) Atomics.wait(length, 0, 0);
      const answer: Answer = JSON.parse(new TextDecoder().decode(text.slice(0, length[0])));
      if ('fault' in answer) throw new Error(answer.fault);
      return answer.score;
    },
  };
}
