/** Matches and ratings in words. */
import { describePlayer, type Fact, percent } from '../facts.ts';
import type { SprtResult } from '../stats/sprt.ts';
import type { MatchResult } from './match.ts';
import type { RatingResult } from './rate.ts';
import type { Faults, Standing } from './scoresheet.ts';

function signed(elo: number): string {
  return `${elo > 0 ? '+' : ''}${elo.toFixed(1)}`;
}

export function describeScore({ wins, draws, losses }: Pick<Standing, 'wins' | 'draws' | 'losses'>): string {
  return `+${wins} =${draws} -${losses}`;
}

function describeEstimate([value, low, high]: (number | null)[], write: (value: number) => string): string {
  if (value !== null) {
    const ends = [low, high].map((end) => (end === null ? 'no limit' : write(end)));
    return `${write(value)} (95%: ${ends.join(' to ')})`;
  }
  if (low !== null) return `above ${write(low)}: every pair was won, which gives only a bound`;
  if (high !== null) return `below ${write(high)}: every pair was lost, which gives only a bound`;
  return 'unknown: no pair of games was finished';
}

function describeFaults({ timeLosses, illegalMoves, crashes }: Faults): string {
  return `time losses ${timeLosses}, illegal moves ${illegalMoves}, crashes ${crashes}`;
}

function describeSprt({ elo0, elo1, model, llr, lowerBound, upperBound, accepted }: SprtResult): string {
  const verdict = accepted ? `${accepted} accepted` : 'undecided';
  const bounds = `${lowerBound.toFixed(2)}, ${upperBound.toFixed(2)}`;
  return `${verdict}: LLR ${llr.toFixed(2)} (${bounds}) for [${elo0}, ${elo1}] ${model} Elo`;
}

/** Short enough to follow a progress bar. */
export function describeProgress(result: MatchResult): string {
  const { elo, eloError, sprt } = result;
  const eloText = elo === null || eloError === null ? '' : `, Elo ${signed(elo)} ± ${eloError.toFixed(1)}`;
  return `${describeScore(result)}${eloText}${sprt ? `, LLR ${sprt.llr.toFixed(2)}` : ''}`;
}

export function describeMatch(result: MatchResult): Fact[] {
  const { players, games, score, unfinished, sprt, complete } = result;
  const facts = players.map((player, at): Fact => ['AB'[at], describePlayer(player)]);
  const notes = [score !== null && `${percent(score)} for A`, unfinished > 0 && `${unfinished} unfinished`];
  facts.push(
    ['Games', [`${games}: ${describeScore(result)}`, ...notes, !complete && 'interrupted'].filter(Boolean).join(', ')],
    ['Pairs', `${result.pairs}: [${result.pentanomial.join(', ')}] with 0, ½, 1, 1½ and 2 points for A`],
    ['Elo', describeEstimate([result.elo, result.eloLow, result.eloHigh], signed)],
  );
  if (sprt) facts.push(['SPRT', describeSprt(sprt)]);
  return [...facts, ...players.map((player, at): Fact => [`Faults of ${'AB'[at]}`, describeFaults(player)])];
}

export function describeRating({ rating, ratingLow, ratingHigh, search, match, note }: RatingResult): Fact[] {
  const steps = search.map((step) => `${describeScore(step)} at ${step.level}`).join(', ');
  const facts: Fact[] = steps ? [['Search', steps]] : [];
  if (!match) return [['Rating', 'unknown: interrupted during the search for a level'], ...facts];
  const estimate = describeEstimate([rating, ratingLow, ratingHigh], (value) => value.toFixed(0));
  return [['Rating', estimate], ['Note', note], ...facts, ...describeMatch(match)];
}
