import { expect, test } from 'vitest';
import { drawHumanMoves } from '../../../arena/analysis/human-moves.ts';
import { sumByBand } from '../../../arena/analysis/likeness.ts';
import { scratchFile } from '../../data/support.ts';
import { expectRefusal } from '../../support/cli.ts';
import { CLOCKED_GAME } from '../../support/games.ts';

const judged = (move, cp) => ({ move, score: { cp } });
/** Lichess's curve gives 300 centipawns an expected score of 0.751. */
const [BEST, BLUNDER] = [judged('e2e4', 0), judged('f2f3', -300)];

test('sums up each band by itself, and leaves out an empty one', () => {
  const rows = [
    { rating: 900, best: BEST, human: BLUNDER, played: BLUNDER },
    { rating: 1000, best: BEST, human: BLUNDER, played: BEST },
    { rating: 2000, best: BEST, human: BEST, played: BEST },
  ];
  const { bands, all } = sumByBand(rows, [1100, 2000]);
  expect(bands.map(({ band }) => band)).toEqual(['under 1100', '2000 and up']);
  expect(bands[0]).toMatchObject({
    positions: 2,
    meanRating: 950,
    sameMove: 0.5,
    engine: { meanLoss: expect.closeTo(0.1255, 3), blunders: 0.5 },
    people: { meanLoss: expect.closeTo(0.251, 3), blunders: 1 },
    times: undefined,
  });
  expect(all.sameMove).toBeCloseTo(2 / 3);
});

test('times are compared by their logarithms', () => {
  const correlationWith = (engineMsOf) => {
    const rows = Array.from({ length: 12 }, (_, at) => {
      const spentMs = 1000 * 2 ** at - 500;
      return { rating: 1500, best: BEST, human: BEST, played: BEST, timing: { spentMs }, engineMs: engineMsOf(at) };
    });
    return sumByBand(rows, [1000]).all.times?.correlation;
  };
  expect(correlationWith((at) => 1000 * 3 ** at - 500)).toBeCloseTo(1);
  expect(correlationWith((at) => 1000 * 2 ** (12 - at) - 500)).toBeCloseTo(-1);
  expect(correlationWith(() => 500)).toBeUndefined();
});

test('draws moves by band, speed and clock', async () => {
  const selection = {
    files: [scratchFile('a.pgn', CLOCKED_GAME)],
    bands: [1500],
    positions: 9,
    skipPlies: 2,
    minClock: 0,
    seed: 1,
  };
  const movesOf = async (change) =>
    (await drawHumanMoves({ ...selection, ...change }, {})).map(({ move }) => move).sort();
  expect(await movesOf({})).toEqual(['a7a6', 'b8c6', 'f1b5', 'g1f3']);
  expect(await movesOf({ minClock: 170 })).toEqual(['b8c6', 'f1b5', 'g1f3']);
  expect(await movesOf({ positions: 1 })).toHaveLength(2);
  await expect(movesOf({ speeds: ['bullet'] })).rejects.toThrow(/no move by a rated player/);
});

test('refuses bad bands, and an output that is its input', async () => {
  const games = scratchFile('a.pgn', CLOCKED_GAME);
  await expectRefusal(['likeness', 'human', games, '--bands', '2000,1000'], /rising numbers/);
  await expectRefusal(['likeness', 'human', games, '--chart', games, '--force'], /a\.pgn/);
});
