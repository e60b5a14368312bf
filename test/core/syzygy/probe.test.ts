import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { afterMove } from '../../../core/chess/after-move.ts';
import { makeFen, parseFen } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { makeUci } from '../../../core/chess/uci-move.ts';
import { Random } from '../../../core/random.ts';
import { dtzOfMove, probeDtz, probeWdl } from '../../../core/syzygy/probe.ts';
import { rankByDtz } from '../../../core/syzygy/root-ranks.ts';
import { splitFolders, TableSet } from '../../../core/syzygy/table-set.ts';
import { nodeFiles } from '../../../runtime/node/files.ts';
import { scratchFolder } from '../../support/cli.ts';
import { randomEndings, TABLES } from '../../support/syzygy.ts';

const tables = new TableSet(TABLES, nodeFiles, expect.unreachable);

test.each([
  ['a mate in one', '7k/8/6K1/8/8/8/8/R7 w - - 0 1', 2, 1],
  ['the side that is mated', 'R6k/8/6K1/8/8/8/8/8 b - - 0 1', -2, -1],
  ['a stalemate', '7k/5Q2/6K1/8/8/8/8/8 b - - 0 1', 0, 0],
  ['a queen that hangs', '8/8/8/8/8/2k5/1Q6/7K b - - 0 1', 0, 0],
  ['the opposition, held', '8/4k3/8/4K3/4P3/8/8/8 w - - 0 1', 0, 0],
  ['a pawn that runs', '8/8/8/8/p7/8/7K/k7 b - - 0 1', 2, 1],
  ['a skewered rook, whose two plies the table rounds', '8/8/8/R2k3r/8/8/8/K7 b - - 0 1', -2, -1],
])('%s', (_, fen, wdl, dtz) => {
  expect([probeWdl(tables, parseFen(fen)), probeDtz(tables, parseFen(fen))]).toEqual([wdl, dtz]);
});

test.each(['KQvK', 'KRvK', 'KPvK', 'KRvKR', 'KNNvK', 'KQvKR', 'KRRvK'])(
  'the result of each position of %s is that of its best move',
  (name) => {
    for (const position of randomEndings(name, 150)) {
      const results = legalMoves(position).map(
        (move) => 0 - afterMove(position, move, () => probeWdl(tables, position)),
      );
      const expected = results.length > 0 ? Math.max(...results) : position.inCheck ? -2 : 0;
      expect(probeWdl(tables, position), makeFen(position)).toBe(expected);
    }
  },
);

test.each(['KQvK', 'KRvK', 'KPvK', 'KRvKR'])(
  'each distance of %s is that of its best move, but for rounding',
  (name) => {
    const decided = randomEndings(name, 150).filter(
      (position) => !outcomeOf(position) && probeWdl(tables, position) !== 0,
    );
    expect(decided.length).toBeGreaterThan(20);
    for (const position of decided) {
      const dtz = probeDtz(tables, position);
      const distances = legalMoves(position).map((move) => dtzOfMove(tables, position, move));
      const best = Math.min(...distances.filter((each) => Math.sign(each) === Math.sign(dtz)));
      expect(Math.abs(dtz - best), makeFen(position)).toBeLessThanOrEqual(1);
    }
  },
);

const bestRanked = (position) => {
  const ranked = rankByDtz(tables, position, legalMoves(position), true);
  return ranked.filter(({ rank }) => rank === ranked[0].rank);
};

test('any choice among the best-ranked moves wins, however late the fifty-move counter stands', () => {
  const random = new Random(1);
  for (const start of [...randomEndings('KRvK', 6), ...randomEndings('KPvK', 12)]) {
    const dtz = probeDtz(tables, start);
    if (dtz <= 0) continue;
    const position = parseFen(makeFen(start).replace(' 0 1', ` ${Math.max(0, 99 - dtz - random.below(6))} 80`));
    while (!outcomeOf(position)) position.play(random.pick(bestRanked(position)).move);
    expect([outcomeOf(position), position.side], makeFen(start)).toEqual(['checkmate', start.side ^ 1]);
  }
});

test('a win that the counter no longer allows is a draw, unless the rule is off', () => {
  const position = parseFen('8/8/8/3k4/8/8/8/KR6 w - - 90 100');
  const resultUnder = (hasRule) => rankByDtz(tables, position, legalMoves(position), hasRule)[0].result;
  expect([resultUnder(true), resultUnder(false)]).toEqual([0, 1]);
  expect(
    bestRanked(parseFen('7k/8/6K1/8/8/8/8/R7 w - - 99 100')).map(({ move, result }) => [makeUci(move, false), result]),
  ).toEqual([['a1a8', 1]]);
});

test('after a repetition only the shortest wins are left', () => {
  const game = { fen: '8/8/8/3k4/8/8/8/KR6 w - - 0 1', moves: [], chess960: false };
  const distancesAfter = (moves) => new Set(bestRanked(replay({ ...game, moves })).map(({ dtz }) => dtz));
  expect(distancesAfter([]).size).toBeGreaterThan(1);
  expect(distancesAfter(['b1b2', 'd5d4', 'b2b1', 'd4d5']).size).toBe(1);
});

test.each([
  ['/a:/b c; /d ', ['/a', '/b c', '/d']],
  ['C:\\tb\\wdl;"D:/tb/dtz";', ['C:\\tb\\wdl', 'D:/tb/dtz']],
  ['./syzygy/', ['./syzygy/']],
])('%s names its folders', (paths, folders) => {
  expect(splitFolders(paths)).toEqual(folders);
});

test('a probe reads a few pages of a table, and not all of it', () => {
  let bytes = 0;
  const open = (path) => {
    const file = nodeFiles.open(path);
    const read = (offset, length) => {
      bytes += length;
      return file.read(offset, length);
    };
    return { ...file, read };
  };
  const counted = new TableSet(TABLES, { ...nodeFiles, open }, expect.unreachable);
  expect(bytes).toBe(0);
  expect(probeWdl(counted, parseFen('8/8/2rk4/8/8/8/8/KQ6 w - - 0 1'))).toBe(2);
  expect(bytes).toBeLessThan(readFileSync(join(TABLES, 'KQvKR.rtbw')).length);
  counted.close();
});

function damagedTables(change) {
  const folder = scratchFolder();
  cpSync(TABLES, folder, { recursive: true });
  writeFileSync(join(folder, 'KPvK.rtbw'), change(readFileSync(join(folder, 'KPvK.rtbw'))));
  const notices = [];
  return { notices, set: new TableSet(folder, nodeFiles, (text) => notices.push(text)) };
}

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 4112), /cut short/],
  ['empty', () => '', /cut short/],
  ['a web page', () => '<html>Not found</html>', /not a Syzygy/],
  ['another ending', () => readFileSync(join(TABLES, 'KRvK.rtbw')), /another ending/],
])('a table that is %s is named once, and the others still answer', (_, change, cause) => {
  const { notices, set } = damagedTables(change);
  const results = ['KPvK', 'KPvK', 'KNNvK'].map((name, seed) => probeWdl(set, randomEndings(name, 1, seed)[0]));
  expect(results).toEqual([Number.NaN, Number.NaN, 0]);
  expect(notices).toEqual([expect.stringMatching(cause)]);
  expect(notices[0]).toContain('KPvK.rtbw');
  set.close();
});

test('a table with any bytes changed gives a result or none, and never throws or hangs', () => {
  const random = new Random(1);
  const positions = randomEndings('KPvK', 20);
  for (let trial = 0; trial < 40; trial++) {
    const { set } = damagedTables((bytes) => {
      for (let count = 0; count < 8; count++) bytes[random.below(trial % 2 ? 1500 : bytes.length)] = random.below(256);
      return bytes;
    });
    for (const position of positions) expect([-2, -1, 0, 1, 2, Number.NaN]).toContainEqual(probeWdl(set, position));
    set.close();
  }
});
