import { expect, test } from 'vitest';
import { expectRefusal, rookeryJson } from '../support/cli.ts';
import { fakePlayer } from '../support/fake-engine.ts';

test('bench gives each peer the same work', async () => {
  const { nodes, peer, peers } = await rookeryJson([
    'bench',
    '--depth',
    4,
    '--peer',
    'mlp',
    '--peer',
    fakePlayer(),
    '--json',
  ]);
  expect(nodes).toBeGreaterThan(1000);
  expect(peer.nodes).toBe(nodes);
  expect(peers).toMatchObject([peer, { name: 'Fake', nodes: 12 }]);
});

test.each([
  [['frobnicate'], /frobnicate/],
  [['uci', 'nobody'], /no engine is named "nobody"/],
  [['move', '--fen', 'x'], /invalid FEN "x"/],
  [['move', '--depth', 'deep'], /--depth takes a whole number/],
  [['move', '--option', 'Hash'], /Name=Value/],
  [['move', '--option', 'Hash=0'], /Hash takes a whole number from 1/],
  [['move', '--option', 'Model=gone.onnx'], /gone\.onnx.*no such file/],
  [['bench', '--option', 'Model=gone.onnx'], /gone\.onnx.*no such file/],
  [['bench', '--peer', './no-such-engine'], /no-such-engine/],
  [['perft'], /depth/],
  [['train'], /needs a command/],
  [['train', 'mlp', 'gone.rkd', '--output', 'out.onnx'], /gone\.rkd/],
])('refuses %j', (args, cause) => expectRefusal(args, cause));
