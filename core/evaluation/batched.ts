import type { BatchEvaluator, Evaluation } from './batch-evaluator.ts';
import type { Evaluator } from './evaluator.ts';
import { materialBalance } from './material.ts';

/** Lets a search for batch evaluators use a synchronous one. A side in check, which that is never asked, gets material. */
export function batched(evaluator: Evaluator): BatchEvaluator {
  const queued: Evaluation[] = [];
  return {
    hasPolicy: false,
    add(position) {
      if (position.inCheck) {
        queued.push({ centipawns: materialBalance(position.board, position.side) });
      } else {
        // One position of a batch does not lead to the next, so nothing can be updated move by move.
        evaluator.reset?.(position);
        queued.push({ centipawns: evaluator.evaluate(position) });
      }
    },
    run: async () => queued.splice(0),
  };
}
