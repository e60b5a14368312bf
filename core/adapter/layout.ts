/** This module works out the input and outputs of an ONNX file, whose tensors may have any names. */
import { parseFen, START_FEN } from '../chess/fen.ts';
import { INPUT_ENCODINGS, type InputEncoding, PLANES_12 } from '../encoding/inputs.ts';
import { MOVES_1858, PLANES_112 } from '../encoding/lc0.ts';
import { MOVE_ENCODINGS, type MoveEncoding } from '../encoding/move-index.ts';
import type { EngineHost } from '../engine.ts';
import { quote, UserError } from '../errors.ts';
import { loadNetwork } from '../onnx/load-network.ts';
import { checkEncoding, checkFormatVersion, describeShape } from '../onnx/model-file.ts';
import type { Network } from '../onnx/network.ts';
import type { OnnxFile, TensorSpec } from '../onnx/reader.ts';
import { type OptionValues, optionValue } from '../options.ts';
import { loadPluginEncoder } from '../plugin/plugin-encoder.ts';
import { ENCODER, ENCODING, VIEW, VIEWS, type View } from './options.ts';

/** This is the format version of policy's and convnet's model files. */
export const MODEL_FORMAT_VERSION = 1;

const ENCODINGS = [...INPUT_ENCODINGS, PLANES_112];
export const ENCODING_NAMES = ENCODINGS.map(({ name }) => name);

export interface ModelInput {
  name: string;
  encoding: InputEncoding;
  /** The shape is that of one position, as the file declares it. */
  shape: readonly number[];
  /** The batch size is set only if the file accepts no other. */
  fixedBatchSize: number | undefined;
}

/** A model has at least one of its three outputs. */
export interface Model {
  network: Network;
  input: ModelInput;
  view: View;
  /** This field names the value output, which has one number for each position. */
  value: string | undefined;
  /** The chances of a win, a draw and a loss are probabilities, or else logits. */
  wdl: { name: string; isLogits: boolean } | undefined;
  /** The policy output has a logit for each move. */
  policy: { name: string; encoding: MoveEncoding } | undefined;
}

/** A value output with this name is in centipawns. A value output with any other name runs from -1 to 1. */
export const CENTIPAWNS_OUTPUT = 'centipawns';
const VALUE_NAME = /(^|\/)(value|centipawns)$/;
/** Lc0's moves-left head is one number too. */
const MOVES_LEFT_NAME = /(^|[/_])(mlh|moves.?left)$/i;

/** Lc0's ONNX export has no metadata, and is known by its input. */
export function takesLc0Input({ inputs }: OnnxFile): boolean {
  return inputs[0]?.shape?.slice(1).join() === PLANES_112.shape.join();
}

/** `file` is what `readOnnx` made of the bytes. */
export async function openModel(
  bytes: Uint8Array,
  file: OnnxFile,
  options: OptionValues,
  host: EngineHost,
): Promise<Model> {
  const pluginPath = optionValue(options, ENCODER);
  const plugin = pluginPath ? await loadPluginEncoder(host, pluginPath, options) : undefined;
  const encoding = plugin ? plugin.encodingFor(soleInput(file)) : encodingOf(file, options);
  if (file.metadata.has('format_version')) checkFormatVersion(file, MODEL_FORMAT_VERSION);
  const input = inputOf(soleInput(file), encoding);
  const view = viewOf(file, encoding, options);
  const network = await loadNetwork(host, bytes, options);
  try {
    return { network, input, view, ...outputsOf(await trialRun(file, network, input), plugin?.moveEncodingFor) };
  } catch (error) {
    await network.close();
    throw error;
  }
}

function encodingOf(file: OnnxFile, options: OptionValues): InputEncoding {
  const name = file.metadata.has('encoding') ? checkEncoding(file, ENCODING_NAMES) : optionValue(options, ENCODING);
  const encoding = ENCODINGS.find((candidate) => candidate.name === name);
  if (encoding) return encoding;
  if (takesLc0Input(file)) return PLANES_112;
  throw new UserError(`its metadata names no encoding: set the option Encoding to ${ENCODING_NAMES.join(' or ')}`);
}

function viewOf(file: OnnxFile, encoding: InputEncoding, options: OptionValues): View {
  // Lc0's planes turn the board themselves.
  if (encoding === PLANES_112) return 'mover';
  const view = file.metadata.has('view') ? checkEncoding(file, VIEWS, 'view') : optionValue(options, VIEW);
  if (view !== 'auto') return view as View;
  // These planes do not encode the side to move, so the value cannot be the mover's.
  return encoding === PLANES_12 ? 'white' : 'mover';
}

function soleInput({ inputs }: OnnxFile): TensorSpec {
  if (inputs.length !== 1) throw new UserError(`it has ${inputs.length} inputs, and this engine fills one`);
  const [{ name, type }] = inputs;
  if (type !== 'float32') throw new UserError(`its input ${quote(name)} is ${type}, not float32`);
  return inputs[0];
}

/** The input may be the encoding's shape or its flattened form. Any other arrangement would be another encoding. */
function inputOf({ name, shape: given }: TensorSpec, encoding: InputEncoding): ModelInput {
  const declared = given ?? ['batch', ...encoding.shape];
  const [rows, ...lengths] = declared;
  const shape = [encoding.shape, [encoding.size]].find(
    (wanted) =>
      wanted.length === lengths.length &&
      lengths.every((length, axis) => typeof length === 'string' || length === wanted[axis]),
  );
  if (shape) return { name, encoding, shape, fixedBatchSize: typeof rows === 'number' && rows > 0 ? rows : undefined };
  const wanted = describeShape(['batch', ...encoding.shape]);
  throw new UserError(
    `its input ${quote(name)} has shape ${describeShape(declared)}, and ${encoding.name} is ${wanted}`,
  );
}

interface Output {
  name: string;
  /** These are the output's numbers for the start position. */
  row: Float32Array;
}

/** A file need not declare its outputs' shapes, so they are taken from a run. */
async function trialRun(file: OnnxFile, network: Network, input: ModelInput): Promise<Output[]> {
  const { encoding, shape, fixedBatchSize: rows = 2 } = input;
  const data = new Float32Array(rows * encoding.size);
  for (let row = 0; row < rows; row++) encoding.encode(parseFen(START_FEN), data, row * encoding.size);
  const names = file.outputs.filter(({ type }) => type === 'float32').map((output) => output.name);
  const outputs = names.length > 0 ? await network.run({ [input.name]: { data, shape: [rows, ...shape] } }, names) : {};
  return names
    .filter((name) => outputs[name].data.length % rows === 0)
    .map((name) => ({ name, row: outputs[name].data.subarray(0, outputs[name].data.length / rows) }));
}

function outputsOf(
  outputs: readonly Output[],
  ownMoves?: (size: number) => MoveEncoding,
): Pick<Model, 'value' | 'wdl' | 'policy'> {
  const ofSize = (size: number): Output[] => outputs.filter(({ row }) => row.length === size);
  const numbers = ofSize(1).filter(({ name }) => !MOVES_LEFT_NAME.test(name));
  const namedWdl = ofSize(3).find(({ name }) => /wdl/i.test(name));
  const value = numbers.find(({ name }) => VALUE_NAME.test(name)) ?? (namedWdl ? undefined : numbers.at(0));
  const wdl = namedWdl ?? (value ? undefined : ofSize(3).at(0));
  const largest = Math.max(...outputs.map(({ row }) => row.length));
  const moveEncodings = ownMoves && largest > 3 ? [ownMoves(largest)] : [...MOVE_ENCODINGS, MOVES_1858];
  const policy = moveEncodings
    .flatMap((encoding) => ofSize(encoding.size).map(({ name }) => ({ name, encoding })))
    .at(0);

  if (!value && !wdl && !policy) {
    const sizes = moveEncodings.map(({ size }) => size).join(' or ');
    throw new UserError(`none of its outputs is one float32 for each position, three for WDL, or a policy of ${sizes}`);
  }
  if (![...(value?.row ?? []), ...(wdl?.row ?? [])].every(Number.isFinite)) {
    throw new UserError('its value for the start position is not a number');
  }
  return { value: value?.name, wdl: wdl && { name: wdl.name, isLogits: !areProbabilities(wdl.row) }, policy };
}

function areProbabilities(row: Float32Array): boolean {
  return row.every((share) => share >= 0) && Math.abs(row.reduce((sum, share) => sum + share) - 1) < 1e-3;
}
