import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { isEngine, isEvaluator, loadPlugin, type Plugin } from '../../core/plugin/plugin.ts';
import { captureOutput } from '../thread/captured-output.ts';
import { importPlugin } from './plugin-import.ts';
import type { PluginSummary } from './plugin-summary.ts';

function summarise(plugin: Plugin): PluginSummary {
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

// The plugin's output is dropped here, and shown when the engine loads the plugin.
captureOutput(() => {});
// Without a listener, a top-level await that never settles would end the thread with an uninformative exit code.
parentPort?.on('message', () => {});
parentPort?.postMessage(await loadPlugin({ importPlugin }, workerData).then(summarise, messageOf));
