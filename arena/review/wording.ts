/** Puts a review into words, for the PGN, the terminal, the report and the page alike. */
import type { Score } from '../../core/engine.ts';
import type { GameReview, Mark, MoveReview, MoveSummary, RatingEstimate } from './types.ts';

export const MARKS: Record<Mark, { name: string; sign: string; nag: number }> = {
  inaccuracy: { name: 'Inaccuracy', sign: '?!', nag: 6 },
  mistake: { name: 'Mistake', sign: '?', nag: 2 },
  blunder: { name: 'Blunder', sign: '??', nag: 4 },
};

/** Writes a score as `%eval` takes it: in pawns, or as `#3` for a mate. */
export function evalText(score: Score): string {
  return 'cp' in score ? (score.cp / 100).toFixed(2) : `#${score.mate}`;
}

export function shareText(share: number): string {
  return share < 0.005 ? 'under 1%' : `${Math.round(100 * share)}%`;
}

export function moveText({ number, side, san, mark }: MoveReview): string {
  return `${number}${side === 'white' ? '.' : '...'} ${san}${mark ? MARKS[mark].sign : ''}`;
}

export function playersText({ white, black }: GameReview): string {
  return `${white.name ?? 'White'} - ${black.name ?? 'Black'}`;
}

export function peopleText({ people, san, move, best }: MoveReview): string {
  const instead = best.move === move ? '' : `, and ${shareText(people.best)} find ${best.san}`;
  return `At ${people.rating}, ${shareText(people.played)} of players choose ${san}${instead}.`;
}

/** Says what is wrong with a marked move. */
export function errorText({ best, score, side, loss }: MoveReview): string {
  const mates = (given: Score): boolean => 'mate' in given && given.mate > 0 === (side === 'white');
  if (mates(best.score)) return `It misses a mate with ${best.san}.`;
  return `It ${'mate' in score && !mates(score) ? 'allows a mate' : `loses ${shareText(loss)} of a point`}; ${best.san} was better.`;
}

export function estimateText(estimate: RatingEstimate | null): string {
  return estimate ? `${estimate.rating} (${estimate.low} to ${estimate.high})` : 'unknown';
}

export function errorsText({ inaccuracies, mistakes, blunders }: MoveSummary): string {
  return `inaccuracies ${inaccuracies}, mistakes ${mistakes}, blunders ${blunders}`;
}
