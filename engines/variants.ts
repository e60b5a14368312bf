/** Derives an engine's definition from a user's plugin or model. */
import { ENCODER, ENCODING, VIEW } from '../core/adapter/options.ts';
import type { EngineDefinition, EngineOrigin } from '../core/engine.ts';
import { quote } from '../core/errors.ts';
import type { OptionValues } from '../core/options.ts';
import { cannotLoad, PLUGIN } from '../core/plugin/plugin.ts';
import { createPluginEngine } from '../core/plugin/plugin-engine.ts';
import type { PluginSummary } from '../core/plugin/summary.ts';
import { LOOP_OPTIONS } from '../core/standard-options.ts';
import { findEngine } from './registry.ts';

/** These options choose the evaluator, so they mean nothing once an evaluator plugin or a model is fixed. */
const EVALUATOR_OPTIONS = [PLUGIN.name, 'Evaluator', 'Model', ENCODING.name, VIEW.name, ENCODER.name];

/** A plugin that is no whole engine is the value of an option. Without a choice, the engine named here takes it. */
export const PLUGIN_HOSTS = {
  evaluator: { option: PLUGIN.name, engine: 'mlp', description: "Alpha-beta search over a plugin's evaluator" },
  encoder: { option: ENCODER.name, engine: 'convnet', description: "A search over a network with a plugin's encoder" },
};

/** Derives an engine with another name from a built-in one, with some options fixed and hidden. */
export function variantOf(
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

export function wholeEngine(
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

/** Makes an engine with the plugin's own name. An evaluator or an encoder is searched by its usual host. */
export function engineOfPlugin(path: string, summary: PluginSummary): EngineDefinition {
  const flags = ['--plugin', path];
  if (summary.kind === 'engine') return wholeEngine(path, summary, {}, flags);
  const host = PLUGIN_HOSTS[summary.kind];
  const { name, description = host.description } = summary;
  const base = withPluginOptions(findEngine(host.engine), summary);
  return variantOf(base, { name, description }, { [host.option]: path }, flags);
}
