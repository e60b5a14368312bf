import type { Option } from '../options.ts';
import { isEngine, isEvaluator, type Plugin } from './plugin.ts';

/** A summary is plain data, and has all that a host must know of a plugin before it runs it. */
export interface PluginSummary {
  kind: 'evaluator' | 'encoder' | 'engine';
  name: string;
  description?: string;
  searches: boolean;
  options: Option[];
}

export function summarise(plugin: Plugin): PluginSummary {
  const { name } = plugin;
  const description = typeof plugin.description === 'string' ? plugin.description : undefined;
  const options = (plugin.options ?? []).map((option) => ({ ...option, description: option.description ?? '' }));
  if (!isEngine(plugin)) {
    // A search caches scores, so a change to an evaluator's option must restart the engine.
    const restarting = options.map((option) => ({ ...option, restarts: true }));
    return {
      kind: isEvaluator(plugin) ? 'evaluator' : 'encoder',
      name,
      description,
      searches: true,
      options: restarting,
    };
  }
  return { kind: 'engine', name, description, searches: plugin.searches === true, options };
}
