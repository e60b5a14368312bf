/** Judges moves and games by the thresholds and the formulas that Lichess publishes. */

import type { Score } from '../../core/engine.ts';
import { centipawnsOf, expectedScore } from '../../core/evaluation/move-loss.ts';
import { BLUNDER_LOSS } from '../analysis/error-sums.ts';
import { mean, sum } from '../stats/elo.ts';
import type { Mark, MoveReview, Side } from './types.ts';

/** A greater lead than this many centipawns, or a mate, counts as no more. */
const DECISIVE_CP = 1000;
const WINNING_CP = 700;
/** A move gets the first mark whose loss of expected score it reaches. */
const LOSSES: readonly [Mark, number][] = [
  ['blunder', BLUNDER_LOSS],
  ['mistake', 0.1],
  ['inaccuracy', 0.05],
];
/** A move's accuracy is `scale * exp(-decay * points lost) + offset`, for a game of 100 points. */
const ACCURACY = { scale: 103.1668, decay: 0.04354, offset: -2.1669 };
/** A move's weight is the standard deviation of the chances round it, in points, within these bounds. */
const WEIGHT = { min: 0.5, max: 12 };
const WINDOW_PLIES = { min: 2, max: 8 };

function clamp(value: number, { min, max }: { min: number; max: number }): number {
  return Math.max(min, Math.min(max, value));
}

export function cappedCentipawns(score: Score): number {
  return clamp(centipawnsOf(score), { min: -DECISIVE_CP, max: DECISIVE_CP });
}

/** Gives the expected score, from 0 to 1, of the side from whose view `score` is. */
export function chancesOf(score: Score): number {
  return expectedScore({ cp: cappedCentipawns(score) });
}

export function chancesLost(best: Score, played: Score): number {
  return Math.max(0, chancesOf(best) - chancesOf(played));
}

/** Both scores are from the mover's view. To miss or allow a mate is an error even in a game that is all but decided. */
export function markOf(best: Score, played: Score): Mark | undefined {
  const mateSign = (score: Score): number => ('mate' in score ? Math.sign(score.mate) : 0);
  if (mateSign(played) < mateSign(best)) {
    const lead = mateSign(best) > 0 ? cappedCentipawns(played) : -cappedCentipawns(best);
    return lead >= DECISIVE_CP ? 'inaccuracy' : lead > WINNING_CP ? 'mistake' : 'blunder';
  }
  return LOSSES.find(([, loss]) => chancesLost(best, played) >= loss)?.[0];
}

function deviationOf(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/**
 * `moves` are those of both sides. The accuracy lies halfway between two means of the side's moves: one that stresses
 * the sharp stretches of the game, and the harmonic mean, which stresses the worst moves.
 */
export function accuracyOf(moves: readonly Pick<MoveReview, 'side' | 'chances'>[], side: Side): number | null {
  const points = moves.flatMap(({ chances }, at) => chances.slice(at === 0 ? 0 : 1)).map((share) => 100 * share);
  const window = clamp(Math.floor(moves.length / 10), WINDOW_PLIES);
  const own = moves.flatMap(({ chances: [before, after], side: mover }, at) => {
    if (mover !== side) return [];
    const loss = Math.max(0, side === 'white' ? before - after : after - before);
    const first = Math.max(0, at + 2 - window);
    const accuracy = ACCURACY.scale * Math.exp(-ACCURACY.decay * 100 * loss) + ACCURACY.offset;
    const weight = clamp(deviationOf(points.slice(first, first + window)), WEIGHT);
    return [{ accuracy: clamp(accuracy, { min: 0, max: 100 }), weight }];
  });
  if (own.length === 0) return null;
  const weighted = sum(own.map(({ accuracy, weight }) => accuracy * weight)) / sum(own.map(({ weight }) => weight));
  const harmonic = own.length / sum(own.map(({ accuracy }) => 1 / Math.max(1, accuracy)));
  return (weighted + harmonic) / 2;
}
