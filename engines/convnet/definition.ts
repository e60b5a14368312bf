import { ENCODER, ENCODING, VIEW } from '../../core/adapter/options.ts';
import type { EngineDefinition } from '../../core/engine.ts';
import { DEVICE } from '../../core/onnx/load-network.ts';
import { PLUGIN } from '../../core/plugin/plugin.ts';
import { THREADS } from '../../core/standard-options.ts';
import { BATCH_SIZE, BEAM, CPUCT, EVALUATOR, FPU_REDUCTION, HASH, MODEL, SEARCH } from './options.ts';

export const convnet: EngineDefinition = {
  name: 'convnet',
  description: 'Minimax or Monte Carlo tree search over a convolutional network, in batches',
  searches: true,
  usesTablebases: true,
  options: [
    SEARCH,
    EVALUATOR,
    MODEL,
    ENCODING,
    VIEW,
    ENCODER,
    PLUGIN,
    BEAM,
    CPUCT,
    FPU_REDUCTION,
    BATCH_SIZE,
    DEVICE,
    THREADS,
    HASH,
  ],
  create: async (options, host) => (await import('./engine.ts')).createEngine(options, host),
};
