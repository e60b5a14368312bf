import { NetworkEvaluator } from '../../core/adapter/network-evaluator.ts';
import { replay } from '../../core/chess/game.ts';
import type { Engine, EngineHost, ThinkRequest } from '../../core/engine.ts';
import type { BatchEvaluator } from '../../core/evaluation/batch-evaluator.ts';
import { batched } from '../../core/evaluation/batched.ts';
import { knownWinScore } from '../../core/evaluation/endgame.ts';
import { withEndgameKnowledge } from '../../core/evaluation/endgame-batch.ts';
import { materialEvaluator } from '../../core/evaluation/material.ts';
import { mobilityEvaluator } from '../../core/evaluation/mobility.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { PLUGIN } from '../../core/plugin/plugin.ts';
import { loadPluginEvaluator, type PluginEvaluator } from '../../core/plugin/plugin-evaluator.ts';
import { makeContext, makeRequest } from '../../core/request.ts';
import { BENCH_POSITIONS } from '../../core/search/bench-positions.ts';
import { EvaluationQueue } from '../../core/search/evaluation-queue.ts';
import { Mcts } from '../../core/search/mcts/search.ts';
import { searchMinimax } from '../../core/search/minimax/search.ts';
import { loadConvnet } from './model.ts';
import { BATCH_SIZE, BEAM, CPUCT, EVALUATOR, FPU_REDUCTION, HASH, SEARCH } from './options.ts';

/**
 * Each MiB of `Hash` holds this many entries. About a third goes to the cache, and the rest to either search's tree.
 */
const PER_MEBIBYTE = { cached: 400, mctsNodes: 500, minimaxNodes: 3000 };

export async function createEngine(options: OptionValues, host: EngineHost): Promise<Engine> {
  const plugin = optionValue(options, PLUGIN);
  if (plugin) return engineForPlugin(await loadPluginEvaluator(host, plugin, options), options);
  const engine = await createBuiltIn(options, host);
  // A short search warms up ONNX Runtime and V8, whose first runs are slow.
  const game = { fen: BENCH_POSITIONS[2], moves: [], chess960: false };
  await engine.think(makeRequest({ game, limits: { depth: 2 }, multiPv: 1, options }), makeContext());
  engine.newGame?.();
  return engine;
}

/** Builds an engine that runs minimax or MCTS over any batch evaluator. */
export function engineFor(evaluator: BatchEvaluator, options: OptionValues): Engine {
  const mebibytes = optionValue(options, HASH);
  const queue = new EvaluationQueue(evaluator, mebibytes * PER_MEBIBYTE.cached);
  const mcts = new Mcts(queue);
  return {
    evaluator,
    think(request, context) {
      const batchSize = optionValue(request.options, BATCH_SIZE);
      if (optionValue(request.options, SEARCH) === 'mcts' && !needsMinimax(request)) {
        const [cpuct, fpuReduction] = [CPUCT, FPU_REDUCTION].map((option) =>
          Number(optionValue(request.options, option)),
        );
        return mcts.search(
          { batchSize, cpuct, fpuReduction, capacity: mebibytes * PER_MEBIBYTE.mctsNodes },
          request,
          context,
        );
      }
      mcts.clear();
      const beam = optionValue(request.options, BEAM) || Infinity;
      const capacity = mebibytes * PER_MEBIBYTE.minimaxNodes;
      return searchMinimax(queue, { beam, batchSize, capacity }, request, context);
    },
    newGame() {
      queue.clear();
      mcts.clear();
    },
  };
}

/**
 * Only minimax runs the mate search, and MCTS averages away the small score steps that guide the mate of a bare king.
 */
function needsMinimax({ game, limits }: ThinkRequest): boolean {
  return limits.mate !== undefined || knownWinScore(replay(game)) !== 0;
}

/** A plugin may be slow and gains nothing from batches, so the search checks the time after each position. */
function engineForPlugin(plugin: PluginEvaluator, options: OptionValues): Engine {
  const { think, newGame } = engineFor(batched({ evaluate: (position) => plugin.evaluate(position) }), options);
  return {
    think(request, context) {
      plugin.reset();
      return think({ ...request, options: { ...request.options, [BATCH_SIZE.name]: 1 } }, context);
    },
    newGame,
  };
}

async function createBuiltIn(options: OptionValues, host: EngineHost): Promise<Engine> {
  const name = optionValue(options, EVALUATOR);
  if (name === 'material') return engineFor(batched(materialEvaluator), options);
  if (name === 'mobility') return engineFor(batched(mobilityEvaluator), options);
  const model = await loadConvnet(options, host);
  const evaluator = new NetworkEvaluator(model);
  return { ...engineFor(withEndgameKnowledge(evaluator), options), evaluator, close: () => model.network.close() };
}
