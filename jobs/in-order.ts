import { runInOrder } from '../runtime/run-in-order.ts';
import type { Workplace } from './workplace.ts';

/** Keeps a workplace busy with `run`, and yields the results in the order of the tasks. */
export function runInOrderAt<Task, Result>(
  { size }: Workplace,
  tasks: AsyncIterable<Task>,
  run: (task: Task) => Promise<Result>,
): AsyncGenerator<Result> {
  return runInOrder(tasks, Array.from({ length: size }), run);
}
