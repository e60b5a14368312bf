import type { EngineDefinition } from '../../core/engine.ts';
import { MATCH_OPPONENT, OPPONENT, SEED } from '../../core/imitation.ts';
import { DEVICE } from '../../core/onnx/load-network.ts';
import type { Parts } from './engine.ts';
import { ELO, HUMAN_PACE, LIMIT_STRENGTH, MODEL } from './options.ts';

export function human(parts: Parts): EngineDefinition {
  return {
    name: 'human',
    description: 'Plays like a person rated 600 to 2600: the moves, the errors and the pace',
    searches: false,
    options: [ELO, LIMIT_STRENGTH, HUMAN_PACE, MATCH_OPPONENT, OPPONENT, SEED, MODEL, DEVICE],
    create: async (options, host) => (await import('./engine.ts')).createEngine(options, host, parts),
  };
}
