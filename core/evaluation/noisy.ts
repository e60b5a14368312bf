import type { Position } from '../chess/position.ts';
import { mix32 } from '../random.ts';
import { isBareKing } from './endgame.ts';
import type { Evaluator } from './evaluator.ts';

/** Adds a pseudo-random error to each evaluation. A position's error stays the same as long as the seed does. */
export class NoisyEvaluator implements Evaluator {
  /** No error is larger than this many centipawns. */
  noise = 0;
  seed = 0;
  readonly mayBeSlow?: boolean;
  readonly readsClock?: boolean;

  constructor(private readonly exact: Evaluator) {
    this.mayBeSlow = exact.mayBeSlow;
    this.readsClock = exact.readsClock;
  }

  evaluate(position: Position): number {
    const value = this.exact.evaluate(position);
    // The score differences that guide the mate of a bare king are far smaller than the noise.
    if (isBareKing(position, position.side) || isBareKing(position, position.side ^ 1)) return value;
    return value + (mix32(position.keyHi ^ this.seed) % (2 * this.noise + 1)) - this.noise;
  }

  reset(position: Position): void {
    this.exact.reset?.(position);
  }
}
