import { replay } from '../../core/chess/game.ts';
import { FEATURES_782 } from '../../core/encoding/inputs.ts';
import type { Choice, Engine, EngineHost, Report, ThinkContext, ThinkRequest } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import type { Evaluator } from '../../core/evaluation/evaluator.ts';
import { materialEvaluator } from '../../core/evaluation/material.ts';
import { mobilityEvaluator } from '../../core/evaluation/mobility.ts';
import { NoisyEvaluator } from '../../core/evaluation/noisy.ts';
import { isGzip, isLc0File } from '../../core/lc0/signatures.ts';
import { checkEncoding, loadModel } from '../../core/onnx/model-file.ts';
import { readOnnx } from '../../core/onnx/reader.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { PLUGIN } from '../../core/plugin/plugin.ts';
import { loadPluginEvaluator } from '../../core/plugin/plugin-evaluator.ts';
import { BOARD_ASSET } from '../../core/search/alpha-beta/board.ts';
import { type HelperThreads, searchIteratively } from '../../core/search/alpha-beta/iterative-deepening.ts';
import { helperEngine, sharedEvaluation, ThreadPool } from '../../core/search/alpha-beta/lazy-smp.ts';
import { AlphaBeta } from '../../core/search/alpha-beta/search.ts';
import { TranspositionTable } from '../../core/search/alpha-beta/transposition-table.ts';
import { HASH, SHOW_WDL, THREADS } from '../../core/standard-options.ts';
import { SYZYGY_PATH } from '../../core/syzygy/options.ts';
import { TableSet } from '../../core/syzygy/table-set.ts';
import { ChesslmEvaluator } from './chesslm.ts';
import { MlpEvaluator } from './evaluator.ts';
import { handicapFor } from './handicap.ts';
import { KERNELS_ASSET } from './kernels.ts';
import { ENCODING_NAMES, readModel } from './model.ts';
import { type Network, placeNetwork } from './network.ts';
import { ELO, EVALUATOR, LIMIT_STRENGTH, MODEL, QUIESCENCE_DEPTH, SEED } from './options.ts';
import { applyTuning } from './tuning.ts';
import { warmedUp } from './warm-up.ts';
import { fittedWdl } from './wdl.ts';

const SHIPPED_MODEL = 'models/mlp.onnx';

export async function createEngine(options: OptionValues, host: EngineHost): Promise<Engine> {
  const { evaluator, network } = await createEvaluator(options, host);
  const boardCode = await host.readAsset(BOARD_ASSET);
  const noisy = optionValue(options, LIMIT_STRENGTH) ? new NoisyEvaluator(evaluator) : undefined;
  const path = noisy ? '' : optionValue(options, SYZYGY_PATH);
  const tablebases = path && host.files ? new TableSet(path, host.files, host.notify) : undefined;
  const newTree = (table: TranspositionTable): AlphaBeta =>
    new AlphaBeta(boardCode, noisy ?? evaluator, table, tablebases);
  if (host.helping) return warmedUp(helperEngine(newTree, host.helping, searchWith), options);

  const hash = host.allocate(optionValue(options, HASH) * 2 ** 20);
  const search = newTree(new TranspositionTable(hash));
  const singleThreaded: Engine = noisy
    ? limitedEngine(search, noisy)
    : { think: (request, context) => searchWith(search, request, context), newGame: () => search.clear() };
  const threads = optionValue(options, THREADS);
  // A plugin could take any time over the warm-up, and may not expect to be loaded twice.
  if (evaluator.mayBeSlow) {
    if (threads > 1) host.notify('a plugin is searched on one thread');
    return singleThreaded;
  }
  if (threads > 1 && !host.startHelpers) host.notify('using one thread, since threads share no memory here');
  if (threads === 1 || noisy || !host.startHelpers) return warmedUp(singleThreaded, options);
  const threadPool = ThreadPool.start(search, hash, threads - 1, host, searchWith, network);
  warmedUp(singleThreaded, options);
  return threadPool;
}

function limitedEngine(search: AlphaBeta, evaluator: NoisyEvaluator): Engine {
  const drawSeed = (): number => Math.floor(Math.random() * SEED.max);
  let gameSeed = drawSeed();
  return {
    think({ limits, ...request }, context) {
      const { nodes, noise } = handicapFor(optionValue(request.options, ELO));
      evaluator.noise = noise;
      evaluator.seed = optionValue(request.options, SEED) || gameSeed;
      return searchWith(
        search,
        { ...request, limits: { ...limits, nodes: Math.min(nodes, limits.nodes ?? nodes) } },
        context,
      );
    },
    newGame() {
      gameSeed = drawSeed();
      search.clear();
    },
  };
}

function searchWith(
  search: AlphaBeta,
  request: ThinkRequest,
  context: ThinkContext,
  helperThreads?: HelperThreads,
): Choice {
  const { options, game } = request;
  applyTuning(options);
  const pieces = optionValue(options, SHOW_WDL) ? replay(game).pieceCount : undefined;
  const report = (line: Report): void =>
    context.report(pieces ? { ...line, wdl: fittedWdl(line.score, pieces) } : line);
  return searchIteratively(
    search,
    request,
    { ...context, report },
    optionValue(options, QUIESCENCE_DEPTH),
    helperThreads,
  );
}

/** The main thread loads the network, and its helpers use the same one. */
async function createEvaluator(
  options: OptionValues,
  host: EngineHost,
): Promise<{ evaluator: Evaluator; network?: Network }> {
  const plugin = optionValue(options, PLUGIN);
  if (plugin) return { evaluator: await loadPluginEvaluator(host, plugin, options) };
  const name = optionValue(options, EVALUATOR);
  if (name === 'material') return { evaluator: materialEvaluator };
  if (name === 'mobility') return { evaluator: mobilityEvaluator };
  const kernelCode = await host.readAsset(KERNELS_ASSET);
  const { helping } = host;
  const shared = helping && (sharedEvaluation(helping) as Network | undefined);
  if (helping && shared) return { evaluator: new MlpEvaluator(shared, kernelCode, helping.index + 1) };
  return loadModel(host, optionValue(options, MODEL), SHIPPED_MODEL, (bytes) => {
    if (isGzip(bytes) || isLc0File(bytes))
      throw new UserError('it looks like an Lc0 network, which policy and convnet play');
    const file = readOnnx(bytes);
    const isChesslm = checkEncoding(file, [...ENCODING_NAMES, FEATURES_782.name]) === FEATURES_782.name;
    if (isChesslm) return { evaluator: new ChesslmEvaluator(file) };
    const network = placeNetwork(readModel(file), optionValue(options, THREADS));
    return { evaluator: new MlpEvaluator(network, kernelCode), network };
  });
}
