/** What a review says of a move, a side and a game. docs/review.md explains each figure. */
import type { Score } from '../../core/engine.ts';

export type Mark = 'inaccuracy' | 'mistake' | 'blunder';
export type Phase = 'opening' | 'middlegame' | 'endgame';
export type Side = 'white' | 'black';

export interface MoveReview {
  /** The game's first move is ply 1. */
  ply: number;
  /** This is the move's number as a scoresheet has it. */
  number: number;
  side: Side;
  phase: Phase;
  /** The move was played in this position. */
  fen: string;
  /** The move is in UCI notation. */
  move: string;
  san: string;
  /** The score after the move is from White's view. Checkmate is `{ mate: 0 }`. */
  score: Score;
  /** These are White's expected scores before and after the move, from 0 to 1. */
  chances: [before: number, after: number];
  /** The mover gave up this much expected score, from 0 to 1. */
  loss: number;
  centipawnLoss: number;
  mark?: Mark;
  /** This is the judge's choice, which may be the move played. Its score is from White's view. */
  best: { move: string; san: string; score: Score; pv: string[] };
  /** Players of this rating choose the move played, and the best move, with these probabilities. */
  people: { rating: number; played: number; best: number };
  /** The higher this is, the more the move is one of a strong player. */
  ratingEvidence: number;
}

export interface MoveSummary {
  moves: number;
  /** This is the mean of the moves' `loss`. */
  meanLoss: number;
  meanCentipawnLoss: number;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
}

export interface RatingEstimate {
  /** The rating is on Lichess's scale. */
  rating: number;
  /** Nine players in ten who play so are rated from `low` to `high`. */
  low: number;
  high: number;
}

export interface SideReview extends MoveSummary {
  name: string | null;
  /** The game's tags give this rating. */
  rating: number | null;
  /** Accuracy runs from 0 to 100. It and the estimate are `null` for a side that made no move. */
  accuracy: number | null;
  estimate: RatingEstimate | null;
}

export interface GameReview {
  white: SideReview;
  black: SideReview;
  opening: string | null;
  result: string;
  chess960: boolean;
  moves: MoveReview[];
}
