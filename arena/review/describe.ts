/** Turns the review of a file into summary rows. */
import { describePlayer, percent, type SummaryRow } from '../report/summary-rows.ts';
import type { FileReview } from './review-file.ts';
import { type GamesSummary, movesBy, type ReviewedGame, turningPoints } from './summary.ts';
import type { MoveSummary } from './types.ts';
import { errorsText, errorText, estimateText, moveText, peopleText, playersText } from './wording.ts';

export const TURNING_POINTS = 4;
const OPENINGS_SHOWN = 10;

function playText(summary: MoveSummary & { accuracy?: number | null }): string {
  const accuracy = typeof summary.accuracy === 'number' ? `accuracy ${summary.accuracy.toFixed(0)}%, ` : '';
  return `${accuracy}mean loss ${percent(summary.meanLoss)} (${summary.meanCentipawnLoss.toFixed(0)} cp), ${errorsText(summary)}`;
}

function gamesText(summary: GamesSummary): string {
  return `games ${summary.games}, ${summary.score === null ? '' : `score ${percent(summary.score)}, `}${playText(summary)}`;
}

export function describeSides(game: ReviewedGame): SummaryRow[] {
  return game.sides.map((side) => [
    side === 'white' ? 'White' : 'Black',
    `${playText(game[side])}; plays like ${estimateText(game[side].estimate)}`,
  ]);
}

export function describeRun({ judge, player, games, skipped, summary }: FileReview): SummaryRow[] {
  const rows: SummaryRow[] = [
    ['Judge', describePlayer(judge)],
    [
      'Games',
      `${games.length} reviewed${skipped.length > 0 ? `, ${skipped.length} with a fault left as they were` : ''}`,
    ],
  ];
  if (player !== null) rows.push([player, gamesText(summary)], ['Plays like', estimateText(summary.estimate)]);
  else if (games.length > 1) rows.push(['Both sides', playText(summary)]);
  return rows;
}

/** One game is described by its turning points, and many by phase and opening. */
export function describeReview(review: FileReview): SummaryRow[] {
  const { games, summary } = review;
  if (games.length === 1) {
    const [game] = games;
    return [
      ...describeRun(review),
      ['Game', [playersText(game), game.result, game.opening].filter(Boolean).join(', ')],
      ...describeSides(game),
      ...turningPoints(movesBy(game.sides, game.moves), TURNING_POINTS).map(
        (move): SummaryRow => [moveText(move), `${errorText(move)} ${peopleText(move)}`],
      ),
    ];
  }
  return [
    ...describeRun(review),
    ...summary.phases
      .filter(({ moves }) => moves > 0)
      .map((row): SummaryRow => [`In the ${row.phase}`, `moves ${row.moves}, ${playText(row)}`]),
    ...summary.openings
      .slice(0, OPENINGS_SHOWN)
      .map((row): SummaryRow => [`${row.opening ?? 'Unnamed'}, as ${row.side}`, gamesText(row)]),
  ];
}
