/** Reads the metadata and weights of an ONNX file, without running it. The numbers are the field tags of onnx.proto. */
import crc32 from 'crc-32';
import { PbfReader } from 'pbf';
import { UserError } from './errors.ts';

export interface OnnxTensor {
  name: string;
  shape: number[];
  isFloat: boolean;
  bytes: Uint8Array;
}

export interface OnnxFile {
  metadata: Map<string, string>;
  weights: OnnxTensor[];
}

const MODEL = { graph: 7, metadata: 14 };
const GRAPH = { initializer: 5 };
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9 };
const ENTRY = { key: 1, value: 2 };
const FLOAT_TYPE = 1;
/** Protobuf's wire type for a packed list, among others. */
const LENGTH_PREFIXED = 2;

/** Optional. Protobuf has no check of its own, so without it a damaged weight would pass unseen. */
const CHECKSUM_KEY = 'weights_crc32';

export function readOnnx(bytes: Uint8Array): OnnxFile {
  const reader = new PbfReader(bytes);
  const file: OnnxFile = { metadata: new Map(), weights: [] };
  let isWhole = false;
  try {
    reader.readFields(readModelField, file);
    isWhole = reader.pos === bytes.length && file.weights.length > 0;
  } catch {
    // The reader's own words, about wire types, would mean nothing to a user.
  }
  if (!isWhole) throw new UserError('it is not an ONNX file, or it is cut short');

  const checksum = file.weights.reduce((sum, tensor) => crc32.buf(tensor.bytes, sum), 0) >>> 0;
  if (file.metadata.has(CHECKSUM_KEY) && file.metadata.get(CHECKSUM_KEY) !== String(checksum)) {
    throw new UserError(`it is damaged: its weights do not match its ${CHECKSUM_KEY}`);
  }
  return file;
}

/** Throws unless the file has a float tensor of this name and shape, with finite values. */
export function floatWeights(file: OnnxFile, name: string, shape: readonly number[]): Float32Array {
  const tensor = file.weights.find((candidate) => candidate.name === name);
  if (!tensor) throw new UserError(`it has no weights named ${name}`);
  if (tensor.shape.join() !== shape.join()) throw new UserError(`${name} has shape [${tensor.shape}], not [${shape}]`);
  if (!tensor.isFloat || tensor.bytes.length !== 4 * shape.reduce((size, side) => size * side, 1)) {
    throw new UserError(`${name} is not stored as raw 32-bit floats`);
  }
  // A copy, since the bytes need not be aligned within the file.
  const values = new Float32Array(new Uint8Array(tensor.bytes).buffer);
  if (!values.every(Number.isFinite)) throw new UserError(`${name} holds a value that is not finite`);
  return values;
}

/** A damaged length must not send a loop far beyond the end of the file. */
function endOfField(reader: PbfReader): number {
  const end = reader.readVarint() + reader.pos;
  if (end > reader.length) throw new RangeError('a field runs past the end');
  return end;
}

function readModelField(tag: number, file: OnnxFile, reader: PbfReader): void {
  if (tag === MODEL.graph) reader.readFields(readGraphField, file, endOfField(reader));
  if (tag === MODEL.metadata) {
    const { key, value } = reader.readFields(readEntryField, { key: '', value: '' }, endOfField(reader));
    file.metadata.set(key, value);
  }
}

function readEntryField(tag: number, entry: { key: string; value: string }, reader: PbfReader): void {
  if (tag === ENTRY.key) entry.key = readText(reader);
  if (tag === ENTRY.value) entry.value = readText(reader);
}

function readGraphField(tag: number, file: OnnxFile, reader: PbfReader): void {
  if (tag !== GRAPH.initializer) return;
  const tensor: OnnxTensor = { name: '', shape: [], isFloat: false, bytes: new Uint8Array() };
  file.weights.push(reader.readFields(readTensorField, tensor, endOfField(reader)));
}

function readTensorField(tag: number, tensor: OnnxTensor, reader: PbfReader): void {
  if (tag === TENSOR.dims) {
    const end = reader.type === LENGTH_PREFIXED ? endOfField(reader) : reader.pos + 1;
    while (reader.pos < end) tensor.shape.push(reader.readVarint());
  }
  if (tag === TENSOR.dataType) tensor.isFloat = reader.readVarint() === FLOAT_TYPE;
  if (tag === TENSOR.name) tensor.name = readText(reader);
  if (tag === TENSOR.rawData) tensor.bytes = reader.readBytes();
}

function readText(reader: PbfReader): string {
  return new TextDecoder().decode(reader.readBytes());
}
