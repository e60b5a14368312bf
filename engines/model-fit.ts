/**
 * This module finds the engines that can play a model. Only an engine can validate its model, so each tries to load it.
 */

import { existsSync } from 'node:fs';
import type { EngineDefinition } from '../core/engine.ts';
import { messageOf, quote, UserError } from '../core/errors.ts';
import { hasOption, type OptionValues, parseAssignments } from '../core/options.ts';
import { allOptions } from '../core/standard-options.ts';
import type { ModelFormat } from '../runtime/node/model-summary.ts';
import { nodeThreads } from '../runtime/node/thread.ts';
import { assetPath } from '../runtime/os/paths.ts';
import { EngineSupervisor } from '../runtime/thread/supervisor.ts';
import { ENGINES } from './registry.ts';

/** Returns the path of the model that ships with an engine. */
export function shippedModel(engine: string): string | undefined {
  return ['onnx', 'gguf'].map((format) => assetPath(`models/${engine}.${format}`)).find((path) => existsSync(path));
}

export function enginesFor(format: ModelFormat): EngineDefinition[] {
  return ENGINES.filter(({ name }) => shippedModel(name)?.endsWith(format));
}

/**
 * `assignments` are further options, as `Name=Value`. If no engine can play the model, the error gives each one's
 * reason.
 */
export async function enginesThatPlay(
  path: string,
  engines: readonly EngineDefinition[],
  assignments: readonly string[],
): Promise<EngineDefinition[]> {
  const players: EngineDefinition[] = [];
  const reasons: string[] = [];
  for (const engine of engines) {
    const runner = new EngineSupervisor(engine, () => {}, nodeThreads());
    try {
      const onCpu: OptionValues = hasOption(engine, 'Device') ? { Device: 'cpu' } : {};
      await runner.ready({ ...onCpu, ...parseAssignments(allOptions(engine), assignments), Model: path });
      players.push(engine);
    } catch (error) {
      reasons.push(`${engine.name}: ${messageOf(error).replace(`cannot use the model ${quote(path, 400)}: `, '')}`);
    } finally {
      await runner.close();
    }
  }
  if (players.length === 0) throw new UserError(`cannot play ${quote(path, 400)}. ${reasons.join('. ')}`);
  return players;
}
