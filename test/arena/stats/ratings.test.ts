import fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateElo, scoreOfElo, sum } from '../../../arena/stats/elo.ts';
import { fitRatings } from '../../../arena/stats/ratings.ts';

test('two players get the lead and the interval of their match', () => {
  const pentanomial = [20, 90, 200, 130, 40];
  const [a, b] = fitRatings(2, [{ players: [0, 1], pentanomial }], 1);
  expect(a.elo).toBeCloseTo(estimateElo(pentanomial).elo, 6);
  expect(a.error).toBeCloseTo(estimateElo(pentanomial).eloError, 1);
  expect(b).toEqual({ elo: 0, error: 0 });
});

test('at the fitted ratings, each player has exactly the points that it is expected to have', () => {
  const counts = fc.tuple(fc.nat(50), fc.nat(5), fc.integer({ min: 1, max: 3 }), fc.nat(5), fc.nat(5000));
  const pairs = [
    [0, 1],
    [0, 2],
    [1, 2],
    [3, 2],
    [4, 3],
  ];
  const property = fc.property(fc.array(counts, { minLength: 5, maxLength: 5 }), (all) => {
    const ratings = fitRatings(
      5,
      all.map((pentanomial, at) => ({ players: pairs[at], pentanomial })),
    );
    const surplus = Array(5).fill(0);
    for (const [at, [a, b]] of pairs.entries()) {
      const extra = sum(all[at].map((count, half) => count * (half / 4 - scoreOfElo(ratings[a].elo - ratings[b].elo))));
      surplus[a] += extra;
      surplus[b] -= extra;
    }
    for (const value of [...surplus, sum(ratings.map(({ elo }) => elo))]) expect(value).toBeCloseTo(0, 4);
  });
  fc.assert(property, { seed: 1 });
});

test('a player that won or lost everything has no rating, and equal results are not taken for certainty', () => {
  const results = [
    { players: [0, 1], pentanomial: [0, 0, 0, 0, 9] },
    { players: [1, 2], pentanomial: [0, 0, 30, 0, 0] },
    { players: [2, 3], pentanomial: [0, 0, 0, 0, 9] },
  ];
  const ratings = fitRatings(4, results);
  expect(ratings.map((rating) => rating?.elo)).toEqual([undefined, 0, 0, undefined]);
  expect(ratings[1].error).toBeGreaterThan(10);
  expect(fitRatings(4, results, 0)).toEqual(Array(4).fill(null));
});
