/** This interface is for evaluators that are fast only on many positions at once, such as neural networks. */
import type { Move } from '../chess/move.ts';
import type { Position } from '../chess/position.ts';
import type { Clock } from '../clock.ts';

/** The chances of a win, a draw and a loss are for the side to move, in thousandths. */
export type Wdl = [win: number, draw: number, loss: number];

/** The context holds what an evaluator needs beyond the position and the position's own move history. */
export interface EvaluationContext {
  /**
   * The priors follow the order of these moves, which are all the legal ones. Without the moves, no priors are
   * computed.
   */
  moves?: readonly Move[];
  /** The evaluator imitates a player of this rating. Without a rating, the evaluator does its best. */
  rating?: number;
  /** The player that is imitated has this much time. */
  clock?: Clock;
  /** If true, the evaluation has `unmasked`, where the network allows. */
  wantsUnmasked?: boolean;
}

/** Describes how far a person's `logTime` for a move lies from `usualLogTime`. */
export interface ThinkTime {
  /** This is the mean for a move that was certain to be played. */
  mean: number;
  /** The mean grows by this times -ln(the move's probability). */
  perSurprise: number;
  deviation: number;
}

/** An evaluation is from the view of the side to move. */
export interface Evaluation {
  centipawns: number;
  /** A network's own value runs from -1 to 1. Of WDL, it is the chance of a win less that of a loss. */
  value?: number;
  wdl?: Wdl;
  /** Each of the context's moves has a probability here. The probabilities add up to 1. */
  priors?: Float32Array;
  thinkTime?: ThinkTime;
  /**
   * A network that also scores illegal moves reports the legal moves' total probability, and whether its top move is
   * legal.
   */
  unmasked?: { legalShare: number; isTopLegal: boolean };
}

export interface BatchEvaluator {
  /** An evaluator with a policy gives priors when the context lists the moves. */
  readonly hasPolicy: boolean;
  /** If true, the evaluator's centipawns stand for values, as `centipawnsOfValue` converts them. */
  readonly hasValue?: boolean;
  /**
   * Gives any input that the Zobrist key leaves out, such as a move counter. A cache must add this number to its key.
   */
  readonly extraKey?: (position: Position) => number;
  /** Queues a position that has a legal move. The position is encoded at once, so the caller may go on changing it. */
  add(position: Position, context: EvaluationContext): void;
  /** Evaluates the queued positions in order, and empties the queue. Runs must not overlap. */
  run(): Promise<Evaluation[]>;
}
