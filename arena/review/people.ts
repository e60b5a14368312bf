/** Asks the policy engine what people play, and estimates a player's rating from that. */
import { type Game, replay } from '../../core/chess/game.ts';
import { type Clock, limitsOfClock } from '../../core/clock.ts';
import { ELO, LIMIT_STRENGTH } from '../../engines/policy/options.ts';
import { mean } from '../stats/elo.ts';
import type { AnalysedLine, Analyst } from './analyst.ts';
import type { RatingEstimate } from './types.ts';

export const PEOPLE_ENGINE = 'policy';
export const RATINGS = { min: ELO.min, max: ELO.max, usual: ELO.default };

/** This is added to a probability before its logarithm is taken, so that one slip of the mouse does not outweigh a game. */
const SLIP = 0.002;
/** The policy is asked at these ratings. The weights come from a regression of players' ratings on the logarithms. */
const WITNESSES = [
  { rating: 800, weight: -0.32 },
  { rating: 1600, weight: -0.68 },
  { rating: 2400, weight: 1 },
];
/** Before any move is seen, a player's rating is taken to be normally distributed like this. */
const PRIOR = { mean: 1650, deviation: 550 };
const Z_90 = 1.645;

/** A player's mean evidence is taken to rise in a straight line with the rating. `scripts/calibrate-review.ts` fits this. */
export interface RatingModel {
  meanRating: number;
  meanEvidence: number;
  evidencePerPoint: number;
  /** The mean evidence of one game scatters round that line with this variance, divided by the game's moves. */
  moveVariance: number;
}

const RATING_MODEL: RatingModel = {
  meanRating: 1877,
  meanEvidence: 0.04304,
  evidencePerPoint: 0.0001875,
  moveVariance: 0.3867,
};
/** A player's own style, and the speeds and rating pools of the games, shift an estimate by about this many points. */
const STYLE_DEVIATION = 120;

export function nearestRating(rating: number): number {
  return Math.max(RATINGS.min, Math.min(RATINGS.max, Math.round(rating)));
}

export interface Poll {
  game: Game;
  rating: number;
  clock?: Clock;
  /** The lines are for these moves, or else for this many of the likeliest. */
  moves: string[] | number;
}

export async function pollPeople(people: Analyst, { game, rating, clock, moves }: Poll): Promise<AnalysedLine[]> {
  const [MultiPV, searchMoves] = typeof moves === 'number' ? [moves] : [new Set(moves).size, moves];
  const limits = { searchMoves, ...(clock && limitsOfClock(clock, replay(game).side)) };
  const options = { [LIMIT_STRENGTH.name]: true, [ELO.name]: nearestRating(rating), MultiPV };
  return (await people({ game, limits, options })).toSorted((a, b) => (b.probability ?? 0) - (a.probability ?? 0));
}

export function probabilityOf(move: string, lines: readonly AnalysedLine[]): number {
  return lines.find(({ pv }) => pv[0] === move)?.probability ?? 0;
}

/** The evidence is the logarithm of how much likelier the move is from a master than from weaker players. */
export async function ratingEvidence(people: Analyst, game: Game, move: string, clock?: Clock): Promise<number> {
  let evidence = 0;
  for (const { rating, weight } of WITNESSES) {
    const lines = await pollPeople(people, { game, rating, clock, moves: [move] });
    evidence += weight * Math.log(SLIP + probabilityOf(move, lines));
  }
  return evidence;
}

/** With few moves, the estimate stays near the mean of all players. */
export function estimateRating(evidence: readonly number[]): RatingEstimate | null {
  if (evidence.length === 0) return null;
  const { meanRating, meanEvidence, evidencePerPoint, moveVariance } = RATING_MODEL;
  const suggested = meanRating + (mean(evidence) - meanEvidence) / evidencePerPoint;
  const variance = moveVariance / evidence.length / evidencePerPoint ** 2 + STYLE_DEVIATION ** 2;
  const trust = PRIOR.deviation ** 2 / (PRIOR.deviation ** 2 + variance);
  const [rating, error] = [PRIOR.mean + trust * (suggested - PRIOR.mean), Z_90 * Math.sqrt(trust * variance)];
  const rounded = (value: number): number => Math.max(100, 10 * Math.round(value / 10));
  return { rating: rounded(rating), low: rounded(rating - error), high: rounded(rating + error) };
}
