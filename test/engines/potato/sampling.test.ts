import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { isSaturated, lossOf } from '../../../core/evaluation/move-loss.ts';
import { Deliberation } from '../../../engines/potato/deliberation.ts';
import { acceptance, parseErrorTable } from '../../../engines/potato/error-table.ts';
import { randomProposer } from '../../../engines/potato/proposer.ts';
import { assetPath } from '../../../runtime/os/paths.ts';

const errors = parseErrorTable(readFileSync(assetPath('test/engines/potato/fixtures/errors-v1.json'), 'utf8'));

/** One move from the start position, with a judge that knows `scores`, the best first. */
async function deliberate(scores, propose, options) {
  const notices = [];
  const judge = {
    name: 'Table',
    async appraise(_, { moves = Object.keys(scores) }) {
      return [{ pv: [moves[0]], score: { cp: scores[moves[0]] }, depth: 1, nodes: 1 }];
    },
    close: async () => {},
  };
  const proposer = { name: 'gguf' as const, begin: (task) => async () => ({ move: propose(task.random) }) };
  const team = { proposer, fastProposer: randomProposer, judge, errors, notify: (text) => notices.push(text) };
  const request = { game: NEW_GAME, limits: {}, softMs: Infinity, multiPv: 1, options };
  const { move } = await new Deliberation(team, request, {
    shouldStop: () => false,
    now: () => 0,
    report: () => {},
  }).choose();
  return { move, notices };
}

test("turns the proposer's distribution of errors into the humans'", async () => {
  const scores = { e2e4: 0, a2a3: -50, f2f3: -400 };
  const propose = (random) => random.pick([...'aaabbbcccc'].map((kind) => ({ a: 'e2e4', b: 'a2a3', c: 'f2f3' })[kind]));
  const counts = { e2e4: 0, a2a3: 0, f2f3: 0 };
  for (let seed = 1; seed <= 2000; seed++)
    counts[(await deliberate(scores, propose, { Seed: seed, MaxAttempts: 20 })).move]++;
  for (const [move, share] of Object.entries({ e2e4: 0.6, a2a3: 0.3, f2f3: 0.1 })) {
    expect(Math.abs(counts[move] / 2000 - share)).toBeLessThan(0.03);
  }
});

test.each([1500, -1500])('uses every attempt at %i centipawns, and plays the best in centipawns', async (lead) => {
  const proposals = ['a2a3', 'b2b3', 'c2c3'];
  const scores = { e2e4: lead, a2a3: lead - 200, b2b3: lead - 50, c2c3: lead - 100 };
  const { move, notices } = await deliberate(scores, () => proposals.shift(), { MaxAttempts: 3 });
  expect(move).toBe('b2b3');
  expect(notices.map((text) => text.split(' ').at(-1))).toEqual(['held', 'held', 'held', 'Table']);
  expect(notices.at(-1)).toContain('by retry attempts 3');
});

test('plays a bad move when it has no other', async () => {
  const { move, notices } = await deliberate({ e2e4: 0, f2f3: -400 }, () => 'f2f3', { MaxAttempts: 1, Seed: 1 });
  expect(move).toBe('f2f3');
  expect(notices.at(-1)).toContain('by model attempts 1');
});

test('measures losses, mates too', () => {
  expect(lossOf({ cp: 0 }, { cp: -100 })).toBeCloseTo(0.091, 3);
  expect(lossOf({ cp: 0 }, { cp: 30 })).toBe(0);
  expect(lossOf({ mate: 2 }, { mate: -1 })).toBe(1);
  expect(isSaturated({ mate: 1 }, { cp: 900 })).toBe(true);
  expect(isSaturated({ mate: 1 }, { mate: -3 })).toBe(false);
});

test('accepts by the ratio of the two distributions', () => {
  expect([0, 0.05, 0.5].map((loss) => acceptance(errors, 'model', loss))).toEqual([1, 0.5, 0.125]);
  expect(acceptance(errors, 'random', 0.05)).toBe(0.25);
});

test.each([
  [{ version: 2 }, /version 1/],
  [{ humans: [1, 2] }, /equally long/],
  [{ model: [1, -2, 3] }, /none negative/],
  [{ edges: [0.1, 0.01, 1] }, /rise to 1/],
])('refuses a table with %j', (change, cause) => {
  expect(() => parseErrorTable(JSON.stringify({ ...errors, ...change }))).toThrow(cause);
});

test('a table that is not JSON is refused in one line', () => {
  expect(() => parseErrorTable('{\n  "edges": [\n    NaN,\n    1]}')).toThrow(/^[^\n]*not valid JSON$/);
});
