/**
 * A move is played with a chance proportional to prior ^ (1 / temperature) x exp(care x worth). Adding Gumbel noise to
 * the logits and taking the largest draws from that distribution. The noise is added first, so that only the few moves
 * that still have a chance need a search.
 */
import type { Score } from '../../core/engine.ts';
import { centipawnsOf, expectedScore } from '../../core/evaluation/move-loss.ts';
import type { Random } from '../../core/random.ts';
import type { Level } from './levels.ts';

export const CANDIDATES = 5;
/** Until this move, people's openings vary about as much as the network expects, whatever their level. */
const FIRST_MOVE_AFTER_OPENING = 8;
/** Expected score hardly changes in a decided game, so each pawn also counts for this many points of its own. */
const POINTS_PER_PAWN = 2;
/** A mate counts as this lead, less a step for each move that it takes. No other lead counts as more. */
const MATE_CENTIPAWNS = 3000;
const CENTIPAWNS_PER_MATING_MOVE = 50;
/** Against a bare king, no move counts as wasting more than this, so that a beginner sometimes stalemates. */
const MOST_WASTE = 150;

/** With a lead of this many centipawns, a move that repeats a position has its logit lowered by the penalty. */
const AHEAD_CP = 150;
const REPETITION_PENALTY = 5;

export interface CheckedMove {
  /** The logit includes the noise. */
  logit: number;
  /** The score is for the side to move. */
  score: Score;
  /** The network sees too little history to know that a move repeats a position, which a person would. */
  repeats?: boolean;
}

export function temperatureAt({ temperature }: Level, moveNumber: number): number {
  const opening = Math.max(0, 1 - (moveNumber - 1) / (FIRST_MOVE_AFTER_OPENING - 1));
  return temperature + Math.max(0, 1 - temperature) * opening;
}

/** Returns all the moves in the order in which they come to the player's mind. */
export function drawCandidates<Option extends { probability: number }>(
  moves: readonly Option[],
  temperature: number,
  random: Random,
): (Option & { logit: number })[] {
  const gumbel = (): number => -Math.log(-Math.log(random.fraction()));
  return moves
    .map((move) => ({ ...move, logit: Math.log(move.probability + Number.MIN_VALUE) / temperature + gumbel() }))
    .sort((a, b) => b.logit - a.logit);
}

/** A point is one percent of the expected score. */
function worthOf(score: Score): number {
  const lead =
    'cp' in score
      ? Math.max(-MATE_CENTIPAWNS, Math.min(MATE_CENTIPAWNS, score.cp))
      : Math.sign(score.mate) * MATE_CENTIPAWNS - CENTIPAWNS_PER_MATING_MOVE * score.mate;
  return 100 * expectedScore(score) + (POINTS_PER_PAWN * lead) / 100;
}

/** `isMating` says that the opponent has a bare king, and is lost. */
export function choose<Checked extends CheckedMove>(
  candidates: readonly Checked[],
  { care, wastePerLogit }: Level,
  isMating: boolean,
): Checked {
  const best = Math.max(...candidates.map(({ score }) => centipawnsOf(score)));
  const waste = (score: Score): number =>
    Math.min(MOST_WASTE, (best - centipawnsOf(score)) * ('mate' in score ? CENTIPAWNS_PER_MATING_MOVE : 1));
  const appeal = ({ logit, score, repeats }: Checked): number =>
    logit +
    care * worthOf(score) -
    (isMating ? waste(score) / wastePerLogit : 0) -
    (repeats && best >= AHEAD_CP ? REPETITION_PENALTY : 0);
  return candidates.reduce((chosen, other) => (appeal(other) > appeal(chosen) ? other : chosen));
}
