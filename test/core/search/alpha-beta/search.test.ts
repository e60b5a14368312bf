import { expect, test } from 'vitest';
import { makeFen, parseFen, START_FEN } from '../../../../core/chess/fen.ts';
import { materialEvaluator } from '../../../../core/evaluation/material.ts';
import { unmarked } from '../../../../core/search/alpha-beta/board.ts';
import { searchIteratively } from '../../../../core/search/alpha-beta/iterative-deepening.ts';
import { AlphaBeta } from '../../../../core/search/alpha-beta/search.ts';
import {
  EXACT,
  LOWER_BOUND,
  TranspositionTable,
  WAS_PV,
} from '../../../../core/search/alpha-beta/transposition-table.ts';
import { MATE } from '../../../../core/search/score.ts';
import { boardCode } from '../../../support/board.ts';
import { randomGame } from '../../../support/games.ts';

const newTable = () => new TranspositionTable(new ArrayBuffer(1 << 20));

function search(fen, limits, { evaluator = materialEvaluator, quiescenceDepth = 32, shouldStop = () => false } = {}) {
  const reports = [];
  const request = { game: { fen, moves: [], chess960: false }, limits, softMs: Infinity, multiPv: 1, options: {} };
  const context = { shouldStop, now: () => 0, report: (report) => reports.push(report) };
  const choice = searchIteratively(new AlphaBeta(boardCode, evaluator, newTable()), request, context, quiescenceDepth);
  return { ...reports.at(-1), ...choice };
}

test('finds a mate, with its distance and its whole line, for either side', () => {
  const ladder = search('7k/8/8/8/8/8/R7/1R2K3 w - - 0 1', { depth: 8 });
  expect([ladder.score, ladder.pv.length]).toEqual([{ mate: 2 }, 3]);
  expect(search('7k/R7/8/8/8/8/8/1R2K3 b - - 0 1', { depth: 8 }).score).toEqual({ mate: -1 });
});

test('go mate finds a mate that needs a quiet sacrifice and zugzwang', () => {
  expect(search('kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1', { mate: 2 })).toMatchObject({ move: 'a1a6', score: { mate: 2 } });
});

test.each([
  ['kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1', 'a1a6'],
  ['7r/8/8/8/8/6p1/6PP/5kBK b - - 0 1', 'h8h3'],
])('null-move pruning does not hide the zugzwang of %s', (fen, move) => {
  expect(search(fen, { nodes: 300_000 })).toMatchObject({ move, score: { mate: 2 } });
});

test('saves a lost game by perpetual check, and does not stalemate in a won one', () => {
  expect(search('6k1/6p1/8/7Q/8/8/qr6/rr4NK w - - 0 1', { depth: 9 }).score).toEqual({ cp: 0 });
  expect(search('7k/5n2/8/8/8/8/8/K4Q2 w - - 0 1', { depth: 4, searchMoves: ['f1f7', 'f1f6'] }).move).toBe('f1f6');
});

test('a lead fades as the fifty-move draw comes nearer, unless the evaluator reads the clock itself', () => {
  const scoreAt = (clock, evaluator) =>
    search(`1n2k3/8/8/p7/P7/8/8/RN2K3 w - - ${clock} 90`, { depth: 1 }, { evaluator }).score.cp;
  expect(scoreAt(0)).toBe(500);
  expect(scoreAt(40)).toBeLessThan(500);
  expect(scoreAt(80)).toBeLessThan(scoreAt(40));
  expect(scoreAt(80, { ...materialEvaluator, readsClock: true })).toBe(500);
});

test('quiescence sees the recapture that a depth of 0 misses', () => {
  const poisoned = '4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1';
  expect(search(poisoned, { depth: 1 }, { quiescenceDepth: 0 }).move).toBe('d1d5');
  expect(search(poisoned, { depth: 1 }, { quiescenceDepth: 1 }).move).not.toBe('d1d5');
});

test('keeps to a node limit exactly, and to a stop even in the first iteration', () => {
  expect(search(START_FEN, { nodes: 12_345 }).nodes).toBe(12_345);
  const melee = '1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w - - 0 1';
  let polls = 0;
  expect(search(melee, { depth: 50 }, { shouldStop: () => ++polls > 0 }).move).toMatch(/^[a-h][1-8][a-h][1-8]$/);
  expect(polls).toBeLessThan(3);
});

test.each([Number.NaN, Infinity, -1e9, 0.5])('an evaluation of %d is never taken for a mate', (value) => {
  const { score } = search(START_FEN, { depth: 3 }, { evaluator: { evaluate: () => value } });
  expect(Number.isInteger(score.cp)).toBe(true);
});

test('an incremental evaluator follows the same line as the position, and neither is asked in check', () => {
  const fen = 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1';
  const evaluated = [[], []];
  const evaluate = (position, into) => {
    if (position.inCheck) throw new Error(makeFen(position));
    into.push(makeFen(position));
    return materialEvaluator.evaluate(position);
  };
  const line = [];
  const incremental = {
    afterMove: (ply, move) => line.splice(ply - 1, Infinity, unmarked(move)),
    evaluateAt(ply) {
      const position = parseFen(fen);
      for (const move of line.slice(0, ply)) move ? position.play(move) : position.makeNullMove();
      return evaluate(position, evaluated[1]);
    },
  };
  search(fen, { depth: 7 }, { evaluator: { evaluate: (position) => evaluate(position, evaluated[0]) } });
  search(fen, { depth: 7 }, { evaluator: { evaluate: expect.unreachable, incremental } });
  expect(evaluated[0].length).toBeGreaterThan(1000);
  expect(evaluated[1]).toEqual(evaluated[0]);
});

test('a full bucket keeps its deepest entry, until that is several searches old', () => {
  const table = new TranspositionTable(new ArrayBuffer(32));
  const [deep, ...others] = Array.from(randomGame(1, { plies: 20 }), ({ position }) => parseFen(makeFen(position)));
  table.store(deep, 1, 0, 0, LOWER_BOUND | WAS_PV, 9, 0);
  for (const position of others) {
    table.store(position, 1, 0, 0, LOWER_BOUND, 2, 0);
    expect([table.probe(position), table.wasPv, table.probe(deep), table.wasPv]).toEqual([true, false, true, true]);
  }
  for (const position of others.slice(0, 3)) {
    for (let search = 0; search < 3; search++) table.startSearch();
    table.storeEvaluation(position, 0);
  }
  expect(table.probe(deep)).toBe(false);
});

test('the hash table gives back what it was given, with a mate counted from the new root', () => {
  const table = newTable();
  const position = parseFen(START_FEN);
  expect(table.probe(position)).toBe(false);
  table.store(position, 0x7fff, -321, 9 - MATE, EXACT, 100, 4);
  expect(table.probe(position)).toBe(true);
  expect([table.move, table.evaluation, table.depth]).toEqual([0x7fff, -321, 100]);
  expect(table.score(2)).toBe(7 - MATE);
});
