import { expect, test } from 'vitest';
import { logTime, usualLogTime } from '../../../core/encoding/move-facts/clock.ts';
import { streamBatches } from '../../../training/loader/stream.ts';
import { collect, scratchFile } from '../../data/support.ts';
import { CLOCKED_GAME } from '../../support/games.ts';

const TYPES = { int8: Int8Array, int16: Int16Array, int32: Int32Array, float32: Float32Array };

/** Gives each position's tensors as lists, in a random order. */
async function positionsOf(file, settings = {}, reading = {}) {
  const stream = streamBatches({
    ...{ files: [file], encoding: 'move-facts', policyMoves: 0, required: [], split: 'train', validation: 0 },
    ...{ batchSize: 1, epochs: 1, poolSize: 16, shard: { index: 0, count: 1 }, reading: { seed: 1, ...reading } },
    ...settings,
  });
  return (await collect(stream)).map((frame) => {
    let at = 4 + frame.readUInt32LE();
    const tensors = JSON.parse(frame.toString('utf8', 4, at)).tensors.map(({ name, dtype, shape }) => {
      const start = at;
      at += shape.reduce((product, length) => product * length) * TYPES[dtype].BYTES_PER_ELEMENT;
      return [name, [...new TYPES[dtype](Uint8Array.from(frame.subarray(start, at)).buffer)]];
    });
    return Object.fromEntries(tensors);
  });
}

test('a timed move comes with its clocks, and with its time less the usual one', async () => {
  const positions = await positionsOf(scratchFile('a.pgn', CLOCKED_GAME));
  const timed = positions.filter(({ think_time: [time] }) => !Number.isNaN(time));
  expect([timed.length, positions.filter(({ clock_facts }) => clock_facts.some(Boolean)).length]).toEqual([4, 4]);
  const longest = logTime(22_000) - usualLogTime({ ownMs: 180_000, opponentMs: 177_000, incrementMs: 2000 });
  expect(Math.max(...timed.map(({ think_time: [time] }) => time))).toBeCloseTo(longest, 5);
});

test("one player's moves keep the opponent's moves as their history, across pools", async () => {
  const games = scratchFile('a.pgn', `${CLOCKED_GAME}\n`.repeat(20));
  const boardsOf = async (reading) =>
    (await positionsOf(games, {}, reading))
      .filter(({ rating }) => rating[0] === 1800)
      .map(({ board_features }) => board_features);
  const [all, own] = [await boardsOf({}), await boardsOf({ player: 'ann_1' })];
  expect(new Set(own.map(String))).toEqual(new Set(all.map(String)));
  // The slot after the 32 pieces holds the last move, which is left out of some positions on purpose.
  expect(own.filter((features) => features[32] !== 0).length).toBeGreaterThan(0.7 * own.length);
});

test('best play keeps its history, such as the mistake before a puzzle', async () => {
  const rows = Array.from({ length: 40 }, (_, id) => `p${id},6k1/r4ppp/8/8/8/8/5PPP/1R4K1 b - - 0 1,a7a6 b1b8,1500`);
  const best = [scratchFile('puzzles.csv', ['PuzzleId,FEN,Moves,Rating', ...rows].join('\n'))];
  const positions = await positionsOf('', { files: [], best });
  expect(new Set(positions.map(({ rating }) => rating[0]))).toEqual(new Set([0]));
  // The slot after the 10 pieces holds the last move.
  expect(positions.filter(({ board_features }) => board_features[10] !== 0).length).toBeGreaterThan(28);
});

test('soft labels share the target of a rated move, only when they are asked for', async () => {
  const file = scratchFile(
    'a.csv',
    'fen,best,policy,white_elo\n7k/8/8/8/8/8/P7/K7 w - - 0 1,a2a4,a2a3:0.75 a2a4:0.25,1500',
  );
  const targetOf = async (settings) => (await positionsOf(file, settings))[0].target.filter(Boolean).sort();
  expect(await targetOf({})).toEqual([1]);
  expect(await targetOf({ softLabels: 0.4 })).toEqual([expect.closeTo(0.3, 3), expect.closeTo(0.7, 3)]);
  expect((await positionsOf(file, { rating: 2100 }))[0].rating).toEqual([2100]);
});
