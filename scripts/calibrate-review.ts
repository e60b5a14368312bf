/**
 * Fits the model by which a review estimates a rating, or measures the shipped model. For measuring, the players of the
 * file are sorted by rating and taken ten at a time, as if each ten were one player's ten games.
 *
 * usage: npx tsx scripts/calibrate-review.ts fit|measure GAMES.pgn COUNT
 */
import { openInNode } from '../api/open-in-node.ts';
import type { Analyst } from '../arena/review/analyst.ts';
import { estimateRating, PEOPLE_ENGINE, type RatingModel, ratingEvidence } from '../arena/review/people.ts';
import { gamesOf, stretchesOf, withoutClaim } from '../arena/review/stretch.ts';
import { mean } from '../arena/stats/elo.ts';
import { SourceKeeper } from '../core/chess/pgn-source.ts';
import { treeOf } from '../core/chess/pgn-tree.ts';
import { Random } from '../core/random.ts';
import { readPgn } from '../data/formats/pgn.ts';
import { ratingOf } from '../data/formats/pgn-fields.ts';

const GAMES_PER_PLAYER = 10;
const MIN_PLIES = 10;

interface Seat {
  rating: number;
  evidence: number[];
}

async function seatsIn(path: string, count: number): Promise<Seat[]> {
  const games = [];
  for await (const game of readPgn(path, new SourceKeeper()))
    if (game.moves.length >= MIN_PLIES && !game.tags.has('FEN')) games.push(game);
  const client = await openInNode(PEOPLE_ENGINE);
  const people: Analyst = async ({ game, limits, options }) => (await client.search(game, limits, { options })).lines;
  const seats: Seat[] = [];
  for (const played of new Random(1).shuffle(games).slice(0, count)) {
    const both = ['WhiteElo', 'BlackElo'].map(
      (tag): Seat => ({ rating: ratingOf(played.tags.get(tag)) ?? 0, evidence: [] }),
    );
    for (const stretch of stretchesOf(treeOf(played))) {
      for (const [at, game] of gamesOf(stretch).slice(0, -1).entries()) {
        const ply = game.moves.length;
        both[ply % 2].evidence.push(
          await ratingEvidence(people, withoutClaim(game), stretch.game.moves[ply], stretch.movers[at].clock),
        );
      }
    }
    seats.push(...both.filter(({ rating }) => rating > 0));
  }
  await client.close();
  return seats;
}

/** Fits the line by least squares, in which a game weighs as much as it has moves. */
function fit(seats: readonly Seat[]): RatingModel {
  const moves = seats.flatMap(({ rating, evidence }) => evidence.map((value) => ({ rating, value })));
  const [meanRating, meanEvidence] = [mean(moves.map(({ rating }) => rating)), mean(moves.map(({ value }) => value))];
  const variance = mean(moves.map(({ rating }) => (rating - meanRating) ** 2));
  const evidencePerPoint =
    mean(moves.map(({ rating, value }) => (rating - meanRating) * (value - meanEvidence))) / variance;
  const missOf = ({ rating, evidence }: Seat): number =>
    mean(evidence) - meanEvidence - evidencePerPoint * (rating - meanRating);
  const moveVariance = mean(seats.map((seat) => seat.evidence.length * missOf(seat) ** 2));
  return { meanRating, meanEvidence, evidencePerPoint, moveVariance };
}

function measure(seats: readonly Seat[], games: number): object {
  const sorted = seats.toSorted((a, b) => a.rating - b.rating);
  const players = Array.from({ length: Math.floor(sorted.length / games) }, (_, at) => {
    const group = sorted.slice(at * games, (at + 1) * games);
    const { rating = 0, low = 0, high = 0 } = estimateRating(group.flatMap(({ evidence }) => evidence)) ?? {};
    const truth = mean(group.map((seat) => seat.rating));
    return { truth, error: Math.abs(rating - truth), isCovered: low <= truth && truth <= high };
  });
  const middle = players[players.length >> 1].truth;
  return {
    ...{ games, players: players.length, meanError: mean(players.map(({ error }) => error)) },
    withinInterval: mean(players.map(({ isCovered }) => Number(isCovered))),
    errorOfGuessingTheMedian: mean(players.map(({ truth }) => Math.abs(truth - middle))),
  };
}

const [task, path, count] = process.argv.slice(2);
const seats = await seatsIn(path, Number(count));
console.log(task === 'fit' ? fit(seats) : [1, GAMES_PER_PLAYER].map((games) => measure(seats, games)));
