// This AssemblyScript module evaluates the mlp network. ../kernels.ts describes its exports. A move changes at most four
// inputs, so the accumulators are updated incrementally. The updates are lazy, since many nodes are never evaluated.
import { BLACK, colorOf, NO_PIECE, typeOf, WHITE } from '../../../core/chess/assembly/codes';
import { Frame, frameAt, pieceSquare } from './frame';
import { biasRow, cacheFrames, emptyRow, featureRows, frames, outputs, rowBytes } from './layout';
import { update, updateAndSum } from './rows';

const FEATURES_PER_BUCKET = 768;
const MIRRORED = 7;

/** The output layer for one number of pieces. */
@unmanaged
class Output {
  scale: f64;
  bias: f64;
  /** This is the index of the mover's row of weights. The opponent's follows it. */
  row: f64;
}

export function clearCache(views: i32): void {
  for (let view = 0; view < views; view++) {
    for (let perspective = WHITE; perspective <= BLACK; perspective++) {
      const cached = frameAt(cacheFrames, 2 * view + perspective);
      for (let square = 0; square < 64; square++) cached.setPiece(square, NO_PIECE);
      memory.copy(cached.accumulator(0), biasRow, rowBytes);
    }
  }
}

export function start(ply: i32, side: i32): void {
  const frame = frameAt(frames, ply);
  frame.start(side);
  for (let perspective = WHITE; perspective <= BLACK; perspective++) {
    memory.copy(frame.accumulator(perspective), refresh(frame, perspective), rowBytes);
  }
  frame.computed = 3;
}

export function afterMove(ply: i32, move: i32): void {
  const frame = frameAt(frames, ply);
  frame.follow(frame.parent, move);
}

export function evaluate(ply: i32): i32 {
  const frame = frameAt(frames, ply);
  const output = changetype<Output>(outputs + frame.pieceCount * offsetof<Output>());
  let sum: i64 = 0;
  for (let perspective = WHITE; perspective <= BLACK; perspective++) {
    const view = frame.view(perspective);
    const target = frame.accumulator(perspective);
    let source = target;
    let added = emptyRow;
    let removed = emptyRow;
    let captured = emptyRow;
    if (!isComputed(frame, perspective)) {
      if (catchUp(frame.parent, perspective, view)) {
        source = sourceFor(frame, perspective, view);
        added = weightsOf(frame.added, perspective, view);
        removed = weightsOf(frame.removed, perspective, view);
        captured = weightsOf(frame.captured, perspective, view);
      } else source = refresh(frame, perspective);
    }
    sum += updateAndSum(
      target,
      source,
      added,
      removed,
      captured,
      (i32(output.row) + (perspective ^ frame.side)) * rowBytes,
    );
  }
  frame.computed = 3;
  return i32(f64(sum) * output.scale + output.bias) + select(frame.material, -frame.material, frame.side === WHITE);
}

function isComputed(frame: Frame, perspective: i32): bool {
  return ((frame.computed >> perspective) & 1) !== 0;
}

/** Updates a frame's accumulator from the earlier frames. Returns false if a king move changed the view on the way. */
function catchUp(frame: Frame, perspective: i32, view: i32): bool {
  if (frame.view(perspective) !== view) return false;
  if (isComputed(frame, perspective)) return true;
  if (!catchUp(frame.parent, perspective, view)) return false;
  update(
    frame.accumulator(perspective),
    sourceFor(frame, perspective, view),
    weightsOf(frame.added, perspective, view),
    weightsOf(frame.removed, perspective, view),
    weightsOf(frame.captured, perspective, view),
  );
  frame.computed |= 1 << perspective;
  return true;
}

/** Returns the accumulator that a frame's update starts from. An update adds one piece, so a castling rook comes first. */
function sourceFor(frame: Frame, perspective: i32, view: i32): usize {
  const before = frame.parent.accumulator(perspective);
  if (frame.alsoAdded === 0) return before;
  update(frame.accumulator(perspective), before, weightsOf(frame.alsoAdded, perspective, view), emptyRow, emptyRow);
  return frame.accumulator(perspective);
}

/**
 * The refresh cache (Finny table) holds, for each view and perspective, the accumulator of the board last seen there.
 * This updates it to the frame's board, which usually differs in few pieces, and returns its address.
 */
function refresh(frame: Frame, perspective: i32): usize {
  const view = frame.view(perspective);
  const cached = frameAt(cacheFrames, 2 * (2 * (view / FEATURES_PER_BUCKET) + (view & 1)) + perspective);
  const accumulator = cached.accumulator(0);
  let toAdd: u64 = 0;
  let toRemove: u64 = 0;
  for (let left = frame.differences(cached); left; left &= left - 1) {
    toAdd |= select<u64>(left & -left, 0, frame.pieceOn(i32(ctz(left))));
    toRemove |= select<u64>(left & -left, 0, cached.pieceOn(i32(ctz(left))));
  }
  while (toAdd | toRemove) {
    const added = weightsOfFirst(frame, toAdd, perspective, view);
    toAdd &= toAdd - 1;
    const removed = weightsOfFirst(cached, toRemove, perspective, view);
    toRemove &= toRemove - 1;
    const captured = weightsOfFirst(cached, toRemove, perspective, view);
    toRemove &= toRemove - 1;
    update(accumulator, accumulator, added, removed, captured);
  }
  cached.copyBoard(frame);
  return accumulator;
}

function weightsOfFirst(frame: Frame, squares: u64, perspective: i32, view: i32): usize {
  const square = i32(ctz(squares));
  return squares ? weightsOf(pieceSquare(frame.pieceOn(square), square), perspective, view) : emptyRow;
}

/** The features are those of core/encoding/piece-square.ts. */
function weightsOf(change: i32, perspective: i32, view: i32): usize {
  const piece = change >> 6;
  const square = (change & 63) ^ (56 * perspective) ^ (view & MIRRORED);
  const feature = (view & ~MIRRORED) + (colorOf(piece) ^ perspective) * 384 + (typeOf(piece) - 1) * 64 + square;
  return select(emptyRow, featureRows + feature * rowBytes, piece === NO_PIECE);
}
