import { lowestBit } from '../../../core/chess/bitboard.ts';
import { BLACK, type Color, colorOf, KING, PAWN, PIECE_CODES, typeOf, WHITE } from '../../../core/chess/pieces.ts';
import { bitboardOf, type Position } from '../../../core/chess/position.ts';
import { fileOf, rankOf, relativeSquare } from '../../../core/chess/squares.ts';
import { allocateKernelMemory, instantiateKernels } from '../../../core/kernels.ts';
import { BUCKETS, type DenseLayer, FEATURES_PER_KING, type NnueFile, SECOND_WIDTH, THIRD_WIDTH } from './file.ts';
import type { NnueKernels } from './kernels.ts';

const ACTIVATION_ONE = 127;
/** A dense layer's weight of 1 is stored as 2 to this power. */
const WEIGHT_BITS = 6;
/** The layers' output is this many times Stockfish's internal score. */
const OUTPUT_SCALE = 16;
/** The second layer's last output skips the other layers. Its 1 stands for this score. */
const SKIP_SCALE = 600;

/** The kernel computes this many of a layer's outputs at once. */
const BLOCK_OUTPUTS = 16;

// The kernels' memory begins with a layer's sums and its inputs.
const SUMS = 0;
const INPUTS = 4 * THIRD_WIDTH;

/** There is one accumulator for each perspective and each square of that side's king. */
const ACCUMULATORS = 2 * 64;

/**
 * Evaluates positions with a network of Stockfish's. Each accumulator remembers the board that it last stood for, and
 * is updated by the difference, so positions that resemble the ones before them are the fastest.
 */
export class NnueNetwork {
  private readonly kernels: NnueKernels;
  private readonly int16s: Int16Array;
  private readonly sums: Int32Array;
  private readonly rowBytes: number;
  // These are addresses in the kernels' memory.
  private readonly scratch: number;
  private readonly zeros: number;
  private readonly accumulators: number;
  private readonly weights: number;
  private readonly stacks: { second: DenseLayer; third: DenseLayer; last: DenseLayer; blocks: number[] }[];

  private readonly psqt: Int32Array;
  private readonly psqtSums = new Int32Array(ACCUMULATORS * BUCKETS);
  private readonly boards = new Int32Array(ACCUMULATORS * 2 * PIECE_CODES);
  private readonly added = new Int32Array(32);
  private readonly removed = new Int32Array(32);

  constructor({ width, biases, weights, psqt, stacks }: NnueFile, kernelCode: Uint8Array) {
    this.rowBytes = 2 * width;
    this.scratch = INPUTS + this.rowBytes;
    this.zeros = this.scratch + this.rowBytes;
    this.accumulators = this.zeros + this.rowBytes;
    this.weights = this.accumulators + ACCUMULATORS * this.rowBytes;
    this.psqt = psqt;
    let end = this.weights + weights.byteLength;
    const denseBytes = stacks.reduce(
      (bytes, [second, third]) => bytes + 2 * (second.weights.length + third.weights.length),
      0,
    );
    const memory = allocateKernelMemory(end + denseBytes);
    this.kernels = instantiateKernels<NnueKernels>(kernelCode, { env: { memory } });
    this.int16s = new Int16Array(memory.buffer);
    this.sums = new Int32Array(memory.buffer, SUMS, THIRD_WIDTH);
    this.int16s.set(weights, this.weights / 2);
    for (let at = 0; at < ACCUMULATORS; at++) this.int16s.set(biases, this.accumulators / 2 + at * width);
    const place = (layer: DenseLayer, firstOutput: number): number => {
      const block = blockOf(layer, firstOutput);
      this.int16s.set(block, end / 2);
      end += block.byteLength;
      return end - block.byteLength;
    };
    this.stacks = stacks.map(([second, third, last]) => {
      const blocks = [place(second, 0), place(third, 0), place(third, BLOCK_OUTPUTS)];
      return { second, third, last, blocks };
    });
  }

  /** Gives the network's output for the side to move, in Stockfish's internal units. */
  evaluate(position: Position): number {
    const { kernels, int16s, sums, rowBytes } = this;
    const bucket = (position.pieceCount - 1) >> 2;
    let psqt = 0;
    for (let half = 0; half < 2; half++) {
      const index = this.updateAccumulator(position, position.side ^ half);
      kernels.multiplyHalves(INPUTS + (half * rowBytes) / 2, this.accumulators + index * rowBytes, rowBytes / 2);
      psqt += (1 - 2 * half) * this.psqtSums[index * BUCKETS + bucket];
    }

    const { second, third, last, blocks } = this.stacks[bucket];
    kernels.multiplySparse(SUMS, blocks[0], INPUTS, rowBytes, this.scratch);
    const hidden = SECOND_WIDTH - 1;
    const skipped = ((sums[hidden] + second.biases[hidden]) * SKIP_SCALE) / (ACTIVATION_ONE << WEIGHT_BITS);
    // The third layer takes each hidden unit twice, squared and plain, and then two inputs of padding.
    for (let unit = 0; unit < hidden; unit++) {
      const sum = sums[unit] + second.biases[unit];
      int16s[INPUTS / 2 + unit] = Math.min(ACTIVATION_ONE, (sum * sum) / 2 ** (2 * WEIGHT_BITS + 7));
      int16s[INPUTS / 2 + hidden + unit] = clipped(sum);
    }
    int16s[INPUTS / 2 + 2 * hidden] = int16s[INPUTS / 2 + 2 * hidden + 1] = 0;
    kernels.multiplySparse(SUMS, blocks[1], INPUTS, 4 * SECOND_WIDTH, this.scratch);
    kernels.multiplySparse(SUMS + 4 * BLOCK_OUTPUTS, blocks[2], INPUTS, 4 * SECOND_WIDTH, this.scratch);
    let output = 0;
    for (let unit = 0; unit < THIRD_WIDTH; unit++)
      output += last.weights[unit] * clipped(sums[unit] + third.biases[unit]);
    return skipped + (psqt / 2 + output + last.biases[0]) / OUTPUT_SCALE;
  }

  /** Brings a perspective's accumulator up to this board, and returns its index. */
  private updateAccumulator(position: Position, perspective: Color): number {
    const { bitboards } = position;
    const { boards, added, removed, psqt, psqtSums, rowBytes } = this;
    const king = position.kingSquare(perspective);
    const index = 64 * perspective + king;
    // The board is turned so that the king is on files e to h, and its side's first rank at the bottom.
    const turn = relativeSquare(perspective, fileOf(king) < 4 ? 7 : 0);
    const firstFeature = FEATURES_PER_KING * (4 * (7 - rankOf(king ^ turn)) + 7 - fileOf(king ^ turn));
    const board = index * bitboards.length;
    let addedCount = 0;
    let removedCount = 0;
    for (let color = WHITE; color <= BLACK; color++) {
      for (let half = bitboardOf(color, PAWN); half <= bitboardOf(color, KING) + 1; half++) {
        const type = typeOf(half >> 1);
        const kind = 2 * (type - PAWN) + (type === KING ? 0 : colorOf(half >> 1) ^ perspective);
        for (let changed = bitboards[half] ^ boards[board + half]; changed !== 0; changed &= changed - 1) {
          const feature = firstFeature + 64 * kind + ((32 * (half & 1) + lowestBit(changed)) ^ turn);
          const isAdded = (bitboards[half] & changed & -changed) !== 0;
          if (isAdded) added[addedCount++] = this.weights + feature * rowBytes;
          else removed[removedCount++] = this.weights + feature * rowBytes;
          for (let bucket = 0; bucket < BUCKETS; bucket++) {
            psqtSums[index * BUCKETS + bucket] += (isAdded ? 1 : -1) * psqt[feature * BUCKETS + bucket];
          }
        }
        boards[board + half] = bitboards[half];
      }
    }
    const accumulator = this.accumulators + index * rowBytes;
    for (let at = 0; at < addedCount || at < removedCount; at++) {
      const addedRow = at < addedCount ? added[at] : this.zeros;
      this.kernels.update(accumulator, addedRow, at < removedCount ? removed[at] : this.zeros, rowBytes);
    }
    return index;
  }
}

/** Lays out the weights of a block of outputs for the kernel: by pair of inputs, then by output, then within the pair. */
function blockOf({ biases, weights }: DenseLayer, firstOutput: number): Int16Array {
  const inputs = weights.length / biases.length;
  return Int16Array.from({ length: BLOCK_OUTPUTS * inputs }, (_, at) => {
    const pair = Math.floor(at / (2 * BLOCK_OUTPUTS));
    return weights[(firstOutput + ((at >> 1) % BLOCK_OUTPUTS)) * inputs + 2 * pair + (at & 1)];
  });
}

function clipped(sum: number): number {
  return Math.max(0, Math.min(ACTIVATION_ONE, sum >> WEIGHT_BITS));
}
