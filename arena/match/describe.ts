/** Turns the results of matches and ratings into summary rows. */
import { describePlayer, percent, type SummaryRow } from '../report/summary-rows.ts';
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

/** Describes the estimate and its interval. `base` is 0 for an Elo difference, or the opponent's level for a rating. */
function describeEstimate(match: MatchResult, base: number, write: (value: number) => string): string {
  const { elo, eloLow, eloHigh, pairs } = match;
  const [value, low, high] = [elo, eloLow, eloHigh].map((lead) => (lead === null ? undefined : write(base + lead)));
  if (value && low && high) return `${value} (95%: ${low} to ${high})`;
  if (value) {
    const bound = low ? `at least ${low}` : high && `at most ${high}`;
    return `${value}, from too few games for a 95% interval${bound ? `, which would say only ${bound}` : ''}`;
  }
  if (pairs === 0) return 'unknown: no pair of games was finished';
  const sweep = `A ${low ? 'won' : 'lost'} ${pairs === 1 ? 'both' : `all ${2 * pairs}`} games`;
  if (low ? Number(eloLow) <= 0 : Number(eloHigh) >= 0) {
    return `unknown: ${sweep}, but that is too few to show which engine is stronger; play more games`;
  }
  return `${low ? `at least ${low}` : `at most ${high}`} (95%): ${sweep}, so the gap may be far wider`;
}

function describeRepeats({ repeats, bookExhausted }: MatchResult): string {
  const ending = bookExhausted ? '; the match ended early, since the book gives no new games' : '';
  return `${repeats} of the games repeat an earlier one, and their pairs are left out below${ending}`;
}

export function describeFaults({ timeLosses, illegalMoves, crashes }: Faults): string {
  return `time losses ${timeLosses}, illegal moves ${illegalMoves}, crashes ${crashes}`;
}

export function describeSprt({ elo0, elo1, model, llr, lowerBound, upperBound, accepted }: SprtResult): string {
  const verdict = accepted ? `${accepted} accepted` : 'undecided';
  const bounds = `${lowerBound.toFixed(2)}, ${upperBound.toFixed(2)}`;
  return `${verdict}: LLR ${llr.toFixed(2)} (${bounds}) for [${elo0}, ${elo1}] ${model} Elo`;
}

/** The text is short enough to follow a progress bar. */
export function describeProgress(result: MatchResult): string {
  const { elo, eloError, sprt } = result;
  const eloText = elo === null || eloError === null ? '' : `, Elo ${signed(elo)} ± ${eloError.toFixed(1)}`;
  return `${describeScore(result)}${eloText}${sprt ? `, LLR ${sprt.llr.toFixed(2)}` : ''}`;
}

export function describeMatch(result: MatchResult): SummaryRow[] {
  const { players, games, score, cutShort, repeats, sprt, complete } = result;
  const rows = players.map((player, at): SummaryRow => ['AB'[at], describePlayer(player)]);
  const notes = [score !== null && `${percent(score)} for A`, cutShort > 0 && `${cutShort} drawn by --max-plies`];
  rows.push([
    'Games',
    [`${games}: ${describeScore(result)}`, ...notes, !complete && 'interrupted'].filter(Boolean).join(', '),
  ]);
  if (repeats > 0) rows.push(['Repeats', describeRepeats(result)]);
  rows.push(
    ['Pairs', `${result.pairs}: [${result.pentanomial.join(', ')}] with 0, ½, 1, 1½ and 2 points for A`],
    ['Elo', describeEstimate(result, 0, signed)],
  );
  if (sprt) rows.push(['SPRT', describeSprt(sprt)]);
  return [...rows, ...players.map((player, at): SummaryRow => [`Faults of ${'AB'[at]}`, describeFaults(player)])];
}

export function describeRating({ level, search, match, note }: RatingResult): SummaryRow[] {
  const steps = search.map((step) => `${describeScore(step)} at ${step.level}`).join(', ');
  const rows: SummaryRow[] = steps ? [['Search', steps]] : [];
  if (!match) return [['Rating', 'unknown: interrupted during the search for a level'], ...rows];
  const estimate = describeEstimate(match, Number(level), (value) => value.toFixed(0));
  return [['Rating', estimate], ['Note', note], ...rows, ...describeMatch(match)];
}
