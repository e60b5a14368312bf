import { expect, test } from 'vitest';
import { expectRefusal, rookery, rookeryJson } from '../support/cli.ts';

test('move prints one line of JSON', async () => {
  const { stdout } = await rookery(['move', '--engine', 'mlp', '--fen', '6k1/5ppp/8/8/8/8/8/R3K3 w - -', '--depth', 3]);
  expect(stdout.split('\n')).toHaveLength(2);
  expect(JSON.parse(stdout)).toEqual({
    move: 'a1a8',
    nodes: expect.any(Number),
    depth: 3,
    score: { mate: 1 },
    pv: ['a1a8'],
  });
});

test('move gives null once the game is over', async () => {
  const answer = await rookeryJson(['move', '--fen', 'R5k1/5ppp/8/8/8/8/8/4K3 b - -']);
  expect(answer).toMatchObject({ move: null, nodes: 0, outcome: 'checkmate' });
});

test('perft counts', async () => {
  expect((await rookery(['perft', '--depth', 4])).stdout).toBe('197281\n');
  expect(
    (await rookeryJson(['perft', '--depth', 1, '--fen', '7k/8/8/8/8/8/8/RK6 w Q -', '--chess960', '--json'])).nodes,
  ).toBe(12);
});

test('engines lists each option with its default', async () => {
  expect((await rookery(['engines'])).stdout).toMatch(/^mlp: .*\n {2}Evaluator=mlp .*\(mlp, material, mobility\)\n/);
  expect((await rookeryJson(['engines', '--json']))[0].options).toContainEqual(
    expect.objectContaining({ name: 'Model', local: true }),
  );
});

test('bench gives a peer the same work', async () => {
  const { nodes, peer } = await rookeryJson(['bench', '--depth', 4, '--peer', 'mlp', '--json']);
  expect(nodes).toBeGreaterThan(1000);
  expect(peer.nodes).toBe(nodes);
});

test('uci names its engine', async () => {
  expect((await rookery(['uci', 'mlp'], { input: 'uci\n' })).stdout).toMatch(/^id name Rookery mlp /);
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
