/** This module reads a model file's description of itself, without running the model. */
import { open, readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import { unpackToOnnx } from '../../core/lc0/unpack.ts';
import { readOnnx, type TensorSpec } from '../../core/onnx/reader.ts';
import { checkRegularFile } from '../os/regular-file.ts';
import { importLlama } from './llama.ts';

export type ModelFormat = 'onnx' | 'gguf';

export interface ModelSummary {
  format: ModelFormat;
  bytes: number;
  parameters: number;
  metadata: Record<string, string>;
  /** A GGUF file lists no inputs or outputs. */
  inputs: TensorSpec[];
  outputs: TensorSpec[];
}

type Contents = Omit<ModelSummary, 'bytes'>;

function countParameters(shapes: readonly (readonly (number | bigint)[])[]): number {
  return shapes.reduce<number>((sum, shape) => sum + shape.reduce<number>((size, side) => size * Number(side), 1), 0);
}

async function isGguf(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  return buffer.toString('latin1') === 'GGUF';
}

async function summariseOnnx(path: string): Promise<Contents> {
  const { metadata, inputs, outputs, weights } = readOnnx(await unpackToOnnx(await readFile(path)));
  // Tensors of 64-bit integers hold indices and shapes.
  const parameters = countParameters(weights.filter(({ type }) => type !== 'int64').map(({ shape }) => shape));
  return { format: 'onnx', parameters, metadata: Object.fromEntries(metadata), inputs, outputs };
}

/** node-llama-cpp nests the metadata by the dots in its keys. Lists, such as the vocabulary, are left out. */
function flatten(node: unknown, key: string): [string, string][] {
  if (typeof node !== 'object' || node === null) return [[key, String(node)]];
  if (Array.isArray(node)) return [];
  return Object.entries(node).flatMap(([part, child]) => flatten(child, key ? `${key}.${part}` : part));
}

async function summariseGguf(path: string): Promise<Contents> {
  const { readGgufFileInfo } = await importLlama();
  const info = await readGgufFileInfo(resolve(path), { sourceType: 'filesystem', logWarnings: false });
  const parameters = countParameters((info.fullTensorInfo ?? []).map(({ dimensions }) => dimensions));
  return {
    format: 'gguf',
    parameters,
    metadata: Object.fromEntries(flatten(info.metadata, '')),
    inputs: [],
    outputs: [],
  };
}

/** Throws a `UserError` that names the file. */
export async function summariseModel(path: string): Promise<ModelSummary> {
  try {
    await checkRegularFile(path);
    const contents = await ((await isGguf(path)) ? summariseGguf(path) : summariseOnnx(path));
    return { ...contents, bytes: (await stat(path)).size };
  } catch (error) {
    throw new UserError(`cannot read the model ${quote(path, 400)}: ${messageOf(error).split('\n')[0]}`);
  }
}
