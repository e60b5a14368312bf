/** Places a model's weights in the kernels' memory, where all the search threads share one copy. */
import type { PieceSquareEncoding } from '../../core/encoding/piece-square.ts';
import { allocateKernelMemory } from '../../core/evaluation/kernels.ts';
import { MAX_PLY } from '../../core/search/score.ts';
import type { MlpModel, OutputLayer } from './model.ts';

// The memory is laid out in rows of the network's width. These rows come first, then two rows for each output layer,
// then the feature weights, and then each thread's own rows.
/** This row is all zeros, and stands in for a piece that a move does not add or capture. */
export const EMPTY_ROW = 0;
export const BIAS_ROW = 1;
export const OUTPUT_ROWS = 2;

/** A thread has White's and Black's accumulator for each of this many plies. Its refresh cache follows them. */
export const STACK_SIZE = MAX_PLY + 2;

/** A network can be sent to another thread, and its memory is then shared. */
export interface Network {
  encoding: PieceSquareEncoding;
  width: number;
  outputs: Omit<OutputLayer, 'weights'>[];
  memory: WebAssembly.Memory;
  featureRows: number;
  threadRows: number;
  rowsPerThread: number;
}

/** The refresh cache has a row for each perspective and view. */
export function cacheRowsOf({ zones }: PieceSquareEncoding): number {
  return 4 * zones;
}

export function placeNetwork(
  { encoding, width, featureWeights, featureBias, outputs }: MlpModel,
  threads = 1,
): Network {
  const featureRows = OUTPUT_ROWS + 2 * outputs.length;
  const threadRows = featureRows + featureWeights.length / width;
  const rowsPerThread = 2 * STACK_SIZE + cacheRowsOf(encoding);
  const memory = allocateKernelMemory(2 * width * (threadRows + threads * rowsPerThread));
  const values = new Int16Array(memory.buffer);
  values.set(featureBias, BIAS_ROW * width);
  for (const [bucket, { weights }] of outputs.entries()) values.set(weights, (OUTPUT_ROWS + 2 * bucket) * width);
  values.set(featureWeights, featureRows * width);
  const layers = outputs.map(({ scale, bias }) => ({ scale, bias }));
  return { encoding, width, outputs: layers, memory, featureRows, threadRows, rowsPerThread };
}
