import { describe, expect, test } from 'vitest';
import { makeFen, parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { isPromotion, promotionType } from '../../../core/chess/move.ts';
import { isNoisy, legalMoves } from '../../../core/chess/movegen.ts';
import { isDrawInSearch } from '../../../core/chess/outcome.ts';
import { QUEEN } from '../../../core/chess/pieces.ts';
import { seeGe } from '../../../core/chess/see.ts';
import { FEATURES_782, PLANES_18 } from '../../../core/encoding/inputs.ts';
import { batched } from '../../../core/evaluation/batched.ts';
import { materialBalance, materialEvaluator } from '../../../core/evaluation/material.ts';
import { EvaluationQueue } from '../../../core/search/evaluation-queue.ts';
import { Mcts } from '../../../core/search/mcts/search.ts';
import { searchMinimax } from '../../../core/search/minimax/search.ts';
import { QUIESCENCE_PLIES } from '../../../core/search/minimax/tree.ts';
import { MATE, toScore } from '../../../core/search/score.ts';
import { randomGame } from '../../support/games.ts';

const MIDDLEGAME = 'r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9';

/** Material, and a wobble that differs for every position. */
const worthOf = (position) => materialBalance(position.board, position.side) + (position.keyLo % 30);

/** Has a policy, and keeps the positions of each batch. */
function recordingEvaluator() {
  const batches = [];
  let queued = [];
  return {
    batches,
    hasPolicy: true,
    add(position, { moves }) {
      const weights = moves.map((move) => (position.victimOf(move) ? 20 : 1 + (((move ^ position.keyHi) >>> 0) % 5)));
      const total = weights.reduce((sum, weight) => sum + weight);
      const priors = Float32Array.from(weights, (weight) => weight / total);
      queued.push({ key: `${position.keyLo} ${position.keyHi}`, centipawns: worthOf(position), priors });
    },
    async run() {
      batches.push(queued);
      queued = [];
      return batches.at(-1);
    },
  };
}

function searcher(kind, { evaluator = recordingEvaluator(), cache = 1 << 16, ...given } = {}) {
  const settings = { beam: Infinity, batchSize: 16, capacity: 1e6, cpuct: 1, fpuReduction: 0.3, ...given };
  const queue = new EvaluationQueue(evaluator, cache);
  const mcts = new Mcts(queue);
  return async (fen, limits, { moves = [], multiPv = 1, shouldStop = () => false } = {}) => {
    const reports = [];
    const request = { game: { fen, moves, chess960: false }, limits, softMs: Infinity, multiPv, options: {} };
    const context = { shouldStop, now: () => 0, report: (report) => reports.push(report) };
    const choice = await (kind === 'mcts'
      ? mcts.search(settings, request, context)
      : searchMinimax(queue, settings, request, context));
    return { ...reports.at(-multiPv), ...choice, lines: reports.slice(-multiPv) };
  };
}

describe.each(['minimax', 'mcts'])('%s', (kind) => {
  const search = (fen, limits, extras?) => searcher(kind)(fen, limits, extras);
  const nodes = 5000;

  test('finds a mate with its distance and its line, for either side, and ends there', async () => {
    const ladder = await search('7k/8/8/8/8/8/R7/1R2K3 w - - 0 1', {});
    expect([ladder.score, ladder.pv.length]).toEqual([{ mate: 2 }, 3]);
    expect((await search('7k/R7/8/8/8/8/8/1R2K3 b - - 0 1', {})).score).toEqual({ mate: -1 });
  });

  test('does not stalemate when winning, and repeats when losing', async () => {
    const searchMoves = ['f1f7', 'f1f6'];
    expect((await search('7k/5n2/8/8/8/8/8/K4Q2 w - - 0 1', { nodes: 500, searchMoves })).move).toBe('f1f6');
    const moves = 'a1a2 e8e7 a2a1 e7e8 a1a2 e8e7 a2a1'.split(' ');
    const lost = await search('4k3/8/8/8/8/8/8/Q3K3 w - - 0 1', { nodes: 500 }, { moves });
    expect(lost).toMatchObject({ move: 'e7e8', score: { cp: 0 } });
  });

  test('takes a free piece, and leaves a poisoned pawn', async () => {
    expect((await search('4k3/p7/8/3r4/8/8/8/3QK3 w - - 0 1', { nodes: 300 })).move).toBe('d1d5');
    expect((await search('4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1', { nodes: 300 })).move).not.toBe('d1d5');
  });

  test('keeps to a node limit exactly, and hears a stop within a batch', async () => {
    expect((await search(MIDDLEGAME, { nodes: 1234 })).nodes).toBe(1234);
    const evaluator = recordingEvaluator();
    const melee = '1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w - - 0 1';
    const { move } = await searcher(kind, { evaluator })(melee, {}, { shouldStop: () => true });
    expect(move).toMatch(/^[a-h][1-8][a-h][1-8]$/);
    expect(evaluator.batches.length).toBeLessThanOrEqual(2);
  });

  test.each([8, 64])('fills batches of %i, and evaluates hardly anything twice', async (batchSize) => {
    const evaluator = recordingEvaluator();
    await searcher(kind, { evaluator, batchSize, cache: 1 << 20 })(MIDDLEGAME, { nodes });
    const keys = evaluator.batches.flat().map(({ key }) => key);
    expect(Math.max(...evaluator.batches.map(({ length }) => length))).toBe(batchSize);
    expect(keys.length / evaluator.batches.length).toBeGreaterThan(0.6 * batchSize);
    expect(new Set(keys).size).toBeGreaterThan(0.99 * keys.length);
  });

  test('goes on when memory is short', async () => {
    expect((await searcher(kind, { capacity: 200, cache: 100 })(MIDDLEGAME, { nodes })).nodes).toBe(nodes);
  });

  test.each([Number.NaN, Infinity, -1e9, 0.5])('never takes a value of %d for a mate', async (value) => {
    const evaluator = batched({ evaluate: () => value });
    expect(Number.isInteger((await searcher(kind, { evaluator })(START_FEN, { depth: 2 })).score.cp)).toBe(true);
  });

  test.each(['add', 'run'])("searches as before once the evaluator's %s has thrown", async (method) => {
    const evaluator = recordingEvaluator();
    const sound = evaluator[method];
    let calls = 0;
    evaluator[method] = (...args) => {
      if (++calls !== 5) return sound(...args);
      if (method === 'run') sound();
      throw new Error('out of order');
    };
    const flaky = searcher(kind, { evaluator });
    await expect(flaky(MIDDLEGAME, { depth: 3 })).rejects.toThrow('out of order');
    expect((await flaky('4k3/p7/8/3r4/8/8/8/3QK3 w - - 0 1', { nodes: 300 })).move).toBe('d1d5');
    expect((await flaky(MIDDLEGAME, { nodes: 500 })).nodes).toBe(500);
  });
});

/** Alpha-beta with no batches, no guesses and no memory. */
function plainScore(position, depth, ply, alpha, beta) {
  const moves = legalMoves(position);
  if (ply > 0 && isDrawInSearch(position, ply)) return 0;
  if (moves.length === 0) return position.inCheck ? ply - MATE : 0;
  if (depth <= -QUIESCENCE_PLIES) return worthOf(position);
  const isQuiescent = depth <= 0 && !position.inCheck;
  let best = isQuiescent ? worthOf(position) : -Infinity;
  for (const move of moves) {
    if (best >= beta) break;
    const isSound = isNoisy(position, move) && seeGe(position, move, 0);
    if (isQuiescent && (!isSound || (isPromotion(move) && promotionType(move) !== QUEEN))) continue;
    position.play(move);
    best = Math.max(best, 0 - plainScore(position, depth - 1, ply + 1, -beta, -Math.max(alpha, best)));
    position.undo();
  }
  return best;
}

test('minimax gives the score of a plain search, whatever its batches and its memory', async () => {
  for (let seed = 0; seed < 8; seed++) {
    let fen;
    for (const { position } of randomGame(seed, { plies: 4 + 25 * seed })) fen = makeFen(position);
    // Random middlegames are full of captures, and slow to search.
    const depth = seed === 0 || seed > 4 ? 3 : 2;
    const expected = plainScore(replay({ fen, moves: [], chess960: false }), depth, 0, -Infinity, Infinity);
    for (const settings of [{ batchSize: 1 }, { batchSize: 200 }, { batchSize: 16, capacity: 0, cache: 50 }]) {
      expect((await searcher('minimax', settings)(fen, { depth })).score, fen).toEqual(toScore(expected));
    }
  }
});

test("each of minimax's lines has the score that its move has alone", async () => {
  const { lines } = await searcher('minimax')(MIDDLEGAME, { depth: 3 }, { multiPv: 4 });
  for (const { pv, score } of lines) {
    expect((await searcher('minimax')(MIDDLEGAME, { depth: 3, searchMoves: [pv[0]] })).score).toEqual(score);
  }
});

test.each([
  ['a policy', recordingEvaluator],
  ['values alone', () => batched(materialEvaluator)],
])('a beam by %s saves nodes, and go mate looks beyond it', async (_, makeEvaluator) => {
  const searchWith = (beam) => searcher('minimax', { evaluator: makeEvaluator(), beam });
  const [narrow, wide] = [await searchWith(2)(START_FEN, { depth: 4 }), await searchWith(99)(START_FEN, { depth: 4 })];
  expect(narrow.nodes).toBeLessThan(wide.nodes / 2);
  const zugzwang = await searchWith(1)('kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1', { mate: 2 });
  expect(zugzwang).toMatchObject({ move: 'a1a6', score: { mate: 2 } });
});

test('a beam of one claims no mate that another reply escapes', async () => {
  // After Ra1, the capture that the policy prefers allows Ra8 mate, and any move of a pawn by the king does not.
  const { score } = await searcher('minimax', { beam: 1 })('6k1/5ppp/8/8/8/2p5/1P6/1R4K1 w - - 0 1', {
    depth: 4,
    searchMoves: ['b1a1'],
  });
  expect(score).toHaveProperty('cp');
});

test('MCTS takes over the part of its tree that the game has reached, and no other', async () => {
  const search = searcher('mcts');
  const { pv } = await search(MIDDLEGAME, { nodes: 5000 });
  const kept = await search(MIDDLEGAME, { nodes: 1 }, { moves: pv.slice(0, 2) });
  expect(kept.pv.length).toBeGreaterThan(1);
  expect(kept.pv).toEqual(pv.slice(2));
  expect((await search(MIDDLEGAME, { nodes: 1 })).pv).toHaveLength(1);
});

test.each([
  [PLANES_18, ['0 1', '0 90']],
  [FEATURES_782, ['0 60', '40 60']],
])('the cache tells apart the counters that the encoding %# holds', (encoding, counters) => {
  const queue = new EvaluationQueue({ ...recordingEvaluator(), extraKey: encoding.counter }, 1 << 10);
  const request = (counter) => queue.request(parseFen(`4k3/p7/8/8/8/8/P7/4K3 w - - ${counter}`));
  const [first, second] = counters.map(request);
  expect(second).not.toBe(first);
  expect(request(counters[1])).toBe(second);
});
