/** Writes a network as an ONNX file. */
import { PbfWriter } from 'pbf';
import { CHECKSUM_KEY, checksumOf } from './reader.ts';
import {
  ATTRIBUTE,
  DIMENSION,
  ELEMENT_TYPES,
  ENTRY,
  GRAPH,
  MODEL,
  NODE,
  OPERATOR_SET,
  SHAPE,
  TENSOR,
  TENSOR_TYPE,
  TYPE,
  VALUE_INFO,
} from './schema.ts';

const IR_VERSION = 8;
const OPERATOR_SET_VERSION = 17;
const INTEGER_ATTRIBUTE = 2;
const INTEGERS_ATTRIBUTE = 7;

interface GraphPort {
  name: string;
  shape: readonly (number | string)[];
  /** The default is `float32`. */
  type?: string;
}

/** An attribute is an integer, or a list of them. */
export type Attributes = Record<string, number | number[]>;

type GraphNode = [operator: string, inputs: string[], output: string, attributes?: Attributes];

export interface OnnxGraph {
  inputs: GraphPort[];
  outputs: GraphPort[];
  nodes: GraphNode[];
  weights?: Record<string, { shape: number[]; data: Float32Array | BigInt64Array }>;
  metadata?: Record<string, string>;
  /** If true, the metadata gets the checksum of the weights. */
  hasChecksum?: boolean;
}

export function writeOnnx({ inputs, outputs, nodes, weights = {}, metadata = {}, hasChecksum }: OnnxGraph): Uint8Array {
  const tensors = Object.entries(weights).map(([name, { shape, data }]) => {
    const type = data instanceof Float32Array ? 'float32' : 'int64';
    return { name, shape, type, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) };
  });
  const writer = new PbfWriter();
  writer.writeVarintField(MODEL.irVersion, IR_VERSION);
  writeMessage(writer, MODEL.graph, () => {
    for (const node of nodes) writeMessage(writer, GRAPH.node, () => writeNode(writer, node));
    writer.writeStringField(GRAPH.name, 'network');
    for (const { name, shape, type, bytes } of tensors) {
      writeMessage(writer, GRAPH.initializer, () => {
        writer.writePackedVarint(TENSOR.dims, shape);
        writer.writeVarintField(TENSOR.dataType, ELEMENT_TYPES.indexOf(type));
        writer.writeStringField(TENSOR.name, name);
        writer.writeBytesField(TENSOR.rawData, bytes);
      });
    }
    for (const port of inputs) writeMessage(writer, GRAPH.input, () => writePort(writer, port));
    for (const port of outputs) writeMessage(writer, GRAPH.output, () => writePort(writer, port));
  });
  writeMessage(writer, MODEL.operatorSet, () => writer.writeVarintField(OPERATOR_SET.version, OPERATOR_SET_VERSION));
  const checksum = hasChecksum ? { [CHECKSUM_KEY]: checksumOf(tensors) } : {};
  for (const [key, value] of Object.entries({ ...metadata, ...checksum })) {
    writeMessage(writer, MODEL.metadata, () => {
      writer.writeStringField(ENTRY.key, key);
      writer.writeStringField(ENTRY.value, value);
    });
  }
  return writer.finish();
}

function writeMessage(writer: PbfWriter, tag: number, writeFields: () => void): void {
  writer.writeMessage(tag, writeFields, undefined);
}

function writeNode(writer: PbfWriter, [operator, inputs, output, attributes = {}]: GraphNode): void {
  for (const name of inputs) writer.writeStringField(NODE.input, name);
  writer.writeStringField(NODE.output, output);
  writer.writeStringField(NODE.operator, operator);
  for (const [name, value] of Object.entries(attributes)) {
    writeMessage(writer, NODE.attribute, () => {
      writer.writeStringField(ATTRIBUTE.name, name);
      const isList = Array.isArray(value);
      for (const integer of [value].flat())
        writer.writeVarintField(isList ? ATTRIBUTE.integers : ATTRIBUTE.integer, integer);
      writer.writeVarintField(ATTRIBUTE.type, isList ? INTEGERS_ATTRIBUTE : INTEGER_ATTRIBUTE);
    });
  }
}

function writePort(writer: PbfWriter, { name, shape, type = 'float32' }: GraphPort): void {
  const writeShape = (): void => {
    for (const length of shape) {
      writeMessage(writer, SHAPE.dimension, () => {
        if (typeof length === 'number') writer.writeVarintField(DIMENSION.length, length);
        else writer.writeStringField(DIMENSION.name, length);
      });
    }
  };
  const writeTensorType = (): void => {
    writer.writeVarintField(TENSOR_TYPE.elementType, ELEMENT_TYPES.indexOf(type));
    writeMessage(writer, TENSOR_TYPE.shape, writeShape);
  };
  writer.writeStringField(VALUE_INFO.name, name);
  writeMessage(writer, VALUE_INFO.type, () => writeMessage(writer, TYPE.tensor, writeTensorType));
}
