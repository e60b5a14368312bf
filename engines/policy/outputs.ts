/** This module reads a network's outputs, and refuses those that are not numbers. */
import { UserError } from '../../core/errors.ts';
import type { Evaluation, ThinkTime } from '../../core/evaluation/batch-evaluator.ts';
import { softmax } from '../../core/evaluation/softmax.ts';
import { centipawnsFromChances, wdlOfChances } from '../../core/search/wdl.ts';

export function checkIsNumber(total: number): void {
  if (!Number.isFinite(total)) throw new UserError('the network gave something that is not a number');
}

/** Applies `softmax`, and refuses logits that are not numbers. */
export function readPolicy(logits: Float32Array): number {
  const logSumExp = softmax(logits);
  checkIsNumber(logSumExp);
  return logSumExp;
}

/** Reads an evaluation from one row of the `wdl` output. */
export function readValue(chances: Float32Array, row: number): Evaluation {
  const [win, draw, loss] = chances.subarray(3 * row, 3 * row + 3);
  const centipawns = centipawnsFromChances(win, draw, loss);
  checkIsNumber(centipawns);
  return { centipawns, wdl: wdlOfChances(win, loss) };
}

export function readThinkTime(times: Float32Array, row: number): ThinkTime {
  const [mean, perSurprise, deviation] = times.subarray(3 * row, 3 * row + 3);
  checkIsNumber(mean + perSurprise + deviation);
  return { mean, perSurprise, deviation };
}
