/** Prepares the user's plugin or model for packaging as an executable of its own. */
import { readFileSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { takesLc0Input } from '../core/adapter/layout.ts';
import { quote, UserError } from '../core/errors.ts';
import { unpackToOnnx } from '../core/lc0/unpack.ts';
import { readOnnx } from '../core/onnx/reader.ts';
import { hasOption, parseAssignments } from '../core/options.ts';
import { isNameTaken, type PackagedEngine } from '../engines/custom-engines.ts';
import { enginesFor, enginesThatPlay } from '../engines/model-fit.ts';
import { findEngine } from '../engines/registry.ts';
import { PLUGIN_HOSTS, withPluginOptions } from '../engines/variants.ts';
import manifest from '../package.json' with { type: 'json' };
import { summarisePlugin } from '../runtime/node/plugin-summary.ts';
import { bundlePlugin } from './bundle-plugin.ts';
import type { Files } from './payload.ts';

export interface CustomRequest {
  plugin?: string;
  model?: string;
  engine?: string;
  name?: string;
  option: string[];
  asset: string[];
}

const FOLDER = 'custom';
const PLUGIN_FILE = `${FOLDER}/plugin.mjs`;
const MODEL_FILE = `${FOLDER}/model.onnx`;
export const CUSTOM_ENTRY = 'dist/custom.js';

async function describePlugin(path: string, request: CustomRequest): Promise<PackagedEngine> {
  const { engine, option, model } = request;
  const summary = await summarisePlugin(path);
  const { name, kind } = summary;
  if (kind === 'encoder' && model === undefined) throw new UserError(`${path} is an encoder, so it needs --model`);
  if (kind !== 'encoder' && model !== undefined)
    throw new UserError(`${path} is no encoder, so --model does not apply`);
  const plugin = { file: PLUGIN_FILE, summary };
  if (kind === 'engine') {
    if (engine !== undefined) throw new UserError(`${path} is a whole engine, so --engine does not apply`);
    return { name, plugin, fixedOptions: parseAssignments(summary.options, option) };
  }
  const host = PLUGIN_HOSTS[kind];
  const base = findEngine(engine ?? host.engine);
  if (!hasOption(base, host.option)) throw new UserError(`${base.name} takes no ${kind}`);
  const fixedOptions = parseAssignments(withPluginOptions(base, summary).options, option);
  return { name, base: base.name, plugin, model: model && MODEL_FILE, fixedOptions };
}

async function describeModel(path: string, { engine, option }: CustomRequest): Promise<PackagedEngine> {
  const players = await enginesThatPlay(path, engine === undefined ? enginesFor('onnx') : [findEngine(engine)], option);
  // Both policy and convnet may play it. A network of Lc0's, or one without a value, is taken to be meant for its policy.
  const file = readOnnx(await unpackToOnnx(readFileSync(path)));
  const hasValue = file.outputs.some(({ shape }) => !shape || shape.slice(1).every((length) => length === 1));
  const base = players[hasValue && !takesLc0Input(file) ? players.length - 1 : 0];
  const name = parse(path.replace(/\.gz$/i, '')).name;
  return { name, base: base.name, model: MODEL_FILE, fixedOptions: parseAssignments(base.options, option) };
}

/** Returns the executable's name, and the files that it carries besides Rookery's. */
export async function prepareCustom(request: CustomRequest): Promise<{ name: string; files: Files }> {
  const { plugin, model = '' } = request;
  const engine = await (plugin ? describePlugin(plugin, request) : describeModel(model, request));
  const name = (request.name ?? engine.name).replace(/[^\p{L}\p{N}_.-]+/gu, '-');
  if (!/^[\p{L}\p{N}]/u.test(name) || isNameTaken(name) || name in manifest.bin) {
    throw new UserError(`the name ${quote(name)} cannot be used: give another with --name`);
  }
  const files: Files = new Map(request.asset.map((path) => [`${FOLDER}/${basename(path)}`, readFileSync(path)]));
  if (plugin) files.set(PLUGIN_FILE, await bundlePlugin(plugin));
  if (model) files.set(MODEL_FILE, readFileSync(model));
  const entry = `import { main } from './main.js';\n\nawait main(${JSON.stringify({ ...engine, name })});\n`;
  return { name, files: files.set(CUSTOM_ENTRY, Buffer.from(entry)) };
}
