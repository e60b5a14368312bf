/** Inside a search, a score is one integer for the side to move: centipawns, or near `MATE` for a forced mate. */
import { type Color, WHITE } from '../chess/pieces.ts';
import type { Score } from '../engine.ts';

export const MAX_PLY = 128;
export const DRAW = 0;
/** A mate `n` plies from the root scores `MATE - n`. */
export const MATE = 32_000;
export const INFINITE = MATE + 1;
/** A win that the tablebases show `n` plies from the root scores `TABLEBASE_WIN - n`. Every mate scores more. */
export const TABLEBASE_WIN = MATE - 2 * MAX_PLY;
/** Such a win is reported as this many centipawns, less its distance. */
export const TABLEBASE_WIN_CP = 20_000;
/** No evaluation goes beyond this, and every mate and every win of the tablebases does. */
export const MAX_EVALUATION = TABLEBASE_WIN - 2 * MAX_PLY;

/** A value, from -1 to 1 as datasets and networks give it, is tanh(centipawns / this). */
export const CENTIPAWNS_PER_VALUE = 600;

/** This value is about 4,350 centipawns. Nearer to 1, a float32 has no digits left. */
const MAX_VALUE = 0.999_999;

export function centipawnsOfValue(value: number): number {
  return CENTIPAWNS_PER_VALUE * Math.atanh(Math.max(-MAX_VALUE, Math.min(MAX_VALUE, value)));
}

export function isMate(score: number): boolean {
  return score > TABLEBASE_WIN || score < -TABLEBASE_WIN;
}

/** A decisive score is a mate, or a win or a loss of the tablebases. */
export function isDecisive(score: number): boolean {
  return score > MAX_EVALUATION || score < -MAX_EVALUATION;
}

/** Gives the score for the other side. Plain negation makes -0 of 0, and V8 would then treat every score as a float. */
export function flip(score: number): number {
  return -score | 0;
}

export function toScore(score: number): Score {
  if (!isDecisive(score)) return { cp: score };
  if (!isMate(score)) return { cp: score - Math.sign(score) * (TABLEBASE_WIN - TABLEBASE_WIN_CP) };
  return { mate: Math.sign(score) * Math.ceil((MATE - Math.abs(score)) / 2) };
}

/** Turns a score from the mover's view into one from White's, or back. */
export function forWhite(score: Score, mover: Color): Score {
  if (mover === WHITE) return score;
  return 'cp' in score ? { cp: 0 - score.cp } : { mate: 0 - score.mate };
}
