/** MCTS averages values from -1 to 1, and the rest of Rookery counts in centipawns. */
import type { BatchEvaluator } from '../../evaluation/batch-evaluator.ts';
import { CENTIPAWNS_PER_VALUE, centipawnsOfValue, MAX_EVALUATION } from '../score.ts';

export interface ValueScale {
  toValue(centipawns: number): number;
  toScore(value: number): number;
}

/** This scale gives a network's values back as they were. */
const OWN_VALUES: ValueScale = {
  toValue: (centipawns) => Math.tanh(centipawns / CENTIPAWNS_PER_VALUE),
  toScore: (value) => Math.round(centipawnsOfValue(value)) | 0,
};

/** A lead of this many centipawns has a value of 0.5. */
const HALF_VALUE_CP = 300;

/** This scale is for evaluators that give centipawns. Its tails are long, so that the search still sees progress in a won game. */
const LONG_TAILS: ValueScale = {
  toValue: (centipawns) => centipawns / (Math.abs(centipawns) + HALF_VALUE_CP),
  toScore(value) {
    const centipawns = Math.round((HALF_VALUE_CP * value) / (1 - Math.min(1, Math.abs(value))));
    return Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, centipawns)) | 0;
  },
};

export function valueScaleOf({ hasValue }: BatchEvaluator): ValueScale {
  return hasValue ? OWN_VALUES : LONG_TAILS;
}
