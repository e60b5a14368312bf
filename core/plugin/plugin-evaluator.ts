import type { Position } from '../chess/position.ts';
import type { EngineHost } from '../engine.ts';
import { quote } from '../errors.ts';
import type { Evaluator } from '../evaluation/evaluator.ts';
import { materialBalance } from '../evaluation/material.ts';
import type { OptionValues } from '../options.ts';
import { MAX_EVALUATION } from '../search/score.ts';
import {
  cannotLoad,
  describeThrown,
  type EvaluatorPlugin,
  isEncoder,
  isEvaluator,
  loadPlugin,
  valuesFor,
} from './plugin.ts';
import { viewOf } from './position-view.ts';

export async function loadPluginEvaluator(
  host: EngineHost,
  path: string,
  options: OptionValues,
): Promise<PluginEvaluator> {
  const plugin = await loadPlugin(host, path);
  if (isEncoder(plugin))
    throw cannotLoad(path, 'it is an encoder, and not an evaluator: give it as the option Encoder');
  if (!isEvaluator(plugin))
    throw cannotLoad(path, 'it is a whole engine, and not an evaluator: start it with --plugin');
  return new PluginEvaluator(plugin, valuesFor(plugin, options), host.notify);
}

/**
 * Adapts a plugin to `Evaluator`. If the plugin fails, the material balance is used, and the user is told once a move.
 */
export class PluginEvaluator implements Evaluator {
  readonly mayBeSlow = true;
  private hasWarned = false;

  constructor(
    private readonly plugin: EvaluatorPlugin,
    private readonly options: OptionValues,
    private readonly notify: (text: string) => void,
  ) {}

  /** A new search reports the plugin's first fault again. */
  reset(): void {
    this.hasWarned = false;
  }

  evaluate(position: Position): number {
    const view = viewOf(position);
    let fault: string;
    try {
      const score: unknown = this.plugin.evaluate(view, this.options);
      if (typeof score === 'number' && !Number.isNaN(score)) {
        return Math.round(Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, score))) | 0;
      }
      // An unhandled rejection would end the thread.
      if (score instanceof Promise) score.catch(() => {});
      fault = `returned ${describeScore(score)}`;
    } catch (thrown) {
      fault = `threw ${quote(describeThrown(thrown), 300)}`;
    }
    if (!this.hasWarned) {
      this.notify(`error: the plugin ${quote(this.plugin.name)} ${fault} for ${view.fen()}; material stands in`);
    }
    this.hasWarned = true;
    return materialBalance(position.board, position.side);
  }
}

function describeScore(score: unknown): string {
  if (score instanceof Promise) return 'a promise, though evaluate cannot be async,';
  return Number.isNaN(score) || score === undefined || score === null
    ? String(score)
    : `a value of type ${typeof score}`;
}
