import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NetworkEvaluator } from '../../../core/adapter/network-evaluator.ts';
import { ENCODING } from '../../../core/adapter/options.ts';
import { parseFen } from '../../../core/chess/fen.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { Position } from '../../../core/chess/position.ts';
import { makeUci } from '../../../core/chess/uci-move.ts';
import { INPUT_ENCODINGS } from '../../../core/encoding/inputs.ts';
import { mirrorMove, mirrorSetup } from '../../../core/encoding/mirror.ts';
import { loadConvnet } from '../../../engines/convnet/model.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { expectRefusal, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { randomGame } from '../../support/games.ts';
import { makeOnnx } from '../../support/onnx.ts';

const host = nodeHost(() => {});
const THREE_PAWNS = '4k3/8/8/8/8/8/PPP5/4K3';

function saved(bytes) {
  const path = join(scratchFolder(), 'mine.onnx');
  writeFileSync(path, bytes);
  return path;
}

/** Gives `worth` for each of White's pawns, less that for each of Black's. */
function pawnCounter({ shape = ['n', 12, 8, 8], output = 'y', worth = 100, columns = 1, metadata = {} } = {}) {
  const data = new Float32Array(768 * columns).fill(worth, 0, 64).fill(-worth, 6 * 64, 7 * 64);
  return makeOnnx({
    inputs: [{ name: 'x', shape }],
    outputs: [{ name: output, shape: [shape[0], columns] }],
    nodes: [
      ['Flatten', ['x'], 'flat'],
      ['MatMul', ['flat', 'w'], output],
    ],
    weights: { w: { shape: [768, columns], data } },
    metadata,
  });
}

async function evaluate(options, positions) {
  const evaluator = new NetworkEvaluator(await loadConvnet(options, host));
  for (const position of positions) evaluator.add(position, { moves: legalMoves(position) });
  return evaluator.run();
}

async function scoresOf(bytes, options = {}) {
  const positions = ['w', 'b', 'w'].map((turn) => parseFen(`${THREE_PAWNS} ${turn} - - 0 1`));
  const evaluations = await evaluate({ Model: saved(bytes), Encoding: 'planes-12', ...options }, positions);
  return evaluations.map(({ centipawns }) => Math.round(centipawns));
}

test('Encoding offers every dense layout', () => {
  expect(ENCODING.choices).toEqual(['auto', ...INPUT_ENCODINGS.map(({ name }) => name), 'planes-112']);
});

test.each([
  ['any batch', ['n', 12, 8, 8]],
  ['a flat input', ['n', 768]],
  ['one position at a time', [1, 12, 8, 8]],
  ['batches of two', [2, 12, 8, 8]],
])('a model that takes %s is read', async (_, shape) => {
  expect(await scoresOf(pawnCounter({ shape, output: 'centipawns' }))).toEqual([300, -300, 300]);
});

test('a value is read through tanh and by its view, and the metadata outranks the options', async () => {
  const worth = Math.tanh(0.5) / 3;
  expect(await scoresOf(pawnCounter({ worth }), { View: 'mover' })).toEqual([300, 300, 300]);
  const metadata = { encoding: 'planes-12', view: 'mirrored', format_version: '1' };
  const overruled = { Encoding: 'planes-77', View: 'mover' };
  expect(await scoresOf(pawnCounter({ worth, metadata }), overruled)).toEqual([300, -300, 300]);
  expect((await scoresOf(pawnCounter({ worth: 5 })))[0]).toBeLessThan(5000);
});

test.each([
  ['no encoding', {}, { Encoding: 'auto' }, /mine\.onnx.*set the option Encoding/],
  [
    "another engine's encoding",
    { metadata: { encoding: 'piece-square-768' } },
    {},
    /its encoding is "piece-square-768"/,
  ],
  ['the wrong shape', {}, { Encoding: 'planes-77' }, /shape \[n, 12, 8, 8\], and planes-77 is \[batch, 77, 8, 8\]/],
  ['its planes last', { shape: ['n', 8, 8, 12] }, {}, /shape \[n, 8, 8, 12\]/],
  ['a later version', { metadata: { format_version: '2' } }, {}, /format version is "2"/],
  ['an unknown view', { metadata: { view: 'sideways' } }, {}, /its view is "sideways"/],
  ['no value', { columns: 2 }, {}, /none of its outputs/],
  ['weights that are not numbers', { worth: Number.NaN }, {}, /not a number/],
])('a model with %s is refused', async (_, model, options, cause) => {
  await expect(scoresOf(pawnCounter(model), options)).rejects.toThrow(cause);
});

test('the shipped network sees a position and its mirror image alike, and its priors add up', async () => {
  const positions = [];
  for (const { position } of randomGame(3, { plies: 40 })) positions.push(new Position().load(position.toSetup()));
  const images = positions.map((position) => new Position().load(mirrorSetup(position)));
  const [seen, imagesSeen] = [await evaluate({}, positions), await evaluate({}, images)];
  positions.forEach((position, at) => {
    expect(imagesSeen[at].centipawns).toBeCloseTo(seen[at].centipawns, 1);
    expect(seen[at].priors.reduce((sum, prior) => sum + prior)).toBeCloseTo(1, 4);
    legalMoves(position).forEach((move, index) => {
      const prior = imagesSeen[at].priors[legalMoves(images[at]).indexOf(mirrorMove(move))];
      expect(prior, makeUci(move, false)).toBeCloseTo(seen[at].priors[index], 4);
    });
  });
});

test('the options reach the engine in its own process', async () => {
  const move = (...options) => [
    ...['move', '--engine', 'convnet', '--fen', `${THREE_PAWNS} b - - 0 1`, '--depth', 2],
    ...options.flatMap((option) => ['--option', option]),
  ];
  const model = `Model=${saved(pawnCounter({ output: 'centipawns', worth: 7 }))}`;
  expect((await rookeryJson(move('Evaluator=material'))).score).toEqual({ cp: -300 });
  expect((await rookeryJson(move(model, 'Encoding=planes-12', 'Search=mcts'))).score).toEqual({ cp: -21 });
  await expectRefusal(move(model), /set the option Encoding/);
});
