/** `UCI_Elo` weakens play in two ways. Neither depends on the hardware, as long as the clock allows for the nodes. */
import { ELO } from './options.ts';

export interface Handicap {
  /** The search visits at most this many nodes for a move. */
  nodes: number;
  /** An error of up to this many centipawns is added to each evaluation. The error also makes games differ. */
  noise: number;
}

/**
 * docs/mlp.md gives the measured strength of these levels. Between two levels, nodes are interpolated geometrically.
 */
const LEVELS = [
  { elo: 1400, nodes: 100, noise: 218 },
  { elo: 1700, nodes: 170, noise: 180 },
  { elo: 2000, nodes: 1400, noise: 50 },
  { elo: 2300, nodes: 7000, noise: 25 },
  { elo: ELO.max, nodes: 38_000, noise: 0 },
];

/** The highest `UCI_Elo` gives full strength. */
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
