/** Inside a search, a score is one integer for the side to move: centipawns, or near `MATE` for a forced mate. */
import type { Score, Wdl } from '../engine.ts';

export const MAX_PLY = 128;
export const DRAW = 0;
/** A mate `n` plies from the root scores `MATE - n`. */
export const MATE = 32_000;
export const INFINITE = MATE + 1;
/** No evaluation goes beyond this, and every mate does. */
export const MAX_EVALUATION = MATE - 2 * MAX_PLY;

/** A value, from -1 to 1 as datasets and networks give it, is tanh(centipawns / this). */
export const CENTIPAWNS_PER_VALUE = 600;

export function isMate(score: number): boolean {
  return score > MAX_EVALUATION || score < -MAX_EVALUATION;
}

/** The score for the other side. Plain negation makes -0 of 0, and V8 would then treat every score as a float. */
export function flip(score: number): number {
  return -score | 0;
}

export function toScore(score: number): Score {
  if (!isMate(score)) return { cp: score };
  return { mate: Math.sign(score) * Math.ceil((MATE - Math.abs(score)) / 2) };
}

// Stockfish, whose scores the networks learn, scales them so that a lead of 100 wins half its games.
const EVEN_ODDS_OF_WINNING_CP = 100;
/** Wider than Stockfish's own curve, since weaker play is less sure. An estimate, not a fit. */
const WIN_CURVE_WIDTH_CP = 70;

/** No chances are sure enough to mean more than this. */
const MOST_CP_FROM_WDL = 1000;

/** For networks that give chances alone: the centipawns at which `estimateWdl` would give much the same. */
export function centipawnsFromChances(win: number, draw: number, loss: number): number {
  // The curve's odds of a win are exp((cp - even) / width), and of a loss exp((-cp - even) / width).
  const logOdds = (share: number, rest: number): number => Math.log((share + 1e-9) / (rest + 1e-9));
  const centipawns = (WIN_CURVE_WIDTH_CP / 2) * (logOdds(win, draw + loss) - logOdds(loss, draw + win));
  return Math.round(Math.max(-MOST_CP_FROM_WDL, Math.min(MOST_CP_FROM_WDL, centipawns))) + 0;
}

/** For engines that give a score alone. */
export function estimateWdl(score: Score): Wdl {
  if ('mate' in score) return score.mate > 0 ? [1000, 0, 0] : [0, 0, 1000];
  const wins = (cp: number): number =>
    Math.round(1000 / (1 + Math.exp((EVEN_ODDS_OF_WINNING_CP - cp) / WIN_CURVE_WIDTH_CP)));
  return [wins(score.cp), 1000 - wins(score.cp) - wins(-score.cp), wins(-score.cp)];
}
