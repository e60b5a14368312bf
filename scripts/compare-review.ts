/**
 * Compares a review with the `%eval` that Lichess's own analysis left in the same games.
 *
 * usage: rookery review GAMES.pgn --json > REVIEW.json; npx tsx scripts/compare-review.ts GAMES.pgn REVIEW.json
 */
import { readFileSync } from 'node:fs';
import type { FileReview } from '../arena/review/review-file.ts';
import { SIDES } from '../arena/review/summary.ts';
import { accuracyOf, chancesOf } from '../arena/review/verdict.ts';
import { sum } from '../arena/stats/elo.ts';
import { splitGames } from '../core/chess/pgn-parser.ts';

/** Lichess takes this for White's lead at the start. */
const START = { cp: 15 };
const [LARGE_LOSS, REAL_LOSS] = [0.2, 0.08];

function chancesIn(comment = ''): number | undefined {
  const [, mate, number] = /\[%eval (#?)(-?[\d.]+)/.exec(comment) ?? [];
  return number === undefined ? undefined : chancesOf(mate ? { mate: Number(number) } : { cp: 100 * Number(number) });
}

const games = splitGames(readFileSync(process.argv[2], 'utf8'));
const review: FileReview = JSON.parse(readFileSync(process.argv[3], 'utf8'));
const [found, confirmed, gaps]: number[][] = [[], [], []];
for (const game of review.games) {
  let before = chancesOf(START);
  const theirs = game.moves.map((move) => {
    // A mate has no `%eval`, and loses nothing.
    const chances: [number, number] = [before, chancesIn(games[game.number - 1].comments.get(move.ply)) ?? before];
    [, before] = chances;
    return { ...move, chances, loss: Math.max(0, (chances[0] - chances[1]) * (move.side === 'white' ? 1 : -1)) };
  });
  for (const { loss, mark } of theirs) {
    if (loss >= LARGE_LOSS) found.push(Number(mark === 'mistake' || mark === 'blunder'));
    if (mark === 'blunder') confirmed.push(Number(loss >= REAL_LOSS));
  }
  for (const side of SIDES) gaps.push((game[side].accuracy ?? 0) - (accuracyOf(theirs, side) ?? 0));
}
console.log(`${sum(found)} of their ${found.length} losses of 20% are marked as a mistake or a blunder`);
console.log(`${sum(confirmed)} of our ${confirmed.length} blunders lose 8% by their figures`);
const [gap, bias] = [gaps.map(Math.abs), gaps].map((values) => (sum(values) / values.length).toFixed(2));
console.log(`over ${gaps.length} sides, the accuracy differs by ${gap} points on average, and is ${bias} higher`);
