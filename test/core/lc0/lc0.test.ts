import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { NetworkEvaluator } from '../../../core/adapter/network-evaluator.ts';
import { makeFen, parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { parseSquare } from '../../../core/chess/squares.ts';
import { makeUci, parseUci } from '../../../core/chess/uci-move.ts';
import { convolutionalPolicyCells, MOVES_1858, PLANES_112 } from '../../../core/encoding/lc0.ts';
import { softmax } from '../../../core/evaluation/softmax.ts';
import { unpackToOnnx } from '../../../core/lc0/unpack.ts';
import { Random } from '../../../core/random.ts';
import { loadConvnet } from '../../../engines/convnet/model.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { lc0File, tinyLc0 } from '../../support/lc0.ts';
import { writeScratch } from '../../support/plugins.ts';

const after = (moves, fen = START_FEN) => replay({ fen, moves: moves.split(' ').filter(Boolean), chess960: false });

function planesOf(position) {
  const planes = new Float32Array(PLANES_112.size).fill(7);
  PLANES_112.encode(position, planes, 0);
  return planes;
}

const planeSums = (planes, first, count) =>
  Array.from({ length: count }, (_, at) =>
    planes.subarray(64 * (first + at), 64 * (first + at + 1)).reduce((a, b) => a + b),
  );

test.each([
  ['1k6/8/8/8/8/8/8/R3K2R w KQ -', { a1b1: 0, e1c1: 97, e1g1: 103 }],
  ['r3k2r/8/8/8/8/8/8/1K6 b kq -', { a8b8: 0, e8c8: 97, e8g8: 103 }],
  [START_FEN, { g1f3: 159, e2e4: 322 }],
  ['8/P6P/8/8/8/8/8/K1k5 w - -', { a7a8n: 1401, a7a8q: 1792, h7h8b: 1857 }],
])("the moves of %s have Lc0's indices", (fen, indices) => {
  const position = parseFen(fen);
  for (const [move, index] of Object.entries(indices))
    expect(MOVES_1858.indexOf(position, parseUci(position, move))).toBe(index);
});

test('each move has a cell of its own in the convolutional head', () => {
  const cells = convolutionalPolicyCells();
  expect(new Set(cells).size).toBe(1858);
  // These are e2e4, two steps north; g1f3, the last knight's jump; and a7a8q.
  expect([cells[322], cells[159], cells[1792]]).toEqual([64 + 12, 63 * 64 + 6, 69 * 64 + 48]);
});

test("the planes show eight positions from the mover's side, and leave the position as it was", () => {
  const position = after('e2e4 e7e5 g1f3 g8f6 h1g1');
  const planes = planesOf(position);
  expect([makeFen(position), position.ply]).toEqual([makeFen(after('e2e4 e7e5 g1f3 g8f6 h1g1')), 5]);
  const cell = (step, plane, square) => planes[64 * (13 * step + plane) + parseSquare(square)];
  // Black's pawn on e5 is the mover's on e4, until four plies ago.
  expect([0, 3, 4].map((step) => cell(step, 0, 'e4'))).toEqual([1, 1, 0]);
  expect([0, 1].map((step) => cell(step, 9, 'g8'))).toEqual([1, 0]);
  expect([5, 6].map((step) => planeSums(planes, 13 * step, 1)[0])).toEqual([8, 0]);
  expect(planeSums(planes, 104, 8).map((sum) => sum / 64)).toEqual([1, 1, 1, 0, 1, 3, 0, 1]);
});

test('a repetition is marked in its step', () => {
  const planes = planesOf(after('g1f3 g8f6 f3g1 f6g8 e2e4'));
  expect([0, 1, 2, 5].map((step) => planeSums(planes, 13 * step + 12, 1)[0])).toEqual([0, 64, 0, 0]);
});

test('a game from a FEN repeats its first position, with the double push taken back', () => {
  const planes = planesOf(parseFen('4k3/8/8/2pP4/8/8/8/4K3 w - c6 0 2'));
  const theirPawn = (step) => planes.subarray(64 * (13 * step + 6)).indexOf(1);
  expect([0, 1, 7].map(theirPawn)).toEqual(['c5', 'c7', 'c7'].map((square) => parseSquare(square)));
});

test('two ways to one position are not cached as one', () => {
  expect(PLANES_112.counter(after('e2e4 e7e5 d2d3'))).not.toBe(PLANES_112.counter(after('d2d3 e7e5 e2e4')));
});

test.each([
  [{}, gzipSync],
  [{ hasExcitation: false, isConvolutional: false, isWdl: false }, (bytes) => bytes],
])('a tower with %j computes what its layers say', async (kind, pack) => {
  const network = tinyLc0(kind);
  const Model = writeScratch('net.pb.gz', pack(network.bytes));
  const evaluator = new NetworkEvaluator(
    await loadConvnet(
      { Model },
      nodeHost(() => {}),
    ),
  );
  const positions = [after('e2e4 c7c5 g1f3'), parseFen('r3k2r/8/8/8/8/8/1p6/R3K2R b KQkq - 3 9')];
  for (const position of positions) evaluator.add(position, { moves: legalMoves(position) });
  for (const [row, { priors, value }] of (await evaluator.run()).entries()) {
    const expected = network.run(planesOf(positions[row]));
    const logits =
      'isConvolutional' in kind ? expected.policy : convolutionalPolicyCells().map((cell) => expected.policy[cell]);
    const shares = Float64Array.from(
      legalMoves(positions[row]),
      (move) => logits[MOVES_1858.indexOf(positions[row], move)],
    );
    const chances = Float64Array.from(expected.value);
    for (const list of [shares, chances]) softmax(list);
    expect([...priors]).toEqual(Array.from(shares, (share) => expect.closeTo(share, 4)));
    expect(value).toBeCloseTo(chances.length === 3 ? chances[0] - chances[2] : Math.tanh(expected.value[0]), 4);
  }
});

test.each([
  ['a transformer body', () => tinyLc0({ format: { 3: 6 } }).bytes],
  ['a transformer body', () => tinyLc0({ extra: { 27: {} } }).bytes],
  ['an attention policy head', () => tinyLc0({ format: { 4: 3 } }).bytes],
  ['other than ReLU', () => tinyLc0({ format: { 7: 1 } }).bytes],
  ['input format 5', () => tinyLc0({ format: { 1: 5 } }).bytes],
  ['text format', () => gzipSync('2\n0.01 0.02')],
  ['do not fit together', () => tinyLc0({ extra: { 6: {} } }).bytes],
  ['cut short', () => tinyLc0().bytes.subarray(0, 5000)],
  ['cut short', () => gzipSync(tinyLc0().bytes).subarray(0, 5000)],
])('a network with %s is refused by name', async (cause, make) => {
  await expect(unpackToOnnx(make())).rejects.toThrow(cause);
});

test('a file with bytes changed is read, or refused as a mistake of the user', async () => {
  const random = new Random(1);
  const { bytes: whole } = tinyLc0();
  for (let trial = 0; trial < 60; trial++) {
    const bytes = Buffer.from(whole);
    bytes[5 + random.below(trial % 2 ? 60 : bytes.length - 5)] = random.below(256);
    expect(
      await unpackToOnnx(bytes).then(
        () => 'UserError',
        ({ name }) => name,
      ),
    ).toBe('UserError');
  }
});

test('both engines play a network, its import and a file that wraps that, and policy plays the top move', async () => {
  const path = writeScratch('tiny.pb.gz', gzipSync(tinyLc0().bytes));
  const imported = (await rookery(['model', 'import', path])).stdout.trim();
  expect(imported).toBe(path.replace('.pb.gz', '.onnx'));
  const wrapped = writeScratch('wrapped.pb', lc0File({ 1: 1, 3: 5 }, { 11: { 1: readFileSync(imported) } }));
  const info = await rookeryJson(['model', 'info', wrapped, '--json']);
  expect(info.engines).toEqual(['policy', 'convnet']);
  expect(info.metadata.architecture).toMatch(/1 blocks? of 4 channels with squeeze-excitation/);

  const start = parseFen(START_FEN);
  const { policy } = tinyLc0().run(planesOf(start));
  const logitOf = (move) => policy[convolutionalPolicyCells()[MOVES_1858.indexOf(start, move)]];
  const [top] = legalMoves(start).sort((a, b) => logitOf(b) - logitOf(a));
  for (const seed of [1, 2]) {
    const { move } = await rookeryJson([
      'move',
      '--engine',
      'policy',
      '--option',
      `Model=${path}`,
      '--option',
      `Seed=${seed}`,
    ]);
    expect(move).toBe(makeUci(top, false));
  }
  const mcts = ['--option', 'Search=mcts', '--option', `Model=${imported}`, '--fen', '7k/8/6K1/7p/8/8/8/R7 w - -'];
  expect((await rookeryJson(['move', '--engine', 'convnet', '--nodes', 800, ...mcts])).move).toBe('a1a8');
  await expectRefusal(['move', '--option', `Model=${path}`], /Lc0 network, which policy and convnet play/);
});

test('`data label` gives each position of a game the distribution that follows from its history', async () => {
  const Model = writeScratch('tiny.pb', tinyLc0().bytes);
  const output = join(scratchFolder(), 'out.jsonl');
  const teacher = ['--engine', 'policy', '--option', `Model=${Model}`];
  await rookeryJson(['data', 'label', writeScratch('in.pgn', '1. e4 e5 2. Nf3 Nc6 *'), output, ...teacher, '--json']);
  const row = JSON.parse(readFileSync(output, 'utf8').trim().split('\n')[3]);

  const evaluator = new NetworkEvaluator(
    await loadConvnet(
      { Model },
      nodeHost(() => {}),
    ),
  );
  const position = after('e2e4 e7e5 g1f3');
  evaluator.add(position, { moves: legalMoves(position) });
  const [{ priors, value }] = await evaluator.run();
  const top = makeUci(legalMoves(position)[priors.indexOf(Math.max(...priors))], false);
  expect([row.best, row.value]).toEqual([top, expect.closeTo(value, 3)]);
  expect(Object.keys(row.policy)).toHaveLength(4);
  expect(row.policy[top]).toBeCloseTo(Math.max(...priors), 3);
});

test('`data label` gives a game the same labels wherever the ends of the batches fall', async () => {
  const teacher = ['--engine', 'policy', '--option', `Model=${writeScratch('tiny.pb', tinyLc0().bytes)}`];
  const output = join(scratchFolder(), 'out.jsonl');
  const games = writeScratch('in.pgn', '1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 *\n\n'.repeat(30));
  await rookeryJson(['data', 'label', games, output, ...teacher, '--json']);
  const rows = readFileSync(output, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows).toHaveLength(7 * 30);
  for (const [at, row] of rows.entries()) {
    const { fen, best, value } = rows[at % 7];
    expect(row).toMatchObject({ fen, best, value: expect.closeTo(value, 3) });
  }
});
