import type { EngineDefinition } from '../../core/engine.ts';
import { PLUGIN } from '../../core/plugin/plugin.ts';
import { HASH, THREADS } from '../../core/standard-options.ts';
import { ELO, EVALUATOR, LIMIT_STRENGTH, MODEL, QUIESCENCE_DEPTH, SEED } from './options.ts';
import { TUNING_OPTIONS } from './tuning.ts';

export const mlp: EngineDefinition = {
  name: 'mlp',
  description: 'Alpha-beta search over material and a small network',
  searches: true,
  usesTablebases: true,
  iteratesQuickly: true,
  options: [EVALUATOR, MODEL, PLUGIN, QUIESCENCE_DEPTH, HASH, THREADS, LIMIT_STRENGTH, ELO, SEED, ...TUNING_OPTIONS],
  create: async (options, host) => (await import('./engine.ts')).createEngine(options, host),
};
