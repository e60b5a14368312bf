/** This module defines what a plugin exports, and the checks that a plugin must pass. */
import type { Engine, EngineHost } from '../engine.ts';
import { messageOf, quote, UserError } from '../errors.ts';
import { type Option, type OptionValues, optionValue, parseOptionValue, type StringOption } from '../options.ts';
import type { PositionView } from './position-view.ts';

export const PLUGIN: StringOption = {
  name: 'Plugin',
  description: 'An ES module whose evaluator takes the place of Evaluator and Model. It runs as a program of yours.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

/** A module's top-level code may take this long. Slower work belongs in an engine's `create`. */
export const IMPORT_TIMEOUT_MS = 10_000;
export const IMPORT_TIMED_OUT = `its top-level code did not finish within ${IMPORT_TIMEOUT_MS / 1000} s`;

export interface EvaluatorPlugin {
  name: string;
  description?: string;
  options?: readonly Option[];
  /**
   * Returns centipawns for the side to move. The position is valid only during the call. `options` includes the
   * defaults.
   */
  evaluate(position: PositionView, options: OptionValues): number;
}

export interface EncoderPlugin {
  name: string;
  description?: string;
  options?: readonly Option[];
  /** Fills one position's input, which starts as zeros. It is flat, and as long as the model's input says. */
  encode(position: PositionView, input: Float32Array, options: OptionValues): void;
  /** Gives a legal move's index in the model's policy output. The move is in UCI notation. */
  moveIndex?(position: PositionView, move: string, options: OptionValues): number;
}

export interface EnginePlugin {
  name: string;
  description?: string;
  /** If true, the engine looks ahead, and so finds short mates. */
  searches?: boolean;
  options?: readonly Option[];
  /** The options include the defaults, here and in each request. */
  create(options: OptionValues, host: EngineHost): Engine | Promise<Engine>;
}

export type Plugin = EvaluatorPlugin | EncoderPlugin | EnginePlugin;

export function isEvaluator(plugin: Plugin): plugin is EvaluatorPlugin {
  return typeof (plugin as EvaluatorPlugin).evaluate === 'function';
}

export function isEngine(plugin: Plugin): plugin is EnginePlugin {
  return !isEvaluator(plugin) && typeof (plugin as EnginePlugin).create === 'function';
}

export function isEncoder(plugin: Plugin): plugin is EncoderPlugin {
  return !isEvaluator(plugin) && !isEngine(plugin) && typeof plugin.encode === 'function';
}

/** Gives the values of a plugin's own options, with their defaults. */
export function valuesFor(plugin: Plugin, options: OptionValues): OptionValues {
  return Object.freeze(
    Object.fromEntries((plugin.options ?? []).map((option) => [option.name, optionValue(options, option)])),
  );
}

export function cannotLoad(path: string, cause: unknown): UserError {
  return new UserError(`cannot load the plugin ${quote(path, 400)}: ${describeThrown(cause)}`);
}

/** A plugin may throw anything, even a value that cannot be turned into text. */
export function describeThrown(thrown: unknown): string {
  try {
    const kind = thrown instanceof Error && !/^(User)?Error$/.test(thrown.name) ? `${thrown.name}: ` : '';
    return (kind + messageOf(thrown)).replace(/\s+/g, ' ').slice(0, 600);
  } catch {
    return 'something that is no error';
  }
}

/** Throws a `UserError` that names the file and the cause. */
export async function loadPlugin(host: Pick<EngineHost, 'importPlugin'>, path: string): Promise<Plugin> {
  try {
    if (!host.importPlugin) throw new UserError('plugins do not run here');
    return checkPlugin(await host.importPlugin(path));
  } catch (error) {
    throw cannotLoad(path, error);
  }
}

export function checkPlugin(exported: unknown): Plugin {
  const plugin = Object(exported) as Plugin;
  if (![isEvaluator, isEngine, isEncoder].some((isKind) => isKind(plugin))) {
    throw new UserError(
      'its default export must be { name, evaluate } for an evaluator, { name, create } for an engine, or { name, encode } for an encoder',
    );
  }
  if (!isPlainText(plugin.name)) throw new UserError('it needs a name: one line of text');
  checkOptions(plugin.options ?? []);
  return plugin;
}

function isPlainText(text: unknown): text is string {
  return typeof text === 'string' && /^[^\s-](?:\P{Cc}*\S)?$/u.test(text);
}

const DEFAULT_TYPES = new Map([
  ['check', 'boolean'],
  ['spin', 'number'],
  ['combo', 'string'],
  ['string', 'string'],
]);

/** Options become UCI lines, and a client gives up on an engine that sends a malformed one. */
function checkOptions(options: readonly Option[]): void {
  if (!Array.isArray(options)) throw new UserError('its options must be an array');
  const names = new Set<string>();
  for (const option of options as Option[]) {
    const name = option?.name;
    const refusal = (fault: string): UserError => new UserError(`its option ${quote(String(name))} ${fault}`);
    if (!isPlainText(name) || /=|(^|\s)(name|type|default|min|max|var|value)(\s|$)/.test(name)) {
      throw refusal("needs a name without = and without UCI's own words");
    }
    if (names.has(name.toLowerCase())) throw refusal('is declared twice');
    names.add(name.toLowerCase());
    const defaultType = DEFAULT_TYPES.get(option.type);
    if (!defaultType) throw refusal('needs a type: check, spin, combo or string');
    if (typeof option.default !== defaultType || /\p{Cc}/u.test(String(option.default))) {
      throw refusal(`needs a ${defaultType} as its default`);
    }
    if (option.type === 'spin' && ![option.min, option.max].every(Number.isInteger)) {
      throw refusal('needs whole numbers as its min and max');
    }
    const isWord = (choice: unknown): boolean => typeof choice === 'string' && /^\S+$/.test(choice);
    if (option.type === 'combo' && !(Array.isArray(option.choices) && option.choices.every(isWord))) {
      throw refusal('needs choices, each without spaces');
    }
    parseOptionValue(option, String(option.default));
  }
}
