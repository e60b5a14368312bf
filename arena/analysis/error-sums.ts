/** Sums up how a player's moves compare with the best moves, and with the moves of people. */

import type { Report } from '../../core/engine.ts';
import { lossOf } from '../../core/evaluation/move-loss.ts';
import { mean } from '../stats/elo.ts';

/** A blunder gives up this much of the expected score, as on Lichess. */
export const BLUNDER_LOSS = 0.15;

export type JudgedMove = { move: string } & Pick<Report, 'score' | 'wdl'>;

export interface JudgedChoice {
  best: JudgedMove;
  human: JudgedMove;
  played: JudgedMove;
}

export interface ErrorSums {
  /** This share of the moves equals the human's move. */
  humanMoves: number;
  /** The loss is measured in expected score, from 0 to 1. */
  meanLoss: number;
  /** This share of the moves are blunders. */
  blunders: number;
}

export function sumErrors(choices: readonly JudgedChoice[]): ErrorSums {
  const losses = choices.map(({ best, played }) => lossOf(best.score, played.score));
  return {
    humanMoves: mean(choices.map(({ human, played }) => Number(played.move === human.move))),
    meanLoss: mean(losses),
    blunders: mean(losses.map((loss) => Number(loss >= BLUNDER_LOSS))),
  };
}
