import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { parseFen } from '../../../core/chess/fen.ts';
import { materialEvaluator } from '../../../core/evaluation/material.ts';
import { readOnnx } from '../../../core/onnx/reader.ts';
import { makeHeader, RECORD_BYTES, writeRecord } from '../../../data/formats/rkd.ts';
import { MlpEvaluator } from '../../../engines/mlp/evaluator.ts';
import { KERNELS_ASSET } from '../../../engines/mlp/kernels.ts';
import { readModel } from '../../../engines/mlp/model.ts';
import { placeNetwork } from '../../../engines/mlp/network.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder, startRookery } from '../../support/cli.ts';
import { randomGame } from '../../support/games.ts';
import { runCheck, testWithTorch, torchrun } from '../support.ts';

const TEMPO = 150;

/** Random games, scored as material and a large bonus for having the move: all that the network has to learn. */
function makeJob(games, ...flags) {
  const folder = scratchFolder();
  const records = [makeHeader()];
  for (let game = 0; game < games; game++) {
    for (const { position } of randomGame(game, { plies: 60 })) {
      const view = new DataView(new ArrayBuffer(RECORD_BYTES));
      writeRecord(view, 0, position, { score: materialEvaluator.evaluate(position) + TEMPO, game });
      records.push(Buffer.from(view.buffer));
    }
  }
  writeFileSync(join(folder, 'data.rkd'), Buffer.concat(records));
  const output = join(folder, 'net.onnx');
  const args = ['train', 'mlp', join(folder, 'data.rkd'), '--output', output, '--hidden', 32, '--batch-size', 128];
  return { output, args: [...args, '--validation', 0.1, ...flags] };
}

testWithTorch('a trained network has learnt its data, and plays', async () => {
  const { output, args } = makeJob(200, '--epochs', 5);
  const { stderr, code } = await rookery(args);
  expect(code, stderr).toBe(0);
  const losses = [...stderr.matchAll(/validation loss ([\d.e-]+)/g)].map((match) => Number(match[1]));
  expect(losses.at(-1)).toBeLessThan(losses[0] / 20);
  expect(existsSync(`${output}.partial`)).toBe(false);
  // One ply on, the bonus is the opponent's.
  const { score } = await rookeryJson(['move', '--depth', 1, '--option', `Model=${output}`]);
  expect(Math.abs(score.cp + TEMPO)).toBeLessThan(40);
  await expectRefusal(args, /net\.onnx exists/);
});

testWithTorch('a killed run goes on from its checkpoint, and only with the same settings and data', async () => {
  const { output, args } = makeJob(200, '--epochs', 12);
  const first = startRookery(args);
  await vi.waitFor(() => expect(first.output.stderr).toContain('training loss'), { timeout: 100_000, interval: 5 });
  first.child.kill();
  await first.done;
  await expectRefusal([...args, '--seed', 2], /other settings/);
  const data = readFileSync(args[2]);
  // Byte 40 is the first record's score.
  writeFileSync(args[2], data.with(40, data[40] ^ 1));
  await expectRefusal(args, /the content of the input has changed/);
  writeFileSync(args[2], data);
  const { stderr, code } = await rookery(args);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/^step [1-9]\d*: validation loss/);
  expect(readFileSync(output).length).toBeGreaterThan(768 * 32 * 2);
});

testWithTorch('two ranks under torchrun share the epochs, and train a network that plays', async () => {
  const { output, args } = makeJob(200, '--epochs', 10, '--json');
  const { steps } = torchrun('--no-python', process.execPath, assetPath('dist/rookery.js'), ...args);
  const { positions } = await rookeryJson(['data', 'stats', args[2], '--json']);
  expect(steps).toBe(Math.round((10 * 0.9 * positions) / (2 * 128)));
  const { score } = await rookeryJson(['move', '--depth', 1, '--option', `Model=${output}`]);
  expect(Math.abs(score.cp + TEMPO)).toBeLessThan(40);
});

testWithTorch('the ranks step by the mean of their gradients', () => {
  const { error, unusedHasGradient } = torchrun(assetPath('test/training/torch/check_ranks.py'));
  expect(error).toBeLessThan(1e-6);
  expect(unusedHasGradient).toBe(false);
});

testWithTorch('data with no game to hold out is refused', () => expectRefusal(makeJob(1).args, /validation/));

testWithTorch("the hand-written gradients and the exported graph agree with PyTorch's own", () => {
  const { fused, plain, exported, imported } = runCheck('check_mlp.py');
  expect(Math.max(fused.output, plain.output, plain.gradient, exported, imported)).toBeLessThan(1e-3);
  // The fused pass rounds its gradients to integers.
  expect(fused.gradient).toBeLessThan(0.02);
});

testWithTorch('a run starts from a model file, and may widen it', async () => {
  const { output, args } = makeJob(200, '--steps', 170, '--json');
  const { validationLoss, steps } = await rookeryJson(args);
  expect(steps).toBe(170);
  const again = [...args, '--steps', 1, '--start-from', output, '--output', `${output}.onnx`];
  const { stderr } = await rookery([...again, '--hidden', 64]);
  expect(Number(/step 0: validation loss (\S+)/.exec(stderr)[1]) / validationLoss).toBeCloseTo(1, 1);
  // The added units must carry a real share of the output from the start, or they die in training.
  const { weights } = readModel(readOnnx(readFileSync(`${output}.onnx`))).outputs[7];
  const [former, added] = [0, 32].map((first) => weights.slice(first, first + 32));
  expect(Math.hypot(...added)).toBeGreaterThan(Math.hypot(...former) / 2);
  expect(added).not.toEqual(former);
  await expectRefusal([...again, '--buckets', 4, '--force'], /needs --hidden 32 or more, --king-zones and --buckets 8/);
  writeFileSync(output, 'no model');
  await expectRefusal([...again, '--force'], /cannot start from .*net\.onnx: it is not an ONNX file/);
});

testWithTorch('the target is a blend of the score and the result, where there is one', async () => {
  const folder = scratchFolder();
  // Both positions are scored as level. Black wins the first, and the second has no result.
  const [won, unknown] = ['4k3/pppp4/8/8/8/8/PPPP4/4K3 b - - 0 1', '3qk3/8/8/8/8/8/8/3QK3 b - - 0 1'];
  const records = Array.from({ length: 2000 }, (_, game) => {
    const view = new DataView(new ArrayBuffer(RECORD_BYTES));
    writeRecord(view, 0, parseFen(game % 2 ? won : unknown), { score: 0, game, result: game % 2 ? -1 : undefined });
    return Buffer.from(view.buffer);
  });
  const [data, output] = [join(folder, 'data.rkd'), join(folder, 'net.onnx')];
  writeFileSync(data, Buffer.concat([makeHeader(), ...records]));
  const flags = ['--hidden', 32, '--batch-size', 32, '--result-weight', 0.5, '--json'];
  await rookeryJson(['train', 'mlp', data, '--output', output, ...flags]);
  const network = placeNetwork(readModel(readOnnx(readFileSync(output))));
  const evaluator = new MlpEvaluator(network, readFileSync(assetPath(KERNELS_ASSET)));
  const [wonScore, unknownScore] = [won, unknown].map((fen) => evaluator.networkScore(parseFen(fen)));
  // An expected result of 0.75 is 220 centipawns. The loss's second term knows only the score, and pulls back a little.
  expect(Math.abs(wonScore - 214)).toBeLessThan(15);
  expect(Math.abs(unknownScore)).toBeLessThan(15);
});

testWithTorch('a checkpoint of version 2, saved at its second step, goes on', () => {
  const output = join(scratchFolder(), 'net.onnx');
  copyFileSync(assetPath('test/training/fixtures/checkpoint-v2.pt'), `${output}.partial`);
  const best = ['feature_bias', 'feature_weights', 'output_bias', 'output_weights'];
  expect(runCheck('resume_fixture.py', output)).toEqual({ step: 3, optimizerSteps: 3, best });
});

testWithTorch('a run by minutes ends on time, and another starts from its weights', async () => {
  const { output, args } = makeJob(200);
  const weights = `${output}.pt`;
  const first = await rookeryJson([...args, '--minutes', 0.01, '--save-weights', weights, '--json']);
  expect(first.seconds).toBeGreaterThanOrEqual(0.6);
  expect(readFileSync(first.chart, 'utf8')).toMatch(/^<svg[^>]*xmlns=.*validation/s);
  const { stderr } = await rookery([...args, '--epochs', 0.01, '--start-from', weights, '--force']);
  expect(stderr).toContain(`step 0: validation loss ${first.validationLoss.toPrecision(4)}`);
  await expectRefusal([...args, '--hidden', 64, '--start-from', weights, '--force'], /this kind and size/);
});
