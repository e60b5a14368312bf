import { expect, test } from 'vitest';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { fixture, scratchFile } from '../../data/support.ts';
import { expectRefusal, rookeryJson } from '../../support/cli.ts';
import { makeOnnx } from '../../support/onnx.ts';
import { startClient } from './engine.support.ts';

test('MultiPV lists the probabilities, which depend on the level', async () => {
  const client = await startClient({ MultiPV: 256, Temperature: '0' });
  const { move, lines } = await client.search(NEW_GAME, { nodes: 1 });
  const probabilities = lines.map(({ probability }) => probability);
  expect(lines).toHaveLength(20);
  expect(move).toBe(lines[0].pv[0]);
  expect(probabilities).toEqual(probabilities.toSorted((a, b) => b - a));
  expect(probabilities.reduce((sum, next) => sum + next)).toBeCloseTo(1, 2);
  client.setOption('MatchOpponent', true);
  client.setOption('UCI_Opponent', 'none 900 human Ann');
  expect((await client.search(NEW_GAME, { nodes: 1 })).lines[0].probability).not.toBe(probabilities[0]);
});

test('a seed repeats its draws, and without one they differ', async () => {
  const client = await startClient({ Temperature: '5' });
  const movesWith = async (seeds) => {
    const moves = [];
    for (const seed of seeds) {
      client.setOption('Seed', seed);
      moves.push((await client.search(NEW_GAME, { nodes: 1 })).move);
    }
    return moves;
  };
  const seeds = [1, 2, 3, 4, 5, 6, 7, 8];
  const seeded = await movesWith(seeds);
  expect(new Set(seeded).size).toBeGreaterThan(2);
  expect(await movesWith(seeds)).toEqual(seeded);
  expect(new Set(await movesWith(new Array(30).fill(0))).size).toBeGreaterThan(1);
});

test('refuses a model of the wrong encoding, version or shape, by name', async () => {
  const move = (path) => ['move', '--engine', 'policy', '--option', `Model=${path}`];
  const planesModel = (format_version) =>
    scratchFile(
      'net.onnx',
      makeOnnx({
        inputs: [{ name: 'planes', shape: ['batch', 18, 8, 8] }],
        outputs: [{ name: 'policy', shape: ['batch', 18, 8, 8] }],
        nodes: [['Identity', ['planes'], 'policy']],
        metadata: { encoding: 'planes-18', format_version },
      }),
    );
  await expectRefusal(
    move(assetPath('models/mlp.onnx')),
    /mlp\.onnx.*(piece-square|king-zones)-\d+.*move-facts or planes-12/,
  );
  await expectRefusal(move(planesModel('2')), /net\.onnx.*format version/);
  await expectRefusal(move(planesModel('1')), /net\.onnx.*"planes" has shape \[batch, 18, 8, 8\]/);
});

test('a suite gives the fit of the network, at the level of each mover', async () => {
  const suite = ['suite', 'policy', fixture('games.pgn'), '--skip-plies', 0, '--option', 'Temperature=0', '--json'];
  const [best, matched] = await Promise.all([rookeryJson(suite), rookeryJson([...suite, '--match-rating'])]);
  for (const { policy: fit, positions, accuracy } of [best, matched]) {
    expect(fit.positions).toBe(positions);
    expect(fit.masked.top1).toBe(accuracy);
    expect(fit.unmasked).toEqual(fit.masked);
  }
  expect(matched.policy.masked.loss).not.toBe(best.policy.masked.loss);
});
