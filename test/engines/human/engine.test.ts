import fc from 'fast-check';
import { expect, test } from 'vitest';
import { START_FEN } from '../../../core/chess/fen.ts';
import { affordableMs } from '../../../engines/human/pace.ts';
import { ask, movesBySeed } from './support.ts';

const START = { fen: START_FEN };
const MIDDLEGAME = { fen: 'r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 0 12' };
const RECAPTURE = {
  fen: START_FEN,
  moves: 'e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1 f7f6 d2d4 e5d4 d1d4 d8d4'.split(' '),
};
const clocks = (ms, incrementMs = 0) => ({
  whiteTimeMs: ms,
  blackTimeMs: ms,
  whiteIncrementMs: incrementMs,
  blackIncrementMs: incrementMs,
});

async function thinkTimes(game, limits) {
  const times = [];
  for (let Seed = 1; Seed <= 21; Seed++) {
    const { notices } = await ask(game, { Seed }, limits);
    times.push(Number(/^thinktime (\d+)$/.exec(notices.join())[1]));
  }
  return times.sort((a, b) => a - b);
}

test('a seed gives the same move whatever came before, and whatever MultiPV and the limits are', async () => {
  const moves = await movesBySeed(8, MIDDLEGAME, { UCI_Elo: 2200 });
  expect(await movesBySeed(8, MIDDLEGAME, { UCI_Elo: 2200, MultiPV: 30 }, { nodes: 1 })).toEqual(moves);
  expect(new Set(moves).size).toBeGreaterThan(1);
});

test("a person's last seconds change its moves, and an engine test's clock does not", async () => {
  const movesAt = (limits) => movesBySeed(20, MIDDLEGAME, { UCI_Elo: 1000 }, limits);
  const untimed = await movesAt({});
  expect(await movesAt(clocks(5000, 50))).toEqual(untimed);
  expect(await movesAt(clocks(5000))).not.toEqual(untimed);
});

test.each([600, 2600])('level %d opens in several ways', async (UCI_Elo) => {
  expect(new Set(await movesBySeed(20, START, { UCI_Elo })).size).toBeGreaterThan(2);
});

test("MatchOpponent plays at the opponent's rating, within the range", async () => {
  const matching = (rating) => ({ MatchOpponent: true, UCI_Elo: 1900, UCI_Opponent: `none ${rating} human Ann` });
  const linesOf = async (options) => (await ask(MIDDLEGAME, { ...options, Seed: 1, MultiPV: 3 })).lines;
  expect(await linesOf(matching(1130))).toEqual(await linesOf({ UCI_Elo: 1130 }));
  expect(await linesOf(matching(100))).toEqual(await linesOf({ UCI_Elo: 600 }));
  expect(await linesOf(matching('none'))).toEqual(await linesOf({ UCI_Elo: 1900 }));
  expect(await linesOf({ UCI_Elo: 1130 })).not.toEqual(await linesOf({ UCI_Elo: 1900 }));
});

test('a master sees through a trap that beginners fall into, except in a scramble', async () => {
  // 4. Nxe5 loses material to 4... Qg5.
  const trap = { fen: START_FEN, moves: 'e2e4 e7e5 g1f3 b8c6 f1c4 c6d4 f3e5 d8g5'.split(' ') };
  const takesOnF7 = async (UCI_Elo, limits) =>
    (await movesBySeed(20, trap, { UCI_Elo }, limits)).filter((move) => move === 'e5f7').length;
  expect(await takesOnF7(900)).toBeGreaterThan(4);
  expect(await takesOnF7(2600)).toBe(0);
  expect(await takesOnF7(2600, clocks(3000))).toBeGreaterThan(0);
});

test('a recapture is quicker than a decision, and a short clock quicker than a long one', async () => {
  const median = async (game, ms) => (await thinkTimes(game, clocks(ms)))[10];
  expect(2 * (await median(RECAPTURE, 500_000))).toBeLessThan(await median(MIDDLEGAME, 500_000));
  expect(2 * (await median(MIDDLEGAME, 40_000))).toBeLessThan(await median(MIDDLEGAME, 500_000));
  const times = await thinkTimes(MIDDLEGAME, clocks(500_000));
  expect(times.at(-1)).toBeGreaterThan(2 * times[0]);
  expect((await ask(MIDDLEGAME)).notices).toEqual([]);
});

test('the longest waits leave a reserve of time, however long the game is', () => {
  const ms = (max) => fc.integer({ min: 0, max });
  const leavesReserve = (baseMs, incrementMs, overheadMs) => {
    let ownMs = baseMs;
    for (let move = 0; move < 300; move++) {
      ownMs -= affordableMs({ ownMs, opponentMs: baseMs, incrementMs }, overheadMs);
      expect(ownMs).toBeGreaterThanOrEqual(Math.min(baseMs, 800) - 1e-6);
      ownMs += incrementMs;
    }
  };
  fc.assert(fc.property(ms(600_000), ms(30_000), ms(1000), leavesReserve), { seed: 1, numRuns: 30 });
});

test.each([600, 1000, 1400, 1800])('level %d sees that a stalemate is a draw', async (UCI_Elo) => {
  const game = { fen: '7k/8/8/8/8/8/8/KQ6 w - - 0 60' };
  const { lines } = await ask(game, { UCI_Elo, MultiPV: 50 });
  expect(lines.find(({ pv }) => pv[0] === 'b1g6').score).toEqual({ cp: 0 });
});
