import type { EngineDefinition } from '../../core/engine.ts';
import { THREADS } from '../../core/standard-options.ts';
import type { Helpers } from './engine.ts';
import { POTATO_OPTIONS } from './options.ts';

export function potato(helpers: Helpers): EngineDefinition {
  return {
    name: 'potato',
    description: 'A language model that thinks aloud, and errs like a beginner',
    searches: false,
    options: [...POTATO_OPTIONS, THREADS],
    create: async (options, host) => (await import('./engine.ts')).createEngine(options, host, helpers),
  };
}
