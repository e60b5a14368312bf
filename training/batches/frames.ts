/** The batch stream's wire form: a 32-bit length, that many bytes of JSON naming the tensors, then their bytes. */

export interface Tensor {
  data: Int16Array | Float32Array;
  shape: number[];
}

export type Batch = Record<string, Tensor>;

/** Takes the first `rows` of each tensor. */
export function makeFrame(batch: Batch, rows: number): Buffer {
  const tensors = Object.entries(batch).map(([name, { data, shape }]) => ({
    name,
    dtype: data instanceof Int16Array ? 'int16' : 'float32',
    shape: [rows, ...shape.slice(1)],
  }));
  const header = Buffer.from(JSON.stringify({ tensors }));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(header.length);
  const bodies = Object.values(batch).map(
    ({ data, shape }) => new Uint8Array(data.buffer, data.byteOffset, (data.byteLength / shape[0]) * rows),
  );
  return Buffer.concat([length, header, ...bodies]);
}
