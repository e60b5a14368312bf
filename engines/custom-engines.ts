/**
 * This module registers the user's own engines: plugins, and engines that `npm run package` built into an executable.
 */

import { resolve } from 'node:path';
import { ENCODER, ENCODING, VIEW } from '../core/adapter/options.ts';
import type { EngineDefinition, EngineOrigin } from '../core/engine.ts';
import { quote } from '../core/errors.ts';
import { hasOption, type OptionValues } from '../core/options.ts';
import { cannotLoad, PLUGIN } from '../core/plugin/plugin.ts';
import { createPluginEngine } from '../core/plugin/plugin-engine.ts';
import { LOOP_OPTIONS } from '../core/standard-options.ts';
import { type PluginSummary, summarisePlugin } from '../runtime/node/plugin-summary.ts';
import { assetPath } from '../runtime/os/paths.ts';
import { ENGINES, findEngine, registerEngine } from './registry.ts';

/** Describes an engine that is built into an executable. Its paths are relative to the package's root. */
export interface PackagedEngine {
  name: string;
  /** The base engine provides the search. A plugin that is a whole engine has no base. */
  base?: string;
  plugin?: { file: string; summary: PluginSummary };
  model?: string;
  fixedOptions: OptionValues;
}

/** These options choose the evaluator, so they mean nothing once an evaluator plugin or a model is fixed. */
const EVALUATOR_OPTIONS = [PLUGIN.name, 'Evaluator', 'Model', ENCODING.name, VIEW.name, ENCODER.name];

/** A plugin that is no whole engine is the value of an option. Without a choice, the engine named here takes it. */
export const PLUGIN_HOSTS = {
  evaluator: { option: PLUGIN.name, engine: 'mlp', description: "Alpha-beta search over a plugin's evaluator" },
  encoder: { option: ENCODER.name, engine: 'convnet', description: "A search over a network with a plugin's encoder" },
};

/** Derives an engine with another name from a built-in one, with some options fixed and hidden. */
function variantOf(
  base: EngineDefinition,
  { name, description = base.description }: { name: string; description?: string },
  fixedOptions: OptionValues,
  flags: EngineOrigin['flags'],
): EngineDefinition {
  // An encoder still needs a model.
  const open = fixedOptions[ENCODER.name] && !fixedOptions.Model ? ['Model', VIEW.name] : [];
  const hidden = [
    ...Object.keys(fixedOptions),
    ...EVALUATOR_OPTIONS.filter((option) => !open.includes(option)),
    ...(fixedOptions[PLUGIN.name] ? ['Device'] : []),
  ];
  return {
    ...base,
    name,
    description,
    options: base.options.filter((option) => !hidden.includes(option.name)),
    origin: { base: base.name, fixedOptions, flags },
    create: (options, host) => base.create({ ...options, ...fixedOptions }, host),
  };
}

/** Adds an evaluator plugin's options to the options of the engine that searches with the plugin. */
export function withPluginOptions(base: EngineDefinition, { name, options }: PluginSummary): EngineDefinition {
  const taken = [...base.options, ...LOOP_OPTIONS].map((option) => option.name.toLowerCase());
  const clash = options.find((option) => taken.includes(option.name.toLowerCase()));
  if (clash) throw cannotLoad(name, `its option ${quote(clash.name)} is already an option of ${base.name}`);
  return { ...base, options: [...base.options, ...options] };
}

function wholeEngine(
  plugin: string,
  summary: PluginSummary,
  fixedOptions: OptionValues,
  flags: EngineOrigin['flags'],
): EngineDefinition {
  const { name, description = 'A plugin', searches } = summary;
  const hidden = [...Object.keys(fixedOptions), ...LOOP_OPTIONS.map((option) => option.name)];
  return {
    name,
    description,
    searches,
    usesTablebases: true,
    options: summary.options.filter((option) => !hidden.includes(option.name)),
    origin: { plugin, fixedOptions, flags },
    create: (options, host) => createPluginEngine(plugin, { ...options, ...fixedOptions }, host),
  };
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
  const flags = ['--plugin', path];
  if (isNameTaken(summary.name)) throw cannotLoad(file, `there is already an engine named ${quote(summary.name)}`);
  if (summary.kind === 'engine') {
    registerEngine(wholeEngine(path, summary, {}, flags));
    return summary.name;
  }
  const host = PLUGIN_HOSTS[summary.kind];
  const fixedOptions = { [host.option]: path };
  const hosts = ENGINES.filter((engine) => !engine.origin && hasOption(engine, host.option) && isChosen(engine.name));
  if (hosts.length > 0 && !isChosen(summary.name)) {
    for (const engine of hosts)
      registerEngine(variantOf(withPluginOptions(engine, summary), engine, fixedOptions, flags));
    return undefined;
  }
  const { name, description = host.description } = summary;
  registerEngine(
    variantOf(withPluginOptions(findEngine(host.engine), summary), { name, description }, fixedOptions, flags),
  );
  return name;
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
