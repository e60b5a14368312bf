import type { EngineHost } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { checkPlugin, isEngine, isEvaluator } from '../core/plugin/plugin.ts';
import { summarise } from '../core/plugin/summary.ts';
import { engineOfPlugin } from '../engines/variants.ts';
import { withCallerEvaluator } from '../runtime/thread/caller-evaluator.ts';
import { callerThread } from '../runtime/thread/caller-thread.ts';
import type { StartThread } from '../runtime/thread/thread.ts';
import { type Searcher, supervisedSearcher } from './searcher.ts';

type Notify = (text: string) => void;

/** Opens a plugin's definition, whose functions run on the caller's thread. */
export function searcherOfDefinition(
  definition: unknown,
  startThread: StartThread,
  hostFor: (notify: Notify) => EngineHost,
  notify: Notify,
): Searcher {
  if (typeof (definition as { name?: unknown } | null)?.name !== 'string') {
    throw new UserError("openEngine takes an engine's name, a plugin, the URL of a plugin's module, or a command");
  }
  const plugin = checkPlugin(definition);
  const engine = engineOfPlugin(plugin.name, summarise(plugin));
  if (isEngine(plugin)) return supervisedSearcher(engine, callerThread(plugin, hostFor), notify);
  if (!isEvaluator(plugin)) throw new UserError("give an encoder as its module's URL, and not as its definition");
  if (typeof SharedArrayBuffer === 'undefined') {
    throw new UserError(
      "without cross-origin isolation, give an evaluator as its module's URL, and not as its definition",
    );
  }
  return supervisedSearcher(engine, withCallerEvaluator(startThread, plugin), notify);
}
