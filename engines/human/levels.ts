/** A level says how a player of one rating picks a move. docs/human.md gives the measured likeness of each. */
import type { Clock } from '../../core/clock.ts';

export interface Level {
  /** Candidates are drawn with chances proportional to their probabilities to the power of 1 / this. */
  temperature: number;
  /** The search checks all the candidates together with this many nodes. It always completes depth 1. */
  nodes: number;
  /** A move's logit falls by this for each point of `worthOf` that the search sees it lose. */
  care: number;
  /** Against a bare king, a move's logit falls by 1 for this many centipawns of progress that it wastes. */
  wastePerLogit: number;
}

/** `scripts/calibrate-human.ts` fits the temperatures and the care, so that the engine's errors match people's. */
export const LEVELS: readonly (Level & { rating: number })[] = [
  { rating: 600, temperature: 1.25, nodes: 1, care: 0, wastePerLogit: 40 },
  { rating: 1000, temperature: 1.08, nodes: 1, care: 0.01, wastePerLogit: 20 },
  { rating: 1400, temperature: 1.02, nodes: 100, care: 0.017, wastePerLogit: 10 },
  { rating: 1800, temperature: 0.82, nodes: 500, care: 0.025, wastePerLogit: 6 },
  { rating: 2200, temperature: 0.69, nodes: 3000, care: 0.07, wastePerLogit: 4 },
  { rating: 2600, temperature: 0.65, nodes: 20_000, care: 0.22, wastePerLogit: 2 },
];

/** Interpolates between the rows. Nodes grow geometrically. */
export function levelAt(rating: number): Level {
  const above = LEVELS.findIndex((row, at) => at > 0 && row.rating >= rating);
  const [low, high] = [LEVELS[above - 1], LEVELS[above]];
  const share = (rating - low.rating) / (high.rating - low.rating);
  const between = (key: keyof Level): number => low[key] + (high[key] - low[key]) * share;
  return {
    temperature: between('temperature'),
    nodes: Math.round(low.nodes * (high.nodes / low.nodes) ** share),
    care: between('care'),
    wastePerLogit: between('wastePerLogit'),
  };
}

/** With this much time for the rest of the game, a player keeps the whole level. */
const UNHURRIED_MS = 90_000;
/** The time for the rest of the game includes the increments of this many moves. */
const MOVES_AHEAD = 20;

/** As time runs short, people play what comes to mind: the temperature tends to 1, and the care to 0. */
export function hurried(level: Level, clock: Clock | undefined): Level {
  if (!clock) return level;
  const calm = Math.min(1, (clock.ownMs + MOVES_AHEAD * clock.incrementMs) / UNHURRIED_MS);
  return { ...level, temperature: 1 + (level.temperature - 1) * calm, care: level.care * calm };
}
