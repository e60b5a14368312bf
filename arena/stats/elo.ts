/** Estimates Elo from pairs of games. The two games of a pair share an opening, so only the pairs are independent. */

/** The entries count the pairs that gave the first player 0, ½, 1, 1½ and 2 points. */
export type Pentanomial = readonly [number, number, number, number, number];

/** Each entry of a `Pentanomial` stands for this score per game. */
export const PAIR_SCORES: readonly number[] = [0, 0.25, 0.5, 0.75, 1];

/** A lead of one standard deviation per game equals this much normalised Elo. */
export const NORMALISED_ELO_SCALE = 800 / Math.LN10;

/** A 95% interval leaves this probability in each tail. `Z_95` is the matching z-score. */
const TAIL = 0.025;
export const Z_95 = 1.959963984540054;

/** With fewer pairs than this, the normal approximation alone gives an interval that is too narrow. */
export const MIN_NORMAL_PAIRS = 20;

/** The figures are from the first player's view. A figure is `null` if the games give no finite value for it. */
export interface EloEstimate {
  elo: number | null;
  /** `eloLow` and `eloHigh` bound the 95% interval. */
  eloLow: number | null;
  eloHigh: number | null;
  /** The error is half the width of the interval. */
  eloError: number | null;
  /** Normalised Elo divides the lead by the results' standard deviation, so it does not depend on the draw rate. */
  normalizedElo: number | null;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Returns the expected score at a lead of `elo`. */
export function scoreOfElo(elo: number): number {
  return 1 / (1 + 10 ** (-elo / 400));
}

function eloOfScore(score: number): number | null {
  return score > 0 && score < 1 ? 400 * Math.log10(score / (1 - score)) : null;
}

/** Returns the mean and standard deviation of a pair's score, given the share of the pairs with each score. */
export function meanAndDeviation(shares: readonly number[]): { mean: number; deviation: number } {
  const mean = sum(shares.map((share, at) => share * PAIR_SCORES[at]));
  return { mean, deviation: Math.sqrt(sum(shares.map((share, at) => share * (PAIR_SCORES[at] - mean) ** 2))) };
}

export function estimateElo(pentanomial: Pentanomial): EloEstimate {
  const pairs = sum(pentanomial);
  if (pairs === 0) return { elo: null, eloLow: null, eloHigh: null, eloError: null, normalizedElo: null };
  const { mean, deviation } = meanAndDeviation(pentanomial.map((count) => count / pairs));
  const [eloLow, eloHigh] = scoreInterval(mean, deviation, pairs).map(eloOfScore);
  return {
    elo: eloOfScore(mean),
    eloLow,
    eloHigh,
    eloError: eloLow === null || eloHigh === null ? null : (eloHigh - eloLow) / 2,
    normalizedElo: deviation === 0 ? null : (NORMALISED_ELO_SCALE * (mean - 0.5)) / (Math.SQRT2 * deviation),
  };
}

function scoreInterval(mean: number, deviation: number, pairs: number): [low: number, high: number] {
  const error = (Z_95 * deviation) / Math.sqrt(pairs);
  if (error > 0 && pairs >= MIN_NORMAL_PAIRS) return [mean - error, mean + error];
  // The normal approximation takes the sample variance for the true one, so it mistakes equal results for certainty.
  // Other results may be this common and still have gone unseen, and at worst they are all losses or all wins.
  const seen = TAIL ** (1 / pairs);
  return [Math.min(mean - error, mean * seen), Math.max(mean + error, 1 - (1 - mean) * seen)];
}
