/**
 * This module registers the user's own engines: plugins, and engines that `npm run package` built into an executable.
 */

import { resolve } from 'node:path';
import { ENCODER } from '../core/adapter/options.ts';
import { quote } from '../core/errors.ts';
import { hasOption, type OptionValues } from '../core/options.ts';
import { cannotLoad, PLUGIN } from '../core/plugin/plugin.ts';
import type { PluginSummary } from '../core/plugin/summary.ts';
import { summarisePlugin } from '../runtime/node/plugin-summary.ts';
import { assetPath } from '../runtime/os/paths.ts';
import { ENGINES, findEngine, registerEngine } from './registry.ts';
import { engineOfPlugin, PLUGIN_HOSTS, variantOf, wholeEngine, withPluginOptions } from './variants.ts';

/** Describes an engine that is built into an executable. Its paths are relative to the package's root. */
export interface PackagedEngine {
  name: string;
  /** The base engine provides the search. A plugin that is a whole engine has no base. */
  base?: string;
  plugin?: { file: string; summary: PluginSummary };
  model?: string;
  fixedOptions: OptionValues;
}

export function isNameTaken(name: string): boolean {
  return name === 'stockfish' || ENGINES.some((engine) => engine.name === name);
}

/**
 * Registers a plugin as an engine under its own name, and returns that name. An evaluator or an encoder goes instead into the
 * built-in engines that the user has chosen, if any of them accepts one and the user has not chosen the plugin by name.
 */
export async function addPlugin(file: string, isChosen: (name: string) => boolean): Promise<string | undefined> {
  const summary = await summarisePlugin(file);
  const path = resolve(file);
  if (isNameTaken(summary.name)) throw cannotLoad(file, `there is already an engine named ${quote(summary.name)}`);
  const option = summary.kind === 'engine' || isChosen(summary.name) ? '' : PLUGIN_HOSTS[summary.kind].option;
  const hosts = ENGINES.filter((engine) => !engine.origin && hasOption(engine, option) && isChosen(engine.name));
  for (const engine of hosts) {
    registerEngine(variantOf(withPluginOptions(engine, summary), engine, { [option]: path }, ['--plugin', path]));
  }
  if (hosts.length > 0) return undefined;
  registerEngine(engineOfPlugin(path, summary));
  return summary.name;
}

export function addPackagedEngine({ name, base, plugin, model, fixedOptions }: PackagedEngine): void {
  if (plugin && !base) {
    registerEngine(wholeEngine(assetPath(plugin.file), { ...plugin.summary, name }, fixedOptions, []));
    return;
  }
  const option = plugin?.summary.kind === 'encoder' ? ENCODER.name : PLUGIN.name;
  const file = { ...(plugin && { [option]: assetPath(plugin.file) }), ...(model && { Model: assetPath(model) }) };
  const label = { name, description: plugin?.summary.description };
  const engine = findEngine(String(base));
  registerEngine(
    variantOf(plugin ? withPluginOptions(engine, plugin.summary) : engine, label, { ...fixedOptions, ...file }, []),
  );
}
