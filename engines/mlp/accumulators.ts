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
import { MAX_PLY } from '../../core/search/score.ts';
import { instantiateKernels, type Kernels } from './kernels.ts';
import type { MlpModel } from './model.ts';

// The kernels' memory, in rows of the network's width. After these come the output layers, then the features' weights.
/** All zeros, and in place of a piece that a move does not add or take. */
const EMPTY_ROW = 0;
/** For each level, White's sums and then Black's. */
const LEVEL_ROWS = 1;
const LEVELS = MAX_PLY + 2;
/** For each view and viewer, the sums of the last board that was seen afresh in it. */
const CACHE_ROWS = LEVEL_ROWS + 2 * LEVELS;

// What is kept for each level: how its move changed the board, in `placed` pieces, and two cells for each viewer.
const ADDED = 0;
const REMOVED = 1;
const TAKEN = 2;
/** The rook, in castling. */
const ALSO_ADDED = 3;
const VIEW = 4;
const IS_UPDATED = 6;
const LEVEL_SIZE = 8;
const NOTHING = 0;

function placed(piece: Piece, square: Square): number {
  return (piece << 7) | (square << 1);
}

/** At `placed(piece, square) + viewer`. */
const FEATURES = Int16Array.from({ length: PIECE_CODES << 7 }, (_, at) =>
  pieceSquareFeature(at & 1, at >> 7, (at >> 1) & 63),
);

/**
 * The first layer's sums along the search's current line, with a level for each move. A move changes at most four
 * inputs, so the sums are updated and not recomputed; and only once they are asked for, since many nodes never ask.
 */
export class Accumulators {
  private readonly kernels: Kernels;
  private readonly rowBytes: number;
  private readonly views: Int32Array;
  private readonly outputRows: number;
  private readonly featureRows: number;
  /** The bitboards of the board that each cache row is for. */
  private readonly cachedBoards: Int32Array;
  // Room for the pieces in which a board differs from a cached one.
  private readonly arrivals = new Int32Array(MAX_PIECES);
  private readonly departures = new Int32Array(MAX_PIECES);
  private readonly levels = new Int32Array(LEVELS * LEVEL_SIZE);
  /** Moves on the current line. */
  private level = 0;

  constructor({ encoding, width, featureWeights, featureBias, outputs }: MlpModel, kernelCode: Uint8Array) {
    const caches = 4 * encoding.zones;
    this.rowBytes = 2 * width;
    this.views = encoding.views;
    this.outputRows = CACHE_ROWS + caches;
    this.featureRows = this.outputRows + 2 * outputs.length;
    this.cachedBoards = new Int32Array(caches * 2 * PIECE_CODES);
    const bytes = this.featureRows * this.rowBytes + featureWeights.byteLength;
    const { kernels, memory } = instantiateKernels(kernelCode, bytes);
    this.kernels = kernels;
    for (let cache = 0; cache < caches; cache++) memory.set(featureBias, (CACHE_ROWS + cache) * width);
    for (const [bucket, { weights }] of outputs.entries()) memory.set(weights, (this.outputRows + 2 * bucket) * width);
    memory.set(featureWeights, this.featureRows * width);
  }

  reset(position: Position): void {
    this.level = 0;
    for (const viewer of [WHITE, BLACK]) {
      const view = this.views[relativeSquare(viewer, position.kingSquare(viewer))];
      this.levels[VIEW + viewer] = view;
      this.levels[IS_UPDATED + viewer] = 1;
      this.add(this.sumsAt(0, viewer), this.refresh(position, viewer, view), EMPTY_ROW);
    }
  }

  /** Before the move is played. */
  push({ board, side }: Position, move: Move): void {
    const { levels } = this;
    const at = ++this.level * LEVEL_SIZE;
    const from = moveFrom(move);
    const to = moveTo(move);
    const piece = board[from];
    const isCastling = moveKind(move) === CASTLING;
    const landing = isCastling ? castledKingSquare(from, to) : to;
    const victimSquare = moveKind(move) === EN_PASSANT ? to - pawnStep(side) : to;
    const victim = board[victimSquare];
    levels[at + ADDED] = placed(isPromotion(move) ? makePiece(side, promotionType(move)) : piece, landing);
    levels[at + REMOVED] = placed(piece, from);
    levels[at + TAKEN] = victim === NO_PIECE ? NOTHING : placed(victim, victimSquare);
    levels[at + ALSO_ADDED] = isCastling ? placed(victim, castledRookSquare(from, to)) : NOTHING;
    levels[at + VIEW + WHITE] = levels[at - LEVEL_SIZE + VIEW + WHITE];
    levels[at + VIEW + BLACK] = levels[at - LEVEL_SIZE + VIEW + BLACK];
    if (typeOf(piece) === KING) levels[at + VIEW + side] = this.views[relativeSquare(side, landing)];
    levels[at + IS_UPDATED + WHITE] = levels[at + IS_UPDATED + BLACK] = 0;
  }

  pop(): void {
    this.level--;
  }

  /** An output layer's integer sum, for the position at the end of the line. */
  outputSum(position: Position, bucket: number): number {
    const { kernels, levels, level, rowBytes } = this;
    const at = level * LEVEL_SIZE;
    let sum = 0;
    for (let viewer = WHITE; viewer <= BLACK; viewer++) {
      const view = levels[at + VIEW + viewer];
      const target = this.sumsAt(level, viewer);
      const weights = Math.imul(this.outputRows + 2 * bucket + (viewer ^ position.side), rowBytes);
      let source = target;
      let added = EMPTY_ROW;
      let removed = EMPTY_ROW;
      let taken = EMPTY_ROW;
      if (levels[at + IS_UPDATED + viewer] === 0) {
        const previous = at - LEVEL_SIZE + viewer;
        const isReady = levels[previous + IS_UPDATED] !== 0 && levels[previous + VIEW] === view;
        if (isReady || this.catchUp(level - 1, viewer, view)) {
          source = this.sourceFor(level, viewer, view);
          added = this.weightsOf(levels[at + ADDED], viewer, view);
          removed = this.weightsOf(levels[at + REMOVED], viewer, view);
          taken = this.weightsOf(levels[at + TAKEN], viewer, view);
        } else source = this.refresh(position, viewer, view);
        levels[at + IS_UPDATED + viewer] = 1;
      }
      sum += kernels.updateAndSum(target, source, added, removed, taken, weights, rowBytes);
    }
    return sum;
  }

  /** Updates a level from those before it, unless the king has changed the view on the way. */
  private catchUp(level: number, viewer: Color, view: View): boolean {
    const { levels } = this;
    const at = level * LEVEL_SIZE;
    if (levels[at + VIEW + viewer] !== view) return false;
    if (levels[at + IS_UPDATED + viewer] !== 0) return true;
    if (!this.catchUp(level - 1, viewer, view)) return false;
    this.kernels.update(
      this.sumsAt(level, viewer),
      this.sourceFor(level, viewer, view),
      this.weightsOf(levels[at + ADDED], viewer, view),
      this.weightsOf(levels[at + REMOVED], viewer, view),
      this.weightsOf(levels[at + TAKEN], viewer, view),
      this.rowBytes,
    );
    levels[at + IS_UPDATED + viewer] = 1;
    return true;
  }

  /** The sums that a level's update starts from. The kernels add one piece, so castling's second goes in beforehand. */
  private sourceFor(level: number, viewer: Color, view: View): number {
    const rook = this.levels[level * LEVEL_SIZE + ALSO_ADDED];
    const before = this.sumsAt(level - 1, viewer);
    if (rook === NOTHING) return before;
    this.add(this.sumsAt(level, viewer), before, this.weightsOf(rook, viewer, view));
    return this.sumsAt(level, viewer);
  }

  /** Brings a view's cached sums to this board, from which they usually differ in a few pieces, and gives their address. */
  private refresh({ bitboards }: Position, viewer: Color, view: View): number {
    const { cachedBoards, arrivals, departures } = this;
    const cache = 2 * viewIndex(view) + viewer;
    const cached = cache * bitboards.length;
    let arrived = 0;
    let departed = 0;
    for (let color = WHITE; color <= BLACK; color++) {
      for (let half = bitboardOf(color, PAWN); half <= bitboardOf(color, KING) + 1; half++) {
        const present = bitboards[half];
        for (let changed = present ^ cachedBoards[cached + half]; changed !== 0; changed &= changed - 1) {
          const piece = placed(half >> 1, ((half & 1) << 5) + lowestBit(changed));
          if ((present & changed & -changed) !== 0) arrivals[arrived++] = piece;
          else departures[departed++] = piece;
        }
        cachedBoards[cached + half] = present;
      }
    }
    const sums = Math.imul(CACHE_ROWS + cache, this.rowBytes);
    while (arrived + departed > 0) {
      const added = this.weightsOf(arrived > 0 ? arrivals[--arrived] : NOTHING, viewer, view);
      const removed = this.weightsOf(departed > 0 ? departures[--departed] : NOTHING, viewer, view);
      const taken = this.weightsOf(departed > 0 ? departures[--departed] : NOTHING, viewer, view);
      this.kernels.update(sums, sums, added, removed, taken, this.rowBytes);
    }
    return sums;
  }

  private add(target: number, source: number, added: number): void {
    this.kernels.update(target, source, added, EMPTY_ROW, EMPTY_ROW, this.rowBytes);
  }

  private weightsOf(piece: number, viewer: Color, view: View): number {
    if (piece === NOTHING) return EMPTY_ROW;
    return Math.imul(this.featureRows + featureInView(FEATURES[piece + viewer], view), this.rowBytes);
  }

  private sumsAt(level: number, viewer: Color): number {
    return Math.imul(LEVEL_ROWS + 2 * level + viewer, this.rowBytes);
  }
}
