import { ENCODER, ENCODING, VIEW } from '../../core/adapter/options.ts';
import type { EngineDefinition } from '../../core/engine.ts';
import { MATCH_OPPONENT, OPPONENT, SEED } from '../../core/imitation.ts';
import { DEVICE } from '../../core/onnx/load-network.ts';
import { THREADS } from '../../core/standard-options.ts';
import { ELO, LIMIT_STRENGTH, MODEL, TEMPERATURE } from './options.ts';

export const policy: EngineDefinition = {
  name: 'policy',
  description: 'One pass of a network that imitates players of any rating; no search',
  searches: false,
  options: [
    LIMIT_STRENGTH,
    ELO,
    MATCH_OPPONENT,
    OPPONENT,
    TEMPERATURE,
    SEED,
    MODEL,
    ENCODING,
    VIEW,
    ENCODER,
    DEVICE,
    THREADS,
  ],
  create: async (options, host) => (await import('./engine.ts')).createEngine(options, host),
};
