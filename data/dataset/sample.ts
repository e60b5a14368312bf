/** The record that every reader yields and every writer takes. */
import type { Move } from '../../core/chess/move.ts';
import { WHITE } from '../../core/chess/pieces.ts';
import { Position } from '../../core/chess/position.ts';
import type { Clock } from '../../core/clock.ts';
import type { Score } from '../../core/engine.ts';
import { CENTIPAWNS_PER_VALUE, forWhite } from '../../core/search/score.ts';

export interface WeightedMove {
  move: Move;
  probability: number;
}

/** The labels of a position. Any of them but the game id may be absent. */
export interface Labels {
  /** Centipawns for the side to move. A mate in N moves is `MATE_SCORE - N`, negated for the side that gets mated. */
  score?: number;
  /** The value from -1 to 1 for the side to move, if the source gives one. `valueFor` falls back on the score. */
  value?: number;
  /** The move played, or the best one. */
  move?: Move;
  /** A probability distribution over moves, with the likeliest move first. */
  policy?: readonly WeightedMove[];
  /** The game's result from White's view: 1, 0 or -1. */
  result?: number;
  whiteRating?: number;
  blackRating?: number;
  /** The time control as in PGN's tag, such as `300+3`. */
  timeControl?: string;
  /** Seconds left to the mover after the move. */
  clock?: number;
  /** A 32-bit id that all positions of one game share, so that a split can keep games whole. */
  game: number;
}

/** A move's timing is worked out from a game's `%clk` comments. */
export interface Timing {
  /** The clocks stood so before the move. */
  clock: Clock;
  spentMs: number;
}

export interface Sample extends Labels {
  /**
   * The samples of a game share one position, which has the history and changes as iteration goes on. Use `copySample`
   * to retain a sample.
   */
  position: Position;
  /** The PGN comment that follows the move. */
  comment?: string;
  timing?: Timing;
  /** A PGN tag gives the mover this name. */
  player?: string;
}

export const MATE_SCORE = 32_000;
/** Scores beyond this are mates. */
export const MAX_CENTIPAWNS = 31_000;
/** A move this many centipawns worse than another is 1/e times as likely. */
export const DEFAULT_TEMPERATURE = 100;
/** In a distribution, a mate that takes one move longer counts as this many centipawns worse. */
const CENTIPAWNS_PER_MATING_MOVE = 200;

/** The copy has a position of its own, without the history. */
export function copySample(sample: Sample): Sample {
  return { ...sample, position: new Position().load(sample.position.toSetup()) };
}

export function moverRating({ position, whiteRating, blackRating }: Sample): number | undefined {
  return position.side === WHITE ? whiteRating : blackRating;
}

function clampCentipawns(centipawns: number): number {
  return Math.max(-MAX_CENTIPAWNS, Math.min(MAX_CENTIPAWNS, Math.round(centipawns))) + 0;
}

export function packScore(score: Score): number {
  if ('cp' in score) return clampCentipawns(score.cp);
  const size = Math.max(MAX_CENTIPAWNS + 1, MATE_SCORE - Math.abs(score.mate));
  return score.mate > 0 ? size : -size;
}

export function unpackScore(score: number): Score {
  if (Math.abs(score) <= MAX_CENTIPAWNS) return { cp: score };
  return { mate: Math.sign(score) * Math.max(0, MATE_SCORE - Math.abs(score)) + 0 };
}

/** Converts a score from White's view to that of the side to move, or the reverse. */
export function flipFor({ side }: Position, score: Score): Score {
  return forWhite(score, side);
}

export function scoreToValue(score: number): number {
  return Math.tanh(score / CENTIPAWNS_PER_VALUE);
}

export function valueFor({ value, score }: Labels): number | undefined {
  return value ?? (score === undefined ? undefined : scoreToValue(score));
}

export function scoreFor({ value, score }: Labels): number | undefined {
  return score ?? (value === undefined ? undefined : clampCentipawns(CENTIPAWNS_PER_VALUE * Math.atanh(value)));
}

/** Packed mate scores differ by 1, so without this a softmax would hardly prefer a mate in one to a mate in five. */
function spreadMates(score: number): number {
  const beyond = Math.max(0, Math.abs(score) - MAX_CENTIPAWNS);
  return score + Math.sign(score) * beyond * (CENTIPAWNS_PER_MATING_MOVE - 1);
}

/** The softmax of the moves' scores. `temperature` is in centipawns. */
export function policyFromScores(
  lines: readonly { move: Move; score: number }[],
  temperature: number = DEFAULT_TEMPERATURE,
): WeightedMove[] {
  const sorted = lines.toSorted((a, b) => b.score - a.score);
  const weights = sorted.map(({ score }) =>
    Math.exp((spreadMates(score) - spreadMates(sorted[0].score)) / temperature),
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return sorted.map(({ move }, rank) => ({ move, probability: weights[rank] / total }));
}

/** Gives the moves equal probabilities, for a source that names several good moves and ranks none. */
export function uniformPolicy(moves: readonly Move[]): WeightedMove[] {
  return moves.map((move) => ({ move, probability: 1 / moves.length }));
}
