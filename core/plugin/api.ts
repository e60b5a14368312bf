/** The package exports these helpers and types for the authors of plugins. docs/plugins.md is the guide. */
import type { EncoderPlugin, EnginePlugin, EvaluatorPlugin } from './plugin.ts';

export type { Game } from '../chess/game.ts';
export type { Outcome } from '../chess/outcome.ts';
export type { Choice, Engine, EngineHost, Report, Score, ThinkContext, ThinkRequest, Wdl } from '../engine.ts';
export type { Limits } from '../limits.ts';
export type { Device, Network, NetworkSettings, Tensor } from '../onnx/network.ts';
export type { Option, OptionValues } from '../options.ts';
export type { EncoderPlugin, EnginePlugin, EvaluatorPlugin, Plugin } from './plugin.ts';
export { type PieceLetter, type PlacedPiece, type PositionView, positionOf } from './position-view.ts';

/** Returns its argument unchanged, so that an editor can infer the types inside the plugin. */
export function defineEvaluator(plugin: EvaluatorPlugin): EvaluatorPlugin {
  return plugin;
}

/** Returns its argument unchanged, so that an editor can infer the types inside the plugin. */
export function defineEngine(plugin: EnginePlugin): EnginePlugin {
  return plugin;
}

/** Returns its argument unchanged, so that an editor can infer the types inside the plugin. */
export function defineEncoder(plugin: EncoderPlugin): EncoderPlugin {
  return plugin;
}
