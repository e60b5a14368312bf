import { FEATURES_782 } from '../../core/encoding/inputs.ts';
import { PIECE_SQUARE_ENCODING } from '../../core/encoding/piece-square.ts';
import type { Choice, Engine, EngineHost, ThinkContext, ThinkRequest } from '../../core/engine.ts';
import type { Evaluator } from '../../core/evaluation/evaluator.ts';
import { materialEvaluator } from '../../core/evaluation/material.ts';
import { mobilityEvaluator } from '../../core/evaluation/mobility.ts';
import { checkEncoding, loadModel } from '../../core/model-file.ts';
import { readOnnx } from '../../core/onnx-file.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { PLUGIN } from '../../core/plugin/plugin.ts';
import { loadPluginEvaluator } from '../../core/plugin/plugin-evaluator.ts';
import { AlphaBeta } from '../../core/search/alpha-beta.ts';
import { BENCH_POSITIONS } from '../../core/search/bench-positions.ts';
import { HashTable } from '../../core/search/hash-table.ts';
import { type Company, searchIteratively } from '../../core/search/iterative-deepening.ts';
import { helperEngine, Team } from '../../core/search/lazy-smp.ts';
import { HASH, THREADS } from '../../core/standard-options.ts';
import { ChesslmEvaluator } from './chesslm.ts';
import { MlpEvaluator } from './evaluator.ts';
import { KERNELS_ASSET } from './kernels.ts';
import { readModel } from './model.ts';
import { EVALUATOR, MODEL, QUIESCENCE_DEPTH } from './options.ts';

const SHIPPED_MODEL = 'models/mlp.onnx';
/** For each bench position: enough for V8 to compile the search before the first move is on the clock. */
const WARM_UP_NODES = 5000;

export async function createEngine(options: OptionValues, host: EngineHost): Promise<Engine> {
  const evaluator = await createEvaluator(options, host);
  if (host.helping) return warmedUp(helperEngine(evaluator, host.helping, searchWith), options);

  const hash = host.allocate(optionValue(options, HASH) * 2 ** 20);
  const tree = new AlphaBeta(evaluator, new HashTable(hash));
  const alone: Engine = {
    think: (request, context) => searchWith(tree, request, context),
    newGame: () => tree.clear(),
  };
  const threads = optionValue(options, THREADS);
  // Such an evaluator could take any time over the warm-up, and may not expect to be loaded twice.
  if (evaluator.mayBeSlow) {
    if (threads > 1) host.notify('a plugin is searched on one thread');
    return alone;
  }
  if (threads === 1 || !host.startHelpers) return warmedUp(alone, options);
  const team = Team.start(tree, hash, threads - 1, host, searchWith);
  warmedUp(alone, options);
  return team;
}

function searchWith(tree: AlphaBeta, request: ThinkRequest, context: ThinkContext, company?: Company): Choice {
  return searchIteratively(tree, request, context, optionValue(request.options, QUIESCENCE_DEPTH), company);
}

/** The engine must think synchronously. */
function warmedUp(engine: Engine, options: OptionValues): Engine {
  for (const fen of BENCH_POSITIONS) {
    const game = { fen, moves: [], chess960: false };
    engine.think(
      { game, limits: { nodes: WARM_UP_NODES }, softMs: Infinity, lineCount: 1, options },
      { shouldStop: () => false, now: () => 0, report: () => {} },
    );
  }
  engine.newGame?.();
  return engine;
}

async function createEvaluator(options: OptionValues, host: EngineHost): Promise<Evaluator> {
  const plugin = optionValue(options, PLUGIN);
  if (plugin) return loadPluginEvaluator(host, plugin);
  const name = optionValue(options, EVALUATOR);
  if (name === 'material') return materialEvaluator;
  if (name === 'mobility') return mobilityEvaluator;
  const kernelCode = await host.readAsset(KERNELS_ASSET);
  return loadModel(host, optionValue(options, MODEL), SHIPPED_MODEL, (bytes) => {
    const file = readOnnx(bytes);
    const isChesslm = checkEncoding(file, [PIECE_SQUARE_ENCODING, FEATURES_782.name]) === FEATURES_782.name;
    return isChesslm ? new ChesslmEvaluator(file) : new MlpEvaluator(readModel(file), kernelCode);
  });
}
