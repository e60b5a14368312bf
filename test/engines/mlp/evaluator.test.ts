import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { makeFen, parseFen } from '../../../core/chess/fen.ts';
import { NO_MOVE } from '../../../core/chess/move.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { PIECE_SQUARES } from '../../../core/encoding/piece-square.ts';
import { materialEvaluator } from '../../../core/evaluation/material.ts';
import { floatWeights, int16Weights, readOnnx } from '../../../core/onnx/reader.ts';
import { Random } from '../../../core/random.ts';
import { MlpEvaluator } from '../../../engines/mlp/evaluator.ts';
import { KERNELS_ASSET } from '../../../engines/mlp/kernels.ts';
import { MAX_WIDTH, readModel } from '../../../engines/mlp/model.ts';
import { placeNetwork } from '../../../engines/mlp/network.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { randomGame } from '../../support/games.ts';

const kernels = readFileSync(assetPath(KERNELS_ASSET));

/** The network in floating point, worked out from the FEN's letters and not through our encoding. */
function referenceCorrection(file, { width, outputs: { length: buckets } }) {
  const hasZones = file.metadata.get('encoding') === 'king-zones-3072';
  const firstLayer = [file, 'feature_weights', [hasZones ? 3072 : 768, width]];
  const weights =
    file.metadata.get('format_version') === '3'
      ? Float32Array.from(int16Weights(...firstLayer), (weight) => weight / 255)
      : floatWeights(...firstLayer);
  const output = floatWeights(file, 'output_weights', [2 * width, buckets]);
  const zones = { g1: 0, h1: 0, e1: 1, f1: 1, e2: 2, f2: 2, g2: 2, h2: 2 };
  return (fen) => {
    const [placement, turn] = fen.split(' ');
    const squares = [...placement.replace(/\d/g, (gap) => ' '.repeat(gap)).replaceAll('/', '')];
    const activations = (turn === 'w' ? ['w', 'b'] : ['b', 'w']).flatMap((viewer) => {
      const letters = viewer === 'w' ? 'PNBRQKpnbrqk' : 'pnbrqkPNBRQK';
      const kingFromA8 = squares.indexOf(letters[5]);
      const flip = (viewer === 'w' ? 56 : 0) + (hasZones && kingFromA8 % 8 < 4 ? 7 : 0);
      const king = kingFromA8 ^ flip;
      const zone = hasZones ? (zones['abcdefgh'[king % 8] + (1 + (king >> 3))] ?? 3) : 0;
      const sums = [...floatWeights(file, 'feature_bias', [width])];
      squares.forEach((letter, fromA8) => {
        const plane = letters.indexOf(letter);
        const row = 768 * zone + 64 * plane + (fromA8 ^ flip);
        for (let unit = 0; plane >= 0 && unit < width; unit++) sums[unit] += weights[row * width + unit];
      });
      return sums.map((sum) => Math.min(1, Math.max(0, sum)) ** 2);
    });
    const bucket = Math.floor(((placement.match(/[a-z]/gi).length - 1) * buckets) / 32);
    return activations.reduce(
      (sum, value, unit) => sum + value * output[unit * buckets + bucket],
      floatWeights(file, 'output_bias', [buckets])[bucket],
    );
  };
}

const FIXTURES = [1, 2, 3].map((version) => `test/engines/mlp/fixtures/version-${version}.onnx`);

describe.each(['models/mlp.onnx', ...FIXTURES])('%s', (path) => {
  const bytes = readFileSync(assetPath(path));
  const model = readModel(readOnnx(bytes));
  // The two evaluators share the network as two threads would, so neither may disturb the other.
  const network = placeNetwork(model, 2);
  const fresh = new MlpEvaluator(network, kernels, 0);
  const evaluateAfresh = (position) => fresh.networkScore(position);

  test('the integer kernels stay close to the float network', () => {
    const correction = referenceCorrection(readOnnx(bytes), model);
    const errors = [];
    for (const { position } of randomGame(3, { plies: 150 })) {
      errors.push(
        Math.abs(evaluateAfresh(position) - materialEvaluator.evaluate(position) - correction(makeFen(position))),
      );
    }
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(8);
    expect(Math.max(...errors)).toBeLessThan(35);
  });

  test.each([
    'r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1',
    'r3k2r/8/8/2pPp3/8/8/8/R3K2R w KQkq c6 0 1',
    '8/1p2k3/8/3pP3/2K5/8/6P1/8 w - d6 0 1',
    'rk4r1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBga - 0 1',
  ])('lazy updates equal a fresh evaluation, through every kind of move from %s', (fen) => {
    const position = parseFen(fen);
    const evaluator = new MlpEvaluator(network, kernels, 1);
    const random = new Random(1);
    const mismatches = [];
    const walk = (depth) => {
      if (random.below(2) && evaluator.evaluateAt(position.ply) !== evaluateAfresh(position))
        mismatches.push(makeFen(position));
      for (const move of depth > 0 ? [...legalMoves(position), ...(position.inCheck ? [] : [NO_MOVE])] : []) {
        if (move === NO_MOVE) position.makeNullMove();
        else position.play(move);
        evaluator.afterMove(position.ply, move);
        walk(depth - 1);
        position.undo();
      }
    };
    evaluator.reset(position);
    walk(3);
    expect(mismatches).toEqual([]);
  });
});

test('the widest network does not overflow with every unit saturated', () => {
  const filled = (length, value) => new Int16Array(length).fill(value);
  const model = {
    encoding: PIECE_SQUARES,
    width: MAX_WIDTH,
    featureWeights: filled(768 * MAX_WIDTH, 956),
    featureBias: filled(MAX_WIDTH, 956),
    outputs: [{ weights: filled(2 * MAX_WIDTH, 127), scale: 1 / (255 * 255 * 127), bias: 0.5 }],
  };
  const evaluator = new MlpEvaluator(placeNetwork(model), kernels);
  const position = parseFen('rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -');
  expect(evaluator.evaluate(position)).toBe(2 * MAX_WIDTH);
});
