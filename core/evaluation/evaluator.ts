import type { Move } from '../chess/move.ts';
import type { Position } from '../chess/position.ts';

/** Evaluates positions for a search. */
export interface Evaluator {
  /** If true, a call may take any time, so the search must check the time between any two calls. */
  readonly mayBeSlow?: boolean;
  /**
   * If true, the score depends on the halfmove clock, which the Zobrist key leaves out, so it must not be cached by
   * key.
   */
  readonly readsClock?: boolean;
  /** The alpha-beta search uses this in place of `evaluate`, since it needs no `Position`. */
  readonly incremental?: IncrementalEvaluator;
  /** Returns centipawns for the side to move, which is never in check. The position must be left as it was. */
  evaluate(position: Position): number;
  /** A search calls this hook with its root position before it starts. */
  reset?(position: Position): void;
}

/** Follows a search from the root that `reset` gave. */
export interface IncrementalEvaluator {
  /** The move leads to this ply, and replaces the line from there on. It is `NO_MOVE` for a null move. */
  afterMove(ply: number, move: Move): void;
  /** Returns centipawns for the side to move at this ply of the line. The search itself adds the known endings. */
  evaluateAt(ply: number): number;
}
