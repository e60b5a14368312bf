import type { Move } from '../../core/chess/move.ts';
import type { Color } from '../../core/chess/pieces.ts';

export const KERNELS_ASSET = 'dist/mlp-kernels.wasm';

/** assembly/kernels.ts compiles to this WebAssembly module. It keeps a frame for each ply of the search's line. */
export interface Kernels {
  /** Empties the refresh cache of a network with this many views. */
  clearCache(views: number): void;
  /** Makes a frame a root, once the position's mailbox has been copied to the frame's start. */
  start(ply: number, side: Color): void;
  afterMove(ply: number, move: Move): void;
  /** Gives material plus the network's correction, in centipawns for the side to move. */
  evaluate(ply: number): number;
}

/** The kernels keep no data of their own. These are byte offsets in the memory that they import. */
export type Layout = SharedLayout & ThreadLayout;

export type SharedLayout = {
  /** This is `ACTIVATION_ONE`. If the kernels had it as a constant, V8 would build its vector anew for every use. */
  activationOne: number;
  /** A row has a 16-bit integer for each hidden unit. */
  rowBytes: number;
  /** This row is all zeros, and stands in for a piece that a move does not add or capture. */
  emptyRow: number;
  biasRow: number;
  featureRows: number;
  /** This is the encoding's table of views. */
  views: number;
  /** This is each piece's value for White, as 32-bit integers. */
  materialValues: number;
  /** Each number of pieces has three float64 here: its output layer's scale, bias and first row. */
  outputs: number;
};

type ThreadLayout = { frames: number; cacheFrames: number };

/** A frame has a mailbox and other facts of its board, and then two rows. */
export function frameBytes(rowBytes: number): number {
  return 128 + 2 * rowBytes;
}
