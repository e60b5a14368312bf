/** What bounds one search. The first limit reached ends it; with none, only a stop does. */
export interface Limits {
  /** Plies. */
  depth?: number;
  nodes?: number;
  /** Look for a mate in this many moves. */
  mate?: number;
  moveTimeMs?: number;
  /** A clock may be zero or negative, which never means unlimited. */
  whiteTimeMs?: number;
  blackTimeMs?: number;
  whiteIncrementMs?: number;
  blackIncrementMs?: number;
  /** Moves until the next time control. */
  movesToGo?: number;
  /** Choose among these moves only, in coordinate notation. */
  searchMoves?: readonly string[];
  /** Hold the move until told to stop. */
  infinite?: boolean;
  /** Think on the opponent's time: the clock starts at the ponder hit. */
  ponder?: boolean;
}

/** Limits that are the same for every move. */
export type FixedLimits = Pick<Limits, 'depth' | 'nodes' | 'moveTimeMs'>;

/** Whether the search ends by itself once its clock runs. */
export function isBounded(limits: Limits): boolean {
  const { depth, nodes, mate, moveTimeMs, whiteTimeMs, blackTimeMs } = limits;
  return !limits.infinite && (depth ?? nodes ?? mate ?? moveTimeMs ?? whiteTimeMs ?? blackTimeMs) !== undefined;
}
