import type { Move } from '../../core/chess/move.ts';
import type { Position } from '../../core/chess/position.ts';
import { withKnownEndings } from '../../core/evaluation/endgame.ts';
import type { Evaluator, IncrementalEvaluator } from '../../core/evaluation/evaluator.ts';
import { instantiateKernels } from '../../core/kernels.ts';
import { frameBytes, type Kernels, type Layout } from './kernels.ts';
import { layoutFor, type Network, SPARE_PLY } from './network.ts';

/** Scores material plus the network's correction, and known endings by rule. */
export class MlpEvaluator implements Evaluator, IncrementalEvaluator {
  readonly incremental = this;
  private readonly kernels: Kernels;
  private readonly layout: Layout;
  private readonly bytes: Uint8Array;

  constructor(network: Network, kernelCode: Uint8Array, thread = 0) {
    const { memory } = network;
    this.layout = layoutFor(network, thread);
    this.bytes = new Uint8Array(memory.buffer);
    this.kernels = instantiateKernels(kernelCode, { env: { memory }, layout: this.layout });
    this.kernels.clearCache(network.viewCount);
  }

  evaluate(position: Position): number {
    return withKnownEndings(position, this.networkScore(position));
  }

  /** Returns centipawns for the side to move, without endgame knowledge. */
  networkScore(position: Position): number {
    this.load(SPARE_PLY, position);
    return this.kernels.evaluate(SPARE_PLY);
  }

  reset(position: Position): void {
    this.load(0, position);
  }

  afterMove(ply: number, move: Move): void {
    this.kernels.afterMove(ply, move);
  }

  evaluateAt(ply: number): number {
    return this.kernels.evaluate(ply);
  }

  private load(ply: number, { board, side }: Position): void {
    this.bytes.set(board, this.layout.frames + ply * frameBytes(this.layout.rowBytes));
    this.kernels.start(ply, side);
  }
}
