/** Converts between scores and the chances of a win, a draw and a loss. All are for the side to move. */
import type { Score, Wdl } from '../engine.ts';

/** A logistic curve from a score to the chance of winning, in centipawns. Losing mirrors it, and the rest is draws. */
export interface WinCurve {
  /** A lead of this size wins half its games. */
  evenOdds: number;
  /** The odds grow e times with each such step. */
  width: number;
}

/**
 * Stockfish, whose scores the networks learn, scales them so that a lead of 100 wins half its games. This is wider than
 * its own curve, since weaker play is less sure. It is an estimate, and was not fitted to games.
 */
const USUAL_CURVE: WinCurve = { evenOdds: 100, width: 70 };

/** Scores derived from chances are clamped to this, since near-certain chances say nothing of the lead's size. */
const MOST_CP_FROM_WDL = 1000;

export function winChance({ evenOdds, width }: WinCurve, centipawns: number): number {
  return 1 / (1 + Math.exp((evenOdds - centipawns) / width));
}

export function wdlOn(curve: WinCurve, score: Score): Wdl {
  if ('mate' in score) return score.mate > 0 ? [1000, 0, 0] : [0, 0, 1000];
  const [wins, losses] = [score.cp, -score.cp].map((lead) => Math.round(1000 * winChance(curve, lead)));
  return [wins, 1000 - wins - losses, losses];
}

/** Rounds probabilities to thousandths that add up. */
export function wdlOfChances(win: number, loss: number): Wdl {
  const wins = Math.round(1000 * win);
  const losses = Math.min(1000 - wins, Math.round(1000 * loss));
  return [wins, 1000 - wins - losses, losses];
}

/** This serves engines that report a score without chances. */
export function estimateWdl(score: Score): Wdl {
  return wdlOn(USUAL_CURVE, score);
}

/** Inverts `estimateWdl` approximately, for networks that give chances without a score. */
export function centipawnsFromChances(win: number, draw: number, loss: number): number {
  // The curve's odds of a win are exp((cp - even) / width), and of a loss exp((-cp - even) / width).
  const logOdds = (share: number, rest: number): number => Math.log((share + 1e-9) / (rest + 1e-9));
  const centipawns = (USUAL_CURVE.width / 2) * (logOdds(win, draw + loss) - logOdds(loss, draw + win));
  return Math.round(Math.max(-MOST_CP_FROM_WDL, Math.min(MOST_CP_FROM_WDL, centipawns))) + 0;
}
