/** Writes small ONNX files, so that tests need neither Python nor stored models. */
import { PbfWriter } from 'pbf';

const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 };

export interface Graph {
  inputs: { name: string; shape: (number | string)[]; type?: keyof typeof ELEMENT_TYPES }[];
  outputs: Graph['inputs'];
  /** Attributes are whole numbers. */
  nodes: [operator: string, inputs: string[], output: string, attributes?: Record<string, number>][];
  weights?: Record<string, { shape: number[]; data: Float32Array }>;
  metadata?: Record<string, string>;
}

export function makeOnnx({ inputs, outputs, nodes, weights = {}, metadata = {} }: Graph): Uint8Array {
  const writer = new PbfWriter();
  const message = (tag: number, write: () => void) => writer.writeMessage(tag, write, undefined);
  const writePort = ({ name, shape, type = 'float32' }: Graph['inputs'][number]) => {
    writer.writeStringField(1, name);
    const writeShape = () => {
      for (const n of shape)
        message(1, () => (typeof n === 'number' ? writer.writeVarintField(1, n) : writer.writeStringField(2, n)));
    };
    const writeType = () => {
      writer.writeVarintField(1, ELEMENT_TYPES[type]);
      message(2, writeShape);
    };
    message(2, () => message(1, writeType));
  };
  writer.writeVarintField(1, 8);
  message(7, () => {
    for (const [operator, from, to, attributes = {}] of nodes) {
      message(1, () => {
        for (const name of from) writer.writeStringField(1, name);
        writer.writeStringField(2, to);
        writer.writeStringField(4, operator);
        for (const [name, value] of Object.entries(attributes)) {
          message(5, () => {
            writer.writeStringField(1, name);
            writer.writeVarintField(3, value);
            writer.writeVarintField(20, 2);
          });
        }
      });
    }
    writer.writeStringField(2, 'test');
    for (const [name, { shape, data }] of Object.entries(weights)) {
      message(5, () => {
        writer.writePackedVarint(1, shape);
        writer.writeVarintField(2, ELEMENT_TYPES.float32);
        writer.writeStringField(8, name);
        writer.writeBytesField(9, new Uint8Array(data.buffer));
      });
    }
    for (const port of inputs) message(11, () => writePort(port));
    for (const port of outputs) message(12, () => writePort(port));
  });
  message(8, () => writer.writeVarintField(2, 17));
  for (const [key, value] of Object.entries(metadata)) {
    message(14, () => {
      writer.writeStringField(1, key);
      writer.writeStringField(2, value);
    });
  }
  return writer.finish();
}
