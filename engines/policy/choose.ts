/** From the network's probabilities to one move. Lists of moves are never empty, and have the likeliest first. */
import type { Move } from '../../core/chess/move.ts';
import { countLegalMoves } from '../../core/chess/movegen.ts';
import { isRepetition } from '../../core/chess/outcome.ts';
import type { Position } from '../../core/chess/position.ts';
import type { Random } from '../../core/random.ts';

export interface Candidate {
  move: Move;
  probability: number;
}

// Blundernet's shortlist: the moves within a margin of the likeliest, which narrows as the opening goes by.
const SHORTLIST_LENGTH = 5;
const FIRST_MARGIN = 0.1;
const LAST_MARGIN = 0.01;
const LAST_MARGIN_FROM_MOVE = 20;

/** With a lead of this many centipawns, a draw is a loss. */
const AHEAD_CP = 50;

export function shortlist(candidates: readonly Candidate[], moveNumber: number): Candidate[] {
  const progress = Math.min(1, (moveNumber - 1) / (LAST_MARGIN_FROM_MOVE - 1));
  const least = candidates[0].probability - (FIRST_MARGIN + (LAST_MARGIN - FIRST_MARGIN) * progress);
  return candidates.slice(0, SHORTLIST_LENGTH).filter(({ probability }) => probability >= least);
}

/** Each move's chance is its probability to the power of 1 / `temperature`. */
export function draw(candidates: readonly Candidate[], temperature: number, random: Random): Candidate {
  const [likeliest] = candidates;
  if (temperature === 0) return likeliest;
  const weights = candidates.map(({ probability }) => (probability / likeliest.probability) ** (1 / temperature));
  let left = random.fraction() * weights.reduce((sum, weight) => sum + weight);
  for (const [rank, weight] of weights.entries()) {
    left -= weight;
    if (left < 0) return candidates[rank];
  }
  return likeliest;
}

/**
 * The network sees too little of the past to know a repetition. When it is ahead, this masks stalemates and third
 * repetitions and, if it `presses`, second ones too.
 */
export function withoutDraws(
  position: Position,
  candidates: readonly Candidate[],
  centipawns: number,
  presses: boolean,
): readonly Candidate[] {
  if (centipawns < AHEAD_CP) return candidates;
  const playsOn = ({ move }: Candidate): boolean => {
    position.play(move);
    // A check is not looked into, so that nothing here can learn of a mate.
    const isDraw =
      isRepetition(position, presses ? Infinity : 0) || (!position.inCheck && countLegalMoves(position) === 0);
    position.undo();
    return !isDraw;
  };
  const left = candidates.filter(playsOn);
  return left.length > 0 ? left : candidates;
}
