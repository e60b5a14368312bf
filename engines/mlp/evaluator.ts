import { castledKingSquare, castledRookSquare } from '../../core/chess/castling.ts';
import {
  CASTLING,
  EN_PASSANT,
  isPromotion,
  type Move,
  moveFrom,
  moveKind,
  moveTo,
  promotionType,
} from '../../core/chess/move.ts';
import {
  BLACK,
  type Color,
  colorOf,
  makePiece,
  NO_PIECE,
  PIECE_CODES,
  PIECE_VALUES,
  type Piece,
  typeOf,
  WHITE,
} from '../../core/chess/pieces.ts';
import type { Position } from '../../core/chess/position.ts';
import { pawnStep, type Square } from '../../core/chess/squares.ts';
import { PIECE_SQUARE_FEATURES, pieceSquareFeature } from '../../core/encoding/piece-square.ts';
import { isBareKing, matingProgress } from '../../core/evaluation/bare-king.ts';
import type { Evaluator } from '../../core/evaluation/evaluator.ts';
import { materialBalance } from '../../core/evaluation/material.ts';
import { MAX_PLY } from '../../core/search/score.ts';
import { instantiateKernels, type Kernels } from './kernels.ts';
import type { MlpModel } from './model.ts';

// The kernels' memory, in rows of the network's width. The features' weights come first.
const BIAS_ROW = PIECE_SQUARE_FEATURES;
const OUTPUT_ROWS = BIAS_ROW + 1;
/** For each move on the current line, the first layer's sums from White's view and from Black's. */
const ACCUMULATOR_ROWS = OUTPUT_ROWS + 2;
const LEVELS = MAX_PLY + 2;

// What each move on the current line changed. Pieces are `placed` on their squares.
const ADDED = 0;
const REMOVED = 1;
const ALSO_REMOVED = 2;
const ALSO_ADDED = 3;
/** Not a piece: White's lead in material after the move. */
const MATERIAL = 4;
const CHANGE_SIZE = 5;
const NOTHING = 0;

function placed(piece: Piece, square: Square): number {
  return (piece << 7) | (square << 1);
}

/**
 * Material plus the network's correction. A move changes at most four inputs, so the first layer's sums are updated
 * and not recomputed; and only once an evaluation needs them, since many nodes never ask for one.
 */
export class MlpEvaluator implements Evaluator {
  private readonly kernels: Kernels;
  private readonly memory: Int16Array;
  private readonly rowBytes: number;
  private readonly outputScale: number;
  private readonly outputBias: number;
  /** The address of a feature's weights, at `placed(piece, square) + viewer`. */
  private readonly featureRows = new Int32Array(PIECE_CODES << 7);
  private readonly changes = new Int32Array(LEVELS * CHANGE_SIZE);
  /** Moves on the current line. */
  private level = 0;
  /** The accumulators are right up to this level. */
  private updatedLevel = 0;

  constructor(model: MlpModel, kernelCode: Uint8Array) {
    this.rowBytes = 2 * model.width;
    this.outputScale = model.outputScale;
    this.outputBias = model.outputBias;
    const { kernels, memory } = instantiateKernels(kernelCode, this.accumulator(LEVELS, WHITE));
    this.kernels = kernels;
    this.memory = memory;
    memory.set(model.featureWeights);
    memory.set(model.featureBias, BIAS_ROW * model.width);
    memory.set(model.outputWeights, OUTPUT_ROWS * model.width);
    this.featureRows.forEach((_, at) => {
      this.featureRows[at] = pieceSquareFeature(at & 1, at >> 7, (at >> 1) & 63) * this.rowBytes;
    });
  }

  reset({ board }: Position): void {
    const width = this.rowBytes / 2;
    this.level = this.updatedLevel = 0;
    this.changes[MATERIAL] = materialBalance(board, WHITE);
    for (const viewer of [WHITE, BLACK]) {
      const target = this.accumulator(0, viewer);
      this.memory.copyWithin(target / 2, BIAS_ROW * width, (BIAS_ROW + 1) * width);
      board.forEach((piece, square) => {
        if (piece !== NO_PIECE)
          this.kernels.addRow(target, this.featureRows[placed(piece, square) + viewer], this.rowBytes);
      });
    }
  }

  beforeMove({ board, side }: Position, move: Move): void {
    const { changes } = this;
    const change = ++this.level * CHANGE_SIZE;
    const from = moveFrom(move);
    const to = moveTo(move);
    const piece = board[from];
    const victimSquare = moveKind(move) === EN_PASSANT ? to - pawnStep(side) : to;
    const victim = board[victimSquare];
    changes[change + REMOVED] = placed(piece, from);
    changes[change + ALSO_REMOVED] = victim === NO_PIECE ? NOTHING : placed(victim, victimSquare);
    let gain = 0;
    if (moveKind(move) === CASTLING) {
      changes[change + ADDED] = placed(piece, castledKingSquare(from, to));
      changes[change + ALSO_ADDED] = placed(victim, castledRookSquare(from, to));
    } else {
      const landed = isPromotion(move) ? makePiece(colorOf(piece), promotionType(move)) : piece;
      changes[change + ADDED] = placed(landed, to);
      changes[change + ALSO_ADDED] = NOTHING;
      gain = PIECE_VALUES[typeOf(victim)] + PIECE_VALUES[typeOf(landed)] - PIECE_VALUES[typeOf(piece)];
    }
    const before = changes[change - CHANGE_SIZE + MATERIAL];
    changes[change + MATERIAL] = side === WHITE ? before + gain : before - gain;
  }

  afterUndo(): void {
    if (this.updatedLevel === this.level--) this.updatedLevel--;
  }

  evaluate(position: Position): number {
    const { side } = position;
    const whiteLead = this.changes[this.level * CHANGE_SIZE + MATERIAL];
    const lead = side === WHITE ? whiteLead : 0 - whiteLead;
    const leader = whiteLead > 0 ? WHITE : BLACK;
    const progress = isBareKing(position, leader ^ 1) ? matingProgress(position, leader) : 0;
    if (progress === 0) return lead + this.correction(side);
    return side === leader ? lead + progress : lead - progress;
  }

  private correction(side: Color): number {
    const { kernels, level, rowBytes } = this;
    while (this.updatedLevel < level) this.update(++this.updatedLevel);
    const sum =
      kernels.outputSum(this.accumulator(level, side), OUTPUT_ROWS * rowBytes, rowBytes) +
      kernels.outputSum(this.accumulator(level, side ^ 1), (OUTPUT_ROWS + 1) * rowBytes, rowBytes);
    return (sum * this.outputScale + this.outputBias) | 0;
  }

  private update(level: number): void {
    const { kernels, changes, featureRows, rowBytes } = this;
    const change = level * CHANGE_SIZE;
    const alsoRemoved = changes[change + ALSO_REMOVED];
    const alsoAdded = changes[change + ALSO_ADDED];
    for (let viewer = WHITE; viewer <= BLACK; viewer++) {
      const target = this.accumulator(level, viewer);
      const source = this.accumulator(level - 1, viewer);
      const added = featureRows[changes[change + ADDED] + viewer];
      const removed = featureRows[changes[change + REMOVED] + viewer];
      if (alsoRemoved === NOTHING) kernels.applyQuiet(target, source, added, removed, rowBytes);
      else kernels.applyCapture(target, source, added, removed, featureRows[alsoRemoved + viewer], rowBytes);
      if (alsoAdded !== NOTHING) kernels.addRow(target, featureRows[alsoAdded + viewer], rowBytes);
    }
  }

  private accumulator(level: number, viewer: Color): number {
    return (ACCUMULATOR_ROWS + 2 * level + viewer) * this.rowBytes;
  }
}
