/** Reads the metadata, inputs, outputs and weights of an ONNX file, without running it. */

import crc32 from 'crc-32';
import { PbfReader } from 'pbf';
import { UserError } from '../errors.ts';
import {
  DIMENSION,
  ELEMENT_TYPES,
  ENTRY,
  GRAPH,
  MODEL,
  SHAPE,
  TENSOR,
  TENSOR_TYPE,
  TYPE,
  VALUE_INFO,
} from './schema.ts';

export interface OnnxTensor {
  name: string;
  shape: number[];
  type: string;
  /** An external tensor has its values in another file. */
  isExternal: boolean;
  bytes: Uint8Array;
}

/** Describes an input or an output of a network. */
export interface TensorSpec {
  name: string;
  /** The element type is a name such as `float32`. */
  type: string;
  /**
   * A dynamic axis, such as the batch axis, is given as a name. The shape is `undefined` if the file does not state it.
   */
  shape?: (number | string)[];
}

export interface OnnxFile {
  metadata: Map<string, string>;
  inputs: TensorSpec[];
  outputs: TensorSpec[];
  weights: OnnxTensor[];
}

/** Protobuf uses this wire type for packed lists, among other things. */
const LENGTH_PREFIXED = 2;

/**
 * This metadata entry is optional. Protobuf has no checksum of its own, so a damaged weight would otherwise go
 * unnoticed.
 */
export const CHECKSUM_KEY = 'weights_crc32';

export function checksumOf(weights: readonly { bytes: Uint8Array }[]): string {
  return String(weights.reduce((sum, tensor) => crc32.buf(tensor.bytes, sum), 0) >>> 0);
}

export function readOnnx(bytes: Uint8Array): OnnxFile {
  const reader = new PbfReader(bytes);
  const file: OnnxFile = { metadata: new Map(), inputs: [], outputs: [], weights: [] };
  let isWhole = false;
  try {
    reader.readFields(readModelField, file);
    isWhole = reader.pos === bytes.length && file.weights.length + file.outputs.length > 0;
  } catch {
    // The protobuf reader's message, about wire types, would mean nothing to a user.
  }
  if (!isWhole) throw new UserError('it is not an ONNX file, or it is cut short');
  if (file.weights.some(({ isExternal }) => isExternal)) {
    throw new UserError('its weights lie in another file: export it as one file, without external data');
  }
  // Older exporters list the weights among the inputs.
  const weightNames = new Set(file.weights.map(({ name }) => name));
  file.inputs = file.inputs.filter(({ name }) => !weightNames.has(name));

  if (file.metadata.has(CHECKSUM_KEY) && file.metadata.get(CHECKSUM_KEY) !== checksumOf(file.weights)) {
    throw new UserError(`it is damaged: its weights do not match its ${CHECKSUM_KEY}`);
  }
  return file;
}

/** Throws unless the file has a float tensor of this name and shape, with finite values. */
export function floatWeights(file: OnnxFile, name: string, shape: readonly number[]): Float32Array {
  const values = new Float32Array(rawWeights(file, name, shape, 'float32', 32));
  if (!values.every(Number.isFinite)) throw new UserError(`${name} holds a value that is not finite`);
  return values;
}

/** Throws unless the file has a tensor of 16-bit integers with this name and shape. */
export function int16Weights(file: OnnxFile, name: string, shape: readonly number[]): Int16Array {
  return new Int16Array(rawWeights(file, name, shape, 'int16', 16));
}

function rawWeights(file: OnnxFile, name: string, shape: readonly number[], type: string, bits: number): ArrayBuffer {
  const tensor = file.weights.find((candidate) => candidate.name === name);
  if (!tensor) throw new UserError(`it has no weights named ${name}`);
  if (tensor.shape.join() !== shape.join()) throw new UserError(`${name} has shape [${tensor.shape}], not [${shape}]`);
  if (tensor.type !== type || 8 * tensor.bytes.length !== bits * shape.reduce((size, side) => size * side, 1)) {
    throw new UserError(`${name} is not stored as raw ${bits}-bit ${type === 'float32' ? 'floats' : 'integers'}`);
  }
  // The bytes are copied, since they need not be aligned within the file.
  return new Uint8Array(tensor.bytes).buffer;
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
  if (tag === GRAPH.input) file.inputs.push(readPort(reader));
  if (tag === GRAPH.output) file.outputs.push(readPort(reader));
  if (tag !== GRAPH.initializer) return;
  const tensor: OnnxTensor = { name: '', shape: [], type: 'unknown', isExternal: false, bytes: new Uint8Array() };
  file.weights.push(reader.readFields(readTensorField, tensor, endOfField(reader)));
}

function readPort(reader: PbfReader): TensorSpec {
  const port: TensorSpec = { name: '', type: 'unknown' };
  eachField(reader, (tag) => {
    if (tag === VALUE_INFO.name) port.name = readText(reader);
    if (tag !== VALUE_INFO.type) return;
    eachField(reader, (kind) => {
      if (kind === TYPE.tensor) reader.readFields(readTensorTypeField, port, endOfField(reader));
    });
  });
  return port;
}

function readTensorTypeField(tag: number, port: TensorSpec, reader: PbfReader): void {
  if (tag === TENSOR_TYPE.elementType) port.type = readElementType(reader);
  if (tag !== TENSOR_TYPE.shape) return;
  const shape: (number | string)[] = [];
  eachField(reader, (field) => {
    if (field === SHAPE.dimension) shape.push(readDimension(reader));
  });
  port.shape = shape;
}

function readDimension(reader: PbfReader): number | string {
  let dimension: number | string = '?';
  eachField(reader, (tag) => {
    if (tag === DIMENSION.name) dimension = readText(reader) || '?';
    if (tag !== DIMENSION.length) return;
    const length = reader.readVarint(true);
    if (length >= 0) dimension = length;
  });
  return dimension;
}

/** Visits each field of the message at the reader's position. A field that `visit` does not read is skipped. */
function eachField(reader: PbfReader, visit: (tag: number) => void): void {
  reader.readFields(visit, undefined, endOfField(reader));
}

function readElementType(reader: PbfReader): string {
  return ELEMENT_TYPES[reader.readVarint()] ?? 'unknown';
}

function readTensorField(tag: number, tensor: OnnxTensor, reader: PbfReader): void {
  if (tag === TENSOR.dims) {
    const end = reader.type === LENGTH_PREFIXED ? endOfField(reader) : reader.pos + 1;
    while (reader.pos < end) tensor.shape.push(reader.readVarint());
  }
  if (tag === TENSOR.dataType) tensor.type = readElementType(reader);
  if (tag === TENSOR.externalData) tensor.isExternal = true;
  if (tag === TENSOR.name) tensor.name = readText(reader);
  if (tag === TENSOR.rawData) tensor.bytes = reader.readBytes();
}

function readText(reader: PbfReader): string {
  return new TextDecoder().decode(reader.readBytes());
}
