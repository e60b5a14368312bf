/** Compares the distribution of each contender's errors with that of the humans. */

import { centipawnsOf, isSaturated, lossOf } from '../../core/evaluation/move-loss.ts';
import { binOf, ERROR_TABLE_VERSION, type ErrorTable, LOSS_EDGES } from '../../engines/potato/error-table.ts';
import { mean } from '../stats/elo.ts';
import type { Contender, StudyRow } from './error-job.ts';
import { type ErrorSums, type JudgedMove, sumErrors } from './error-sums.ts';

export type Mover = Contender | 'human';

export const MOVER_NAMES: Record<Mover, string> = {
  human: 'Humans',
  potato: 'potato',
  model: 'First proposal',
  nollm: 'NoLLM',
  random: 'Random mover',
  stockfish: 'Stockfish, skill 0',
};

/** Scores are clamped to this, so that one move in a decided game cannot swamp the rest. */
const MAX_CP = 1000;

const cappedCp = ({ score }: JudgedMove): number => Math.max(-MAX_CP, Math.min(MAX_CP, centipawnsOf(score)));
const ownExpectation = ({ wdl }: JudgedMove): number => (wdl ? (wdl[0] + wdl[1] / 2) / 1000 : NaN);

/** A move's loss is measured on three scales. potato is calibrated only on the first. */
const SCALES = {
  expectedScore: (best: JudgedMove, played: JudgedMove): number => lossOf(best.score, played.score),
  stockfishWdl: (best: JudgedMove, played: JudgedMove): number =>
    Math.max(0, ownExpectation(best) - ownExpectation(played)),
  centipawns: (best: JudgedMove, played: JudgedMove): number => Math.max(0, cappedCp(best) - cappedCp(played)),
};
type Scale = keyof typeof SCALES;

/** The random mover's `humanMoves` is the expected share. */
export interface MoverSummary extends ErrorSums {
  mover: Mover;
  /** Each scale gives a Wasserstein distance from the humans' losses. */
  distance: Record<Scale, number>;
}

/** Returns the mean gap between values of the same rank. The two samples must have the same size. */
export function wassersteinDistance(first: readonly number[], second: readonly number[]): number {
  const [a, b] = [first, second].map((values) => Float64Array.from(values).sort());
  return mean(Array.from(a, (value, rank) => Math.abs(value - b[rank])));
}

export function lossesOf(rows: readonly StudyRow[], mover: Mover, scale: Scale = 'expectedScore'): number[] {
  return rows.map(({ best, moves }) => SCALES[scale](best, moves[mover] as JudgedMove));
}

export function moversIn(rows: readonly StudyRow[]): Mover[] {
  return Object.keys(rows[0].moves) as Mover[];
}

export function summarise(rows: readonly StudyRow[]): MoverSummary[] {
  return moversIn(rows).map((mover) => {
    const distanceOn = (scale: Scale): number =>
      wassersteinDistance(lossesOf(rows, mover, scale), lossesOf(rows, 'human', scale));
    return {
      mover,
      ...sumErrors(rows.map(({ best, moves }) => ({ best, human: moves.human, played: moves[mover] as JudgedMove }))),
      ...(mover === 'random' && { humanMoves: mean(rows.map(({ legalMoves }) => 1 / legalMoves)) }),
      distance: {
        expectedScore: distanceOn('expectedScore'),
        stockfishWdl: distanceOn('stockfishWdl'),
        centipawns: distanceOn('centipawns'),
      },
    };
  });
}

/** The rows must have the moves of `model` and `random`. */
export function makeErrorTable(rows: readonly StudyRow[]): ErrorTable {
  const countsOf = (mover: Mover): number[] => {
    const counts = LOSS_EDGES.map(() => 0);
    for (const { best, moves } of rows) {
      const { score } = moves[mover] as JudgedMove;
      if (!isSaturated(best.score, score)) counts[binOf(LOSS_EDGES, lossOf(best.score, score))]++;
    }
    return counts;
  };
  return {
    version: ERROR_TABLE_VERSION,
    edges: LOSS_EDGES,
    humans: countsOf('human'),
    model: countsOf('model'),
    random: countsOf('random'),
  };
}
