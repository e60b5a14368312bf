import { lowestBit } from '../../core/chess/bitboard.ts';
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
  KING,
  makePiece,
  NO_PIECE,
  PAWN,
  PIECE_CODES,
  type Piece,
  typeOf,
  WHITE,
} from '../../core/chess/pieces.ts';
import { bitboardOf, type Position } from '../../core/chess/position.ts';
import { pawnStep, relativeSquare, type Square } from '../../core/chess/squares.ts';
import {
  featureInView,
  MAX_PIECES,
  pieceSquareFeature,
  type View,
  viewIndex,
} from '../../core/encoding/piece-square.ts';
import { instantiateKernels } from '../../core/evaluation/kernels.ts';
import type { Kernels } from './kernels.ts';
import { BIAS_ROW, cacheRowsOf, EMPTY_ROW, type Network, OUTPUT_ROWS, STACK_SIZE } from './network.ts';

// Each ply's stack entry holds the pieces that its move changed (dirty pieces), packed by `pieceSquare`, and then a
// view and a computed flag for each perspective.
const ADDED = 0;
const REMOVED = 1;
const CAPTURED = 2;
/** Castling also adds the rook. */
const ALSO_ADDED = 3;
const VIEW = 4;
const IS_COMPUTED = 6;
const ENTRY_SIZE = 8;
const NOTHING = 0;

function pieceSquare(piece: Piece, square: Square): number {
  return (piece << 7) | (square << 1);
}

/** The index into this table is `pieceSquare(piece, square) + perspective`. */
const FEATURES = Int16Array.from({ length: PIECE_CODES << 7 }, (_, at) =>
  pieceSquareFeature(at & 1, at >> 7, (at >> 1) & 63),
);

/**
 * Holds the NNUE accumulators, which are the first layer's sums, for each ply of the search's current line. A move
 * changes at most four inputs, so the accumulators are updated incrementally. The updates are lazy, since many nodes
 * are never evaluated.
 */
export class Accumulators {
  private readonly kernels: Kernels;
  private readonly rowBytes: number;
  private readonly views: Int32Array;
  private readonly featureRows: number;
  private readonly stackRows: number;
  /** The refresh cache (Finny table) holds, for each view and perspective, the accumulator of the board last seen there. */
  private readonly cacheRows: number;
  /** Each row of the refresh cache has the bitboards of its board here. */
  private readonly cachedBoards: Int32Array;
  // These scratch lists hold the pieces in which a board differs from a cached board.
  private readonly addedPieces = new Int32Array(MAX_PIECES);
  private readonly removedPieces = new Int32Array(MAX_PIECES);
  private readonly stack = new Int32Array(STACK_SIZE * ENTRY_SIZE);
  private ply = 0;

  /** Each thread that shares the network has its own number, counted from 0. */
  constructor(network: Network, kernelCode: Uint8Array, thread: number) {
    const caches = cacheRowsOf(network.encoding);
    this.kernels = instantiateKernels(kernelCode, network.memory);
    this.rowBytes = 2 * network.width;
    this.views = network.encoding.views;
    this.featureRows = network.featureRows;
    this.stackRows = network.threadRows + thread * network.rowsPerThread;
    this.cacheRows = this.stackRows + 2 * STACK_SIZE;
    this.cachedBoards = new Int32Array(caches * 2 * PIECE_CODES);
    for (let cache = 0; cache < caches; cache++) {
      this.add((this.cacheRows + cache) * this.rowBytes, BIAS_ROW * this.rowBytes, EMPTY_ROW);
    }
  }

  reset(position: Position): void {
    this.ply = 0;
    for (const perspective of [WHITE, BLACK]) {
      const view = this.views[relativeSquare(perspective, position.kingSquare(perspective))];
      this.stack[VIEW + perspective] = view;
      this.stack[IS_COMPUTED + perspective] = 1;
      this.add(this.accumulatorAt(0, perspective), this.refresh(position, perspective, view), EMPTY_ROW);
    }
  }

  /** The move must not have been played on the position yet. */
  push({ board, side }: Position, move: Move): void {
    const { stack } = this;
    const at = ++this.ply * ENTRY_SIZE;
    const from = moveFrom(move);
    const to = moveTo(move);
    const piece = board[from];
    const isCastling = moveKind(move) === CASTLING;
    const landing = isCastling ? castledKingSquare(from, to) : to;
    const victimSquare = moveKind(move) === EN_PASSANT ? to - pawnStep(side) : to;
    const victim = board[victimSquare];
    stack[at + ADDED] = pieceSquare(isPromotion(move) ? makePiece(side, promotionType(move)) : piece, landing);
    stack[at + REMOVED] = pieceSquare(piece, from);
    stack[at + CAPTURED] = victim === NO_PIECE ? NOTHING : pieceSquare(victim, victimSquare);
    stack[at + ALSO_ADDED] = isCastling ? pieceSquare(victim, castledRookSquare(from, to)) : NOTHING;
    stack[at + VIEW + WHITE] = stack[at - ENTRY_SIZE + VIEW + WHITE];
    stack[at + VIEW + BLACK] = stack[at - ENTRY_SIZE + VIEW + BLACK];
    if (typeOf(piece) === KING) stack[at + VIEW + side] = this.views[relativeSquare(side, landing)];
    stack[at + IS_COMPUTED + WHITE] = stack[at + IS_COMPUTED + BLACK] = 0;
  }

  pop(): void {
    this.ply--;
  }

  /** Returns an output layer's integer sum for the position at the current ply. */
  outputSum(position: Position, bucket: number): number {
    const { kernels, stack, ply, rowBytes } = this;
    const at = ply * ENTRY_SIZE;
    let sum = 0;
    for (let perspective = WHITE; perspective <= BLACK; perspective++) {
      const view = stack[at + VIEW + perspective];
      const target = this.accumulatorAt(ply, perspective);
      const weights = Math.imul(OUTPUT_ROWS + 2 * bucket + (perspective ^ position.side), rowBytes);
      let source = target;
      let added = EMPTY_ROW;
      let removed = EMPTY_ROW;
      let captured = EMPTY_ROW;
      if (stack[at + IS_COMPUTED + perspective] === 0) {
        const previous = at - ENTRY_SIZE + perspective;
        const isReady = stack[previous + IS_COMPUTED] !== 0 && stack[previous + VIEW] === view;
        if (isReady || this.updateIncrementally(ply - 1, perspective, view)) {
          source = this.sourceFor(ply, perspective, view);
          added = this.weightsOf(stack[at + ADDED], perspective, view);
          removed = this.weightsOf(stack[at + REMOVED], perspective, view);
          captured = this.weightsOf(stack[at + CAPTURED], perspective, view);
        } else source = this.refresh(position, perspective, view);
        stack[at + IS_COMPUTED + perspective] = 1;
      }
      sum += kernels.updateAndSum(target, source, added, removed, captured, weights, rowBytes);
    }
    return sum;
  }

  /** Updates a ply's accumulator from the earlier plies. Returns false if a king move changed the view on the way. */
  private updateIncrementally(ply: number, perspective: Color, view: View): boolean {
    const { stack } = this;
    const at = ply * ENTRY_SIZE;
    if (stack[at + VIEW + perspective] !== view) return false;
    if (stack[at + IS_COMPUTED + perspective] !== 0) return true;
    if (!this.updateIncrementally(ply - 1, perspective, view)) return false;
    this.kernels.update(
      this.accumulatorAt(ply, perspective),
      this.sourceFor(ply, perspective, view),
      this.weightsOf(stack[at + ADDED], perspective, view),
      this.weightsOf(stack[at + REMOVED], perspective, view),
      this.weightsOf(stack[at + CAPTURED], perspective, view),
      this.rowBytes,
    );
    stack[at + IS_COMPUTED + perspective] = 1;
    return true;
  }

  /**
   * Returns the accumulator that a ply's update starts from. The kernels add one piece, so a castling rook is added
   * first.
   */
  private sourceFor(ply: number, perspective: Color, view: View): number {
    const rook = this.stack[ply * ENTRY_SIZE + ALSO_ADDED];
    const before = this.accumulatorAt(ply - 1, perspective);
    if (rook === NOTHING) return before;
    this.add(this.accumulatorAt(ply, perspective), before, this.weightsOf(rook, perspective, view));
    return this.accumulatorAt(ply, perspective);
  }

  /**
   * Updates a view's cached accumulator to this board, which usually differs in few pieces, and returns its address.
   */
  private refresh({ bitboards }: Position, perspective: Color, view: View): number {
    const { cachedBoards, addedPieces, removedPieces } = this;
    const cache = 2 * viewIndex(view) + perspective;
    const cached = cache * bitboards.length;
    let addedCount = 0;
    let removedCount = 0;
    for (let color = WHITE; color <= BLACK; color++) {
      for (let half = bitboardOf(color, PAWN); half <= bitboardOf(color, KING) + 1; half++) {
        const present = bitboards[half];
        for (let changed = present ^ cachedBoards[cached + half]; changed !== 0; changed &= changed - 1) {
          const piece = pieceSquare(half >> 1, ((half & 1) << 5) + lowestBit(changed));
          if ((present & changed & -changed) !== 0) addedPieces[addedCount++] = piece;
          else removedPieces[removedCount++] = piece;
        }
        cachedBoards[cached + half] = present;
      }
    }
    const accumulator = Math.imul(this.cacheRows + cache, this.rowBytes);
    while (addedCount + removedCount > 0) {
      const added = this.weightsOf(addedCount > 0 ? addedPieces[--addedCount] : NOTHING, perspective, view);
      const removed = this.weightsOf(removedCount > 0 ? removedPieces[--removedCount] : NOTHING, perspective, view);
      const captured = this.weightsOf(removedCount > 0 ? removedPieces[--removedCount] : NOTHING, perspective, view);
      this.kernels.update(accumulator, accumulator, added, removed, captured, this.rowBytes);
    }
    return accumulator;
  }

  private add(target: number, source: number, added: number): void {
    this.kernels.update(target, source, added, EMPTY_ROW, EMPTY_ROW, this.rowBytes);
  }

  private weightsOf(piece: number, perspective: Color, view: View): number {
    if (piece === NOTHING) return EMPTY_ROW;
    return Math.imul(this.featureRows + featureInView(FEATURES[piece + perspective], view), this.rowBytes);
  }

  private accumulatorAt(ply: number, perspective: Color): number {
    return Math.imul(this.stackRows + 2 * ply + perspective, this.rowBytes);
  }
}
