/** Measures a move's loss in expected score, on a curve that is fitted to human games. */
import type { Score } from '../engine.ts';

/** Lichess's fit of results to centipawns. An engine's own curve is so steep that most beginners' games look decided. */
const LOGIT_PER_CENTIPAWN = 0.00368;
/** An expected score this close to 0 or 1, about eight pawns, no longer tells a good move from a bad one. */
const SATURATION = 0.05;
const MATE_CP = 100_000;

/** A quicker mate is worth more, and so is a slower defeat. */
export function centipawnsOf(score: Score): number {
  return 'cp' in score ? score.cp : (score.mate > 0 ? MATE_CP : -MATE_CP) - score.mate;
}

/** The expected score runs from 0, a sure loss, to 1, a sure win. */
export function expectedScore(score: Score): number {
  return 1 / (1 + Math.exp(-LOGIT_PER_CENTIPAWN * centipawnsOf(score)));
}

/** The expected score that the side to move gives up, which is never negative. */
export function lossOf(best: Score, played: Score): number {
  return Math.max(0, expectedScore(best) - expectedScore(played));
}

/** Whether the game is as good as won, or lost, with either move. */
export function isSaturated(best: Score, played: Score): boolean {
  const scores = [best, played].map(expectedScore);
  return scores.every((score) => score < SATURATION) || scores.every((score) => score > 1 - SATURATION);
}
