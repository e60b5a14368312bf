/** The arithmetic of SPSA, with the schedule that fishtest and OpenBench use. One iteration is one pair of games. */
import { Random } from '../../core/random.ts';

/** A parameter is one row of OpenBench's SPSA input. */
export interface Parameter {
  name: string;
  start: number;
  min: number;
  max: number;
  /** At the end of the run, the two players lie this far to either side of the value. */
  cEnd: number;
  /** At the end of the run, a lead of one win moves the value by this share of `cEnd`. */
  rEnd: number;
}

export interface Schedule {
  /** The gain falls with this power of the iteration. */
  alpha: number;
  /** The perturbation falls with this power of the iteration. */
  gamma: number;
  /** The stability constant A is this share of the run's length. It damps the first steps. */
  aRatio: number;
}

export interface Spsa {
  parameters: readonly Parameter[];
  schedule: Schedule;
  seed: number;
}

export interface Iteration {
  /** Pairs are counted from 0. */
  pair: number;
  /** The run was planned to have this many pairs when this pair was played. */
  pairs: number;
}

export interface PairResult extends Iteration {
  /** This is the plus player's wins less its losses, from -2 to 2. */
  lead: number;
}

export const DEFAULT_SCHEDULE: Schedule = { alpha: 0.602, gamma: 0.101, aRatio: 0.1 };
export const DEFAULT_R_END = 0.002;
/** A smaller perturbation would often give both players the same integer. */
export const MIN_PERTURBATION = 0.5;

/** Returns the perturbation `c` and the learning rate `r`, which reach `cEnd` and `rEnd` in the last pair. */
export function gainsOf(
  { cEnd, rEnd }: Parameter,
  { alpha, gamma, aRatio }: Schedule,
  { pair, pairs }: Iteration,
): { c: number; r: number } {
  const stability = aRatio * pairs;
  const c = Math.max(MIN_PERTURBATION, cEnd * (pairs / (pair + 1)) ** gamma);
  const a = rEnd * cEnd ** 2 * ((stability + pairs) / (stability + pair + 1)) ** alpha;
  return { c, r: a / c ** 2 };
}

export function clamp(value: number, { min, max }: Pick<Parameter, 'min' | 'max'>): number {
  return Math.min(max, Math.max(min, value));
}

/** The draws depend only on the seed and the pair, so a pair's result is all that a run needs to save. */
function drawsOf({ parameters, seed }: Spsa, pair: number): { sign: number; rounding: number }[] {
  const random = new Random(seed, pair);
  return parameters.map(() => ({ sign: 2 * random.below(2) - 1, rounding: random.fraction() }));
}

/** Returns the plus player's integers and the minus player's. They are rounded at random, which keeps their mean. */
export function perturb(spsa: Spsa, values: readonly number[], iteration: Iteration): [number[], number[]] {
  const draws = drawsOf(spsa, iteration.pair);
  const side = (direction: number): number[] =>
    spsa.parameters.map((parameter, at) => {
      const { c } = gainsOf(parameter, spsa.schedule, iteration);
      return clamp(Math.floor(values[at] + direction * draws[at].sign * c + draws[at].rounding), parameter);
    });
  return [side(1), side(-1)];
}

/** Moves the values toward those of the pair's winner. */
export function update(spsa: Spsa, values: readonly number[], result: PairResult): number[] {
  const draws = drawsOf(spsa, result.pair);
  return spsa.parameters.map((parameter, at) => {
    const { c, r } = gainsOf(parameter, spsa.schedule, result);
    return clamp(values[at] + r * c * result.lead * draws[at].sign, parameter);
  });
}
