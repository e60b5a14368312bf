import { describeRun, describeSides, TURNING_POINTS } from '../review/describe.ts';
import type { FileReview } from '../review/review-file.ts';
import { movesBy, type Overview, type ReviewedGame, turningPoints } from '../review/summary.ts';
import type { MoveReview, MoveSummary } from '../review/types.ts';
import { errorText, MARKS, moveText, peopleText, playersText } from '../review/wording.ts';
import { chancesChart } from './charts.ts';
import { diagram, pieceSet } from './diagram.ts';
import { html, type Markup, note, page, section, summaryList, table } from './html.ts';
import { percent } from './summary-rows.ts';

/** Beyond this many games, a browser would be slow to open the page. */
const MAX_GAMES_DRAWN = 200;
const MARK_COLORS = { inaccuracy: '#3a8fc7', mistake: '#d98200', blunder: '#cc3328' };
const BETTER_COLOR = '#1f8a4c';
const ERROR_HEADINGS = ['Mean loss', 'Inaccuracies', 'Mistakes', 'Blunders'];

export function reviewReport(review: FileReview): string {
  const { games, player, summary } = review;
  const subject = player ?? (games.length === 1 ? playersText(games[0]) : `${games.length} games`);
  return page(
    `Review of ${subject}`,
    summaryList(describeRun(review)),
    games.length > 1 || player !== null ? overviewSections(summary) : [],
    games.slice(0, MAX_GAMES_DRAWN).map(gameSection),
    games.length > MAX_GAMES_DRAWN
      ? note(`Only the first ${MAX_GAMES_DRAWN} games are drawn. The tables cover all.`)
      : [],
    pieceSet(),
  );
}

function errorCells({ meanLoss, inaccuracies, mistakes, blunders }: MoveSummary): (string | number)[] {
  return [percent(meanLoss), inaccuracies, mistakes, blunders];
}

function overviewSections({ phases, openings }: Overview): Markup[] {
  const byPhase = phases.map((row) => [row.phase, row.moves, ...errorCells(row)]);
  const byOpening = openings.map((row) => [
    `${row.opening ?? 'Unnamed'}, as ${row.side}`,
    row.games,
    row.score === null ? '' : percent(row.score),
    row.accuracy === null ? '' : `${row.accuracy.toFixed(0)}%`,
    ...errorCells(row),
  ]);
  return [
    section('By phase', table(['Phase', 'Moves', ...ERROR_HEADINGS], byPhase)),
    section('By opening', table(['Opening', 'Games', 'Score', 'Accuracy', ...ERROR_HEADINGS], byOpening)),
  ];
}

function gameSection(game: ReviewedGame): Markup {
  const points = game.moves.map(({ number, side, chances, mark }) => ({
    move: number + (side === 'white' ? 0 : 0.5),
    chances: chances[1],
    ...(mark && game.sides.includes(side) && { color: MARK_COLORS[mark], sign: MARKS[mark].sign }),
  }));
  return section(
    `${game.number}. ${playersText(game)}, ${game.result}`,
    summaryList([['Opening', game.opening ?? 'unnamed'], ...describeSides(game)]),
    chancesChart(points),
    html`<div class="diagrams">${turningPoints(movesBy(game.sides, game.moves), TURNING_POINTS).map(turningPoint)}</div>`,
  );
}

function turningPoint(error: MoveReview): Markup {
  const arrows = [
    { move: error.move, color: MARK_COLORS.blunder },
    { move: error.best.move, color: BETTER_COLOR },
  ];
  return html`<figure>${diagram(error.fen, arrows)}<figcaption><b>${moveText(error)}</b> ${errorText(error)} ${peopleText(error)}</figcaption></figure>`;
}
