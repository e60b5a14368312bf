/** Places a model's weights in the kernels' memory, where all the search threads share one copy. */
import { MAX_PIECES } from '../../core/encoding/piece-square.ts';
import { VALUE_FOR_WHITE } from '../../core/evaluation/material.ts';
import { allocateKernelMemory } from '../../core/kernels.ts';
import { MAX_PLY } from '../../core/search/score.ts';
import { frameBytes, type Layout, type SharedLayout } from './kernels.ts';
import { ACTIVATION_ONE, bucketOf, type MlpModel } from './model.ts';

/** This frame lies beyond any search's line, and serves for single positions. */
export const SPARE_PLY = MAX_PLY + 1;
const STACK_FRAMES = SPARE_PLY + 1;
const CACHE_LINE_BYTES = 64;

/** A network can be sent to another thread, and its memory is then shared. */
export interface Network {
  memory: WebAssembly.Memory;
  layout: SharedLayout;
  viewCount: number;
  /** Each thread's own frames follow the shared data from here on. */
  sharedBytes: number;
}

export function placeNetwork(
  { encoding, width, featureWeights, featureBias, outputs }: MlpModel,
  threads = 1,
): Network {
  const rowBytes = 2 * width;
  const blocks = new Map<number, ArrayBufferView>();
  let sharedBytes = 0;
  const place = (block: ArrayBufferView): number => {
    const address = sharedBytes;
    blocks.set(address, block);
    sharedBytes += Math.ceil(block.byteLength / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    return address;
  };
  const outputRows = outputs.map(({ weights }) => place(weights) / rowBytes);
  const byPieces = Array.from({ length: MAX_PIECES + 1 }, (_, pieces) => bucketOf(pieces || 1, outputs.length));
  const layout: SharedLayout = {
    activationOne: ACTIVATION_ONE,
    rowBytes,
    emptyRow: place(new Int16Array(width)),
    biasRow: place(featureBias),
    featureRows: place(featureWeights),
    views: place(encoding.views),
    materialValues: place(VALUE_FOR_WHITE),
    outputs: place(Float64Array.from(byPieces.flatMap((at) => [outputs[at].scale, outputs[at].bias, outputRows[at]]))),
  };
  const viewCount = 2 * encoding.zones;
  const memory = allocateKernelMemory(sharedBytes + threads * threadBytes(rowBytes, viewCount));
  for (const [address, { buffer, byteOffset, byteLength }] of blocks) {
    new Uint8Array(memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
  }
  return { memory, layout, viewCount, sharedBytes };
}

/** Each thread that shares the network has its own number, counted from 0. */
export function layoutFor({ layout, viewCount, sharedBytes }: Network, thread: number): Layout {
  const frames = sharedBytes + thread * threadBytes(layout.rowBytes, viewCount);
  return { ...layout, frames, cacheFrames: frames + STACK_FRAMES * frameBytes(layout.rowBytes) };
}

/** The refresh cache has a frame for each view and perspective. */
function threadBytes(rowBytes: number, viewCount: number): number {
  return (STACK_FRAMES + 2 * viewCount) * frameBytes(rowBytes);
}
