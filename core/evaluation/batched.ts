import type { BatchEvaluator, Evaluation } from './batch-evaluator.ts';
import type { Evaluator } from './evaluator.ts';
import { materialBalance } from './material.ts';

/**
 * Adapts a synchronous evaluator to the batch interface. An `Evaluator` must not be called in check, so such positions
 * get the material balance.
 */
export function batched(evaluator: Evaluator): BatchEvaluator {
  const queued: Evaluation[] = [];
  return {
    hasPolicy: false,
    add(position) {
      if (position.inCheck) {
        queued.push({ centipawns: materialBalance(position.board, position.side) });
      } else {
        evaluator.reset?.(position);
        queued.push({ centipawns: evaluator.evaluate(position) });
      }
    },
    run: async () => queued.splice(0),
  };
}
