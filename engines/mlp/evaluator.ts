import { isPromotion, type Move, promotionType } from '../../core/chess/move.ts';
import { NO_PIECE, PAWN, PIECE_VALUES, WHITE } from '../../core/chess/pieces.ts';
import type { Position } from '../../core/chess/position.ts';
import { MAX_PIECES } from '../../core/encoding/piece-square.ts';
import { knownWinScore, mayBeKnownEnding, scaleDrawish } from '../../core/evaluation/endgame.ts';
import type { Evaluator } from '../../core/evaluation/evaluator.ts';
import { materialBalance } from '../../core/evaluation/material.ts';
import { MAX_PLY } from '../../core/search/score.ts';
import { Accumulators } from './accumulators.ts';
import { bucketOf } from './model.ts';
import type { Network } from './network.ts';

/** Scores material plus the network's correction. Both are updated incrementally. */
export class MlpEvaluator implements Evaluator {
  private readonly accumulators: Accumulators;
  // The number of pieces indexes the output bucket, and that bucket's scale and bias.
  private readonly buckets: Uint8Array;
  private readonly scales: Float64Array;
  private readonly biases: Float64Array;
  // These stacks have an entry for each ply of the current line.
  private readonly whiteMaterial = new Int32Array(MAX_PLY + 2);
  private readonly pieceCounts = new Int32Array(MAX_PLY + 2);
  private ply = 0;

  constructor(network: Network, kernelCode: Uint8Array, thread = 0) {
    const { outputs } = network;
    this.accumulators = new Accumulators(network, kernelCode, thread);
    this.buckets = Uint8Array.from({ length: MAX_PIECES + 1 }, (_, pieces) => bucketOf(pieces || 1, outputs.length));
    this.scales = Float64Array.from(this.buckets, (bucket) => outputs[bucket].scale);
    this.biases = Float64Array.from(this.buckets, (bucket) => outputs[bucket].bias);
  }

  reset(position: Position): void {
    this.ply = 0;
    this.whiteMaterial[0] = materialBalance(position.board, WHITE);
    this.pieceCounts[0] = position.pieceCount;
    this.accumulators.reset(position);
  }

  beforeMove(position: Position, move: Move): void {
    const ply = this.ply++;
    const victim = position.victimOf(move);
    const promotion = isPromotion(move) ? PIECE_VALUES[promotionType(move)] - PIECE_VALUES[PAWN] : 0;
    const gain = PIECE_VALUES[victim] + promotion;
    this.whiteMaterial[ply + 1] = this.whiteMaterial[ply] + (position.side === WHITE ? gain : 0 - gain);
    this.pieceCounts[ply + 1] = this.pieceCounts[ply] - (victim === NO_PIECE ? 0 : 1);
    this.accumulators.push(position, move);
  }

  afterUndo(): void {
    this.ply--;
    this.accumulators.pop();
  }

  evaluate(position: Position): number {
    const score = this.networkScore(position);
    return mayBeKnownEnding(position) ? knownWinScore(position) || scaleDrawish(position, score) : score;
  }

  /** Returns centipawns for the side to move, without endgame knowledge. */
  networkScore(position: Position): number {
    const whiteLead = this.whiteMaterial[this.ply];
    const pieces = this.pieceCounts[this.ply];
    const sum = this.accumulators.outputSum(position, this.buckets[pieces]);
    const correction = (sum * this.scales[pieces] + this.biases[pieces]) | 0;
    return correction + (position.side === WHITE ? whiteLead : 0 - whiteLead);
  }
}
