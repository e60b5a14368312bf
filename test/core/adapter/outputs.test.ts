import { expect, test } from 'vitest';
import { NetworkEvaluator } from '../../../core/adapter/network-evaluator.ts';
import { parseFen } from '../../../core/chess/fen.ts';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { makeContext, makeRequest } from '../../../core/request.ts';
import { convnet } from '../../../engines/convnet/definition.ts';
import { loadConvnet } from '../../../engines/convnet/model.ts';
import { policy } from '../../../engines/policy/definition.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { rookeryJson } from '../../support/cli.ts';
import { makeOnnx } from '../../support/onnx.ts';
import { startWithPlugin, writePlugin, writeScratch } from '../../support/plugins.ts';

const host = nodeHost(() => {});

/** Each output is its `row`, whatever the position, plus the input times `weights` if it has them. */
function networkWith(outputs, { size = 768, metadata = { encoding: 'planes-12' } } = {}) {
  const entries = Object.entries(outputs);
  return writeScratch(
    'mine.onnx',
    makeOnnx({
      inputs: [{ name: 'x', shape: ['n', size] }],
      outputs: entries.map(([name, { row }]) => ({ name, shape: ['n', row.length] })),
      nodes: entries.map(([name]) => ['Gemm', ['x', `${name}.w`, `${name}.b`], name]),
      weights: Object.fromEntries(
        entries.flatMap(([name, { row, weights = new Float32Array(size * row.length) }]) => [
          [`${name}.w`, { shape: [size, row.length], data: Float32Array.from(weights) }],
          [`${name}.b`, { shape: [row.length], data: Float32Array.from(row) }],
        ]),
      ),
      metadata,
    }),
  );
}

async function evaluate(Model, fen) {
  const evaluator = new NetworkEvaluator(await loadConvnet({ Model }, host));
  evaluator.add(parseFen(fen), { moves: legalMoves(parseFen(fen)) });
  return (await evaluator.run())[0];
}

const ROOK_UP = '4k3/p7/8/8/8/8/P7/R3K3';

test.each([
  ['probabilities', { wdl: { row: [0.6, 0.3, 0.1] } }],
  ['logits', { out: { row: [0.6, 0.3, 0.1].map(Math.log) } }],
  ['a moves-left head before it', { '/output/mlh': { row: [40] }, '/output/wdl': { row: [0.6, 0.3, 0.1] } }],
])("WDL with %s is read, and turned round where it is White's", async (_, outputs) => {
  const Model = networkWith(outputs);
  expect(await evaluate(Model, `${ROOK_UP} w - -`)).toMatchObject({ value: expect.closeTo(0.5), wdl: [600, 300, 100] });
  expect(await evaluate(Model, `${ROOK_UP} b - -`)).toMatchObject({
    value: expect.closeTo(-0.5),
    wdl: [100, 300, 600],
  });
});

test('a network with only a policy is scored by material, and one without is refused by policy', async () => {
  const row = new Float32Array(1858).fill(9, 322, 323);
  const Model = networkWith({ logits: { row } });
  expect((await evaluate(Model, `${ROOK_UP} b - -`)).centipawns).toBe(-500);
  expect((await rookeryJson(['move', '--engine', 'policy', '--option', `Model=${Model}`])).move).toBe('e2e4');
  const valueOnly = networkWith({ wdl: { row: [1, 0, 0] } });
  await expect(policy.create({ Model: valueOnly }, host)).rejects.toThrow('no policy output');
});

async function searchByMcts(Model, options) {
  const engine = await convnet.create({ Model }, host);
  const reports = [];
  const request = makeRequest({ game: NEW_GAME, limits: { nodes: 200 }, options: { Search: 'mcts', ...options } });
  await engine.think(request, makeContext({ report: (report) => reports.push(report) }));
  await engine.close();
  return reports.at(-1);
}

test("MCTS averages a network's values as they are", async () => {
  // Every position is worth 0.8 to its mover, so a move and its first reply average to 0, and with a second to -0.8 / 3.
  const Model = networkWith({ value: { row: [0.8] } }, { metadata: { encoding: 'planes-12', view: 'mover' } });
  const engine = await convnet.create({ Model }, host);
  const reports = [];
  const limits = { nodes: 4, searchMoves: ['e2e4'] };
  const options = { Search: 'mcts', BatchSize: 1, FpuReduction: '0', CPuct: '999' };
  await engine.think(
    makeRequest({ game: NEW_GAME, limits, options }),
    makeContext({ report: (line) => reports.push(line) }),
  );
  expect(reports.at(-1).score.cp).toBe(Math.round(600 * Math.atanh(0.8 / 3)));
  await engine.close();
});

test('a low CPuct or a high FpuReduction makes MCTS search deep', async () => {
  const Model = networkWith({ value: { row: [0] } });
  const depthWith = async (CPuct, FpuReduction) => (await searchByMcts(Model, { CPuct, FpuReduction })).selectiveDepth;
  const wide = await depthWith('500', '0.3');
  expect(await depthWith('0.2', '0.3')).toBeGreaterThan(wide);
  expect(await depthWith('500', '900')).toBeGreaterThan(wide);
});

const ENCODER = `import { defineEncoder } from 'rookery';
export default defineEncoder({
  name: 'mine',
  encode(position, input) {
    input[0] = position.before()?.pieceAt('d7') && !position.pieceAt('d7') ? 1 : 0;
  },
  moveIndex: (position, move) => ({ e4d5: 1, e4e5: 2 })[move] ?? 0,
});`;

test.each(['policy', 'convnet'])(
  "%s plays a network through a plugin's encoder, which sees the history",
  async (name) => {
    const Model = networkWith({ logits: { row: [0, 0, 9, 0], weights: [0, 20, 0, 0] } }, { size: 1, metadata: {} });
    const uci = startWithPlugin(writePlugin(ENCODER), 'uci', name);
    await uci.ready(
      `setoption name Model value ${Model}`,
      ...(name === 'convnet' ? ['setoption name Search value mcts'] : []),
    );
    expect((await uci.go('position startpos moves e2e4 d7d5', 'go nodes 2')).move).toBe('e4d5');
    expect((await uci.go('position startpos moves e2e3 d7d5 e3e4 a7a6', 'go nodes 2')).move).toBe('e4e5');
  },
);

test("an encoder's index beyond the policy is named", async () => {
  const Model = networkWith({ logits: { row: [0, 0, 9, 0] } }, { size: 1, metadata: {} });
  const plugin = writePlugin("export default { name: 'mine', encode() {}, moveIndex: () => 4 };");
  await expect(convnet.create({ Model, Encoder: plugin }, host)).rejects.toThrow(/"mine" gave .* not from 0 to 3/);
});
