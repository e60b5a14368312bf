/**
 * A table knows nothing of en passant, and to compress better it may store too low a value where the best move is a
 * capture or a pawn move. So a probe searches those moves first. Every function here gives NaN if it lacks a table.
 */
import { type Move, moveFrom } from '../chess/move.ts';
import { countLegalMoves, legalMoves } from '../chess/movegen.ts';
import { NO_PIECE, PAWN, typeOf } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { DRAWN, LOSS, WIN } from './table.ts';
import type { TableSet } from './table-set.ts';

/** The distance of a cursed win or a blessed loss is counted from here. */
const CURSED_PLIES = 100;

export function fitsTables(tables: TableSet, position: Position): boolean {
  return position.castling === 0 && position.pieceCount <= tables.maxMen;
}

/** Gives the result for the side to move, from `LOSS` to `WIN`, as if the fifty-move counter stood at zero. */
export function probeWdl(tables: TableSet, position: Position): number {
  return resolve(tables, position, isCapture).wdl;
}

/**
 * Gives the distance to zeroing (DTZ): the plies until the winner captures, moves a pawn or mates, or the loser has to
 * capture or move a pawn. It is positive for a win, negative for a loss and 0 for a draw, and beyond 100 if the
 * fifty-move rule draws. Most tables round it, so that it may be one too small.
 */
export function probeDtz(tables: TableSet, position: Position): number {
  const { wdl, isZeroingBest } = resolve(tables, position, isZeroing);
  if (Number.isNaN(wdl) || wdl === DRAWN || isZeroingBest) return dtzOfZeroing(wdl);
  const stored = tables.read('rtbz', position, (table, white) => table.dtz(position, white, wdl));
  if (stored !== undefined) return Math.sign(wdl) * (stored + (Math.abs(wdl) < WIN ? CURSED_PLIES : 0));

  // The table has only the other side to move. The winner takes its shortest move, and the loser its longest.
  const distances = legalMoves(position).map((move) => dtzOfMove(tables, position, move));
  const fitting = distances.filter((dtz) => Math.sign(dtz) === Math.sign(wdl) || Number.isNaN(dtz));
  return fitting.length > 0 ? Math.min(...fitting) : -1;
}

/** Gives the DTZ that the side to move has if it plays this move. */
export function dtzOfMove(tables: TableSet, position: Position, move: Move): number {
  const zeroes = isZeroing(position, move);
  position.play(move);
  let dtz = 1;
  if (zeroes) dtz = dtzOfZeroing(0 - probeWdl(tables, position));
  else if (!position.inCheck || countLegalMoves(position) > 0) {
    const theirs = probeDtz(tables, position);
    dtz = 0 - theirs - Math.sign(theirs);
  }
  position.undo();
  return dtz;
}

function dtzOfZeroing(wdl: number): number {
  return Math.sign(wdl) * (Math.abs(wdl) === WIN ? 1 : CURSED_PLIES + 1);
}

function isCapture(position: Position, move: Move): boolean {
  return position.victimOf(move) !== NO_PIECE;
}

function isZeroing(position: Position, move: Move): boolean {
  return isCapture(position, move) || typeOf(position.board[moveFrom(move)]) === PAWN;
}

/** Takes the better of the table's value and that of the moves that `isSearched` picks. */
function resolve(
  tables: TableSet,
  position: Position,
  isSearched: typeof isCapture,
): { wdl: number; isZeroingBest: boolean } {
  if (position.pieceCount === 2) return { wdl: DRAWN, isZeroingBest: false };
  const moves = legalMoves(position);
  let best = LOSS;
  let searched = 0;
  for (const move of moves) {
    if (!isSearched(position, move)) continue;
    searched++;
    position.play(move);
    best = Math.max(best, 0 - probeWdl(tables, position));
    position.undo();
    if (best === WIN || Number.isNaN(best)) return { wdl: best, isZeroingBest: true };
  }
  // Without the capture en passant, the table might take the position for a stalemate.
  if (searched > 0 && searched === moves.length) return { wdl: best, isZeroingBest: true };
  const stored = tables.read('rtbw', position, (table, white) => table.wdl(position, white));
  return { wdl: Math.max(best, stored), isZeroingBest: best > DRAWN && best >= stored };
}
