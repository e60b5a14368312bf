/** With a policy, minimax spends its evaluations on the moves that are likely and that can still matter. */

/** A move loses a ply each time that it is this many times less likely than the likeliest. */
const ODDS_PER_PLY = 3;
/** A move is taken to gain at most this many centipawns more than it captures, for each ply that is left. */
const FUTILITY_PER_PLY = 150;
const MAX_FUTILITY_DEPTH = 2;

/** Returns how many plies less a move is searched at first. A reduced move still gets its quiescence search. */
export function reductionOf(prior: number, highestPrior: number, depth: number): number {
  const plies = Math.floor(Math.log(highestPrior / prior) / Math.log(ODDS_PER_PLY));
  return Math.max(0, Math.min(depth - 1, plies || 0));
}

/** Returns how far a score may plausibly move from the static evaluation within `depth` plies, in centipawns. */
export function futilityMargin(depth: number): number {
  return depth > MAX_FUTILITY_DEPTH ? Infinity : FUTILITY_PER_PLY * Math.max(1, depth);
}
