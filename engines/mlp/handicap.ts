/** What `UCI_Elo` takes away. Neither limit depends on the hardware, as long as the clock allows for the nodes. */
import { ELO } from './options.ts';

export interface Handicap {
  /** For a move. */
  nodes: number;
  /** The largest error added to an evaluation, in centipawns. It also makes games differ. */
  noise: number;
}

/** docs/mlp.md has what these measure. Between two, nodes grow by a constant factor. */
const LEVELS = [
  { elo: 1400, nodes: 140, noise: 180 },
  { elo: 1700, nodes: 300, noise: 135 },
  { elo: 2000, nodes: 2500, noise: 40 },
  { elo: 2300, nodes: 55_000, noise: 10 },
  { elo: ELO.max, nodes: 300_000, noise: 0 },
];

/** The top of the range is full strength. */
export function handicapFor(elo: number): Handicap {
  const above = LEVELS.findIndex((level) => level.elo > elo);
  if (above < 0) return { nodes: Infinity, noise: 0 };
  const [low, high] = [LEVELS[above - 1], LEVELS[above]];
  const share = (elo - low.elo) / (high.elo - low.elo);
  return {
    nodes: Math.round(low.nodes * (high.nodes / low.nodes) ** share),
    noise: Math.round(low.noise + (high.noise - low.noise) * share),
  };
}
