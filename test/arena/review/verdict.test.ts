import { expect, test } from 'vitest';
import { estimateRating } from '../../../arena/review/people.ts';
import { forLastMover, stretchesOf } from '../../../arena/review/stretch.ts';
import { accuracyOf, markOf } from '../../../arena/review/verdict.ts';
import { splitWithSource, treeOf } from '../../../core/chess/pgn-tree.ts';

// A loss of 5%, 10% and 15% from level is one of 54.5, 110.2 and 168.2 centipawns.
test.each([
  [{ cp: 0 }, { cp: -54 }, undefined],
  [{ cp: 0 }, { cp: -55 }, 'inaccuracy'],
  [{ cp: 0 }, { cp: -111 }, 'mistake'],
  [{ cp: 0 }, { cp: -168 }, 'mistake'],
  [{ cp: 0 }, { cp: -169 }, 'blunder'],
  [{ cp: 2000 }, { cp: 900 }, undefined],
  [{ mate: 2 }, { mate: 9 }, undefined],
  [{ mate: -9 }, { mate: -1 }, undefined],
  [{ mate: 2 }, { cp: 1200 }, 'inaccuracy'],
  [{ mate: 2 }, { cp: 800 }, 'mistake'],
  [{ mate: 2 }, { mate: -2 }, 'blunder'],
  [{ cp: -1200 }, { mate: -2 }, 'inaccuracy'],
  [{ cp: -600 }, { mate: -2 }, 'blunder'],
  [{ cp: 300 }, { mate: 5 }, undefined],
])('from %j to %j is marked %s', (best, played, mark) => {
  expect(markOf(best, played)).toBe(mark);
});

test('a mate is one move further away for the side that has just moved towards it', () => {
  expect([{ mate: 0 }, { mate: -2 }, { mate: 2 }, { cp: 30 }].map(forLastMover)).toEqual([
    { mate: 1 },
    { mate: 3 },
    { mate: -2 },
    { cp: -30 },
  ]);
});

test('accuracy lies between the weighted and the harmonic mean', () => {
  const moves = [
    [0.5, 0.5],
    [0.5, 0.5],
    [0.5, 0.3],
  ].map((chances, at) => ({ chances, side: at % 2 ? 'black' : 'white' }));
  // White's moves have accuracies of 100 and 41.02, with weights of 0.5 and 10.
  expect(accuracyOf(moves, 'white')).toBeCloseTo(((50 + 410.2) / 10.5 + 2 / (1 / 100 + 1 / 41.02)) / 2, 1);
  expect(accuracyOf(moves, 'black')).toBe(100);
  expect(accuracyOf(moves.slice(0, 1), 'black')).toBeNull();
});

test('more moves give a bolder and narrower estimate of the rating', () => {
  const [few, many] = [20, 400].map((count) => estimateRating(Array(count).fill(0.12)));
  expect(many.rating).toBeGreaterThan(few.rating);
  expect(many.high - many.low).toBeLessThan(few.high - few.low);
  expect(estimateRating([])).toBeNull();
});

test("each move is reviewed at its player's rating and clock, up to a null move", () => {
  const pgn = `[WhiteElo "3000"]\n[BlackElo "1.250"]\n[TimeControl "60+1"]\n
1. e4 {[%clk 0:01:00]} e5 {[%clk 0:00:59]} 2. d4 {[%clk 0:00:55]} -- 3. dxe5`;
  const [{ movers, isLast }] = stretchesOf(treeOf(splitWithSource(pgn)[0]));
  expect(isLast).toBe(true);
  expect(movers).toEqual([
    { rating: 2400 },
    { rating: 1250 },
    { rating: 2400, clock: { ownMs: 60_000, opponentMs: 59_000, incrementMs: 1000 } },
  ]);
});
