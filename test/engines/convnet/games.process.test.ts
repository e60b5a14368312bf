// Every evaluator under every search that takes it.
import { Chess } from 'chess.js';
import { expect, test } from 'vitest';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { batched } from '../../../core/evaluation/batched.ts';
import { materialEvaluator } from '../../../core/evaluation/material.ts';
import { mobilityEvaluator } from '../../../core/evaluation/mobility.ts';
import { readOnnx } from '../../../core/onnx/reader.ts';
import { Random } from '../../../core/random.ts';
import { searchIteratively } from '../../../core/search/alpha-beta/iterative-deepening.ts';
import { AlphaBeta } from '../../../core/search/alpha-beta/search.ts';
import { TranspositionTable } from '../../../core/search/alpha-beta/transposition-table.ts';
import { engineFor } from '../../../engines/convnet/engine.ts';
import { MlpEvaluator } from '../../../engines/mlp/evaluator.ts';
import { KERNELS_ASSET } from '../../../engines/mlp/kernels.ts';
import { readModel } from '../../../engines/mlp/model.ts';
import { placeNetwork } from '../../../engines/mlp/network.ts';
import { findEngine } from '../../../engines/registry.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { boardCode } from '../../support/board.ts';

const host = nodeHost(() => {});
const SYNCHRONOUS = {
  material: async () => materialEvaluator,
  mobility: async () => mobilityEvaluator,
  mlp: async () =>
    new MlpEvaluator(
      placeNetwork(readModel(readOnnx(await host.readAsset('models/mlp.onnx')))),
      await host.readAsset(KERNELS_ASSET),
    ),
};
const BATCH = ['convnet', 'policy'];

/** Plays a whole game against random moves, with chess.js as the referee. It must not lose, and must get far ahead. */
async function expectToOutplayChance(engine, options) {
  const referee = new Chess();
  const random = new Random(1);
  const moves = [];
  const context = { shouldStop: () => false, now: () => 0, report: () => {} };
  while (!referee.isGameOver()) {
    const request = {
      game: { ...NEW_GAME, moves: [...moves] },
      limits: { nodes: 300 },
      softMs: Infinity,
      multiPv: 1,
    };
    const move =
      referee.turn() === 'w'
        ? (await engine.think({ ...request, options }, context)).move
        : random.pick(referee.moves());
    moves.push(referee.move(move).lan);
  }
  const countOf = (color) =>
    referee
      .board()
      .flat()
      .filter((piece) => piece?.color === color).length;
  if (referee.isCheckmate()) expect(referee.turn()).toBe('b');
  else expect(countOf('w')).toBeGreaterThan(countOf('b') + 3);
}

test.each(Object.keys(SYNCHRONOUS))('%s plays a game under alpha-beta', async (name) => {
  const tree = new AlphaBeta(boardCode, await SYNCHRONOUS[name](), new TranspositionTable(new ArrayBuffer(1 << 20)));
  await expectToOutplayChance({ think: (request, context) => searchIteratively(tree, request, context, 32) }, {});
});

for (const Search of ['minimax', 'mcts']) {
  test.each(Object.keys(SYNCHRONOUS))(`%s plays a game under ${Search}`, async (name) => {
    await expectToOutplayChance(engineFor(batched(await SYNCHRONOUS[name]()), {}), { Search });
  });

  test.each(BATCH)(`the network of %s plays a game under ${Search}`, async (name) => {
    const { evaluator } = await findEngine(name).create({}, host);
    await expectToOutplayChance(engineFor(evaluator, {}), { Search });
  });
}
