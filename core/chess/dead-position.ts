/** This module detects dead positions (FIDE 5.2.2), in which no sequence of legal moves ends in mate. */

import { afterMove } from './after-move.ts';
import { attacksInclude, diagonalsFrom, kingAttacks, pawnAttacks } from './attacks.ts';
import { countLegalMoves, legalMoves } from './movegen.ts';
import { anyOnBoard, hasInsufficientMaterial, hasMatingMaterial } from './outcome.ts';
import { BISHOP, type Color, colorOf, KING, KNIGHT, makePiece, NO_PIECE, PAWN, QUEEN, ROOK, typeOf } from './pieces.ts';
import type { Position } from './position.ts';
import { NO_SQUARE, pawnStep, type Square } from './squares.ts';

const SQUARES: readonly Square[] = Array.from({ length: 64 }, (_, square) => square);

/**
 * Recognises stalemate, insufficient material, a locked wall of pawns, and a position whose every move leads to one of
 * these. A live position is never called dead. The test allocates, so a search should not use it.
 */
export function isDeadPosition(position: Position): boolean {
  if (isDeadAsItStands(position)) return true;
  const moves = legalMoves(position);
  return moves.length > 0 && moves.every((move) => afterMove(position, move, isDeadAsItStands));
}

/**
 * Tells whether `color` could still mate with the opponent's help. If not, the opponent's flag fall is a draw (FIDE
 * 6.9).
 */
export function canStillMate(position: Position, color: Color): boolean {
  return hasMatingMaterial(position, color) && !isDeadPosition(position);
}

function isDeadAsItStands(position: Position): boolean {
  if (countLegalMoves(position) === 0) return !position.inCheck;
  return hasInsufficientMaterial(position) || isLockedWall(position);
}

/** A wall is locked if no pawn can ever move or be captured, and no bishop can ever reach the enemy king. */
function isLockedWall(position: Position): boolean {
  if ([QUEEN, ROOK, KNIGHT].some((type) => anyOnBoard(position, type))) return false;
  const { board } = position;
  const occupied = SQUARES.filter((square) => board[square] !== NO_PIECE);
  const isLocked = (square: Square): boolean => {
    const color = colorOf(board[square]);
    switch (typeOf(board[square])) {
      case PAWN:
        return typeOf(board[square + pawnStep(color)]) === PAWN && !isAttackedByPawn(board, square, color ^ 1);
      case KING:
        return ![...reachableSquares(board, square)].some((reached) => typeOf(board[reached]) === PAWN);
      case BISHOP: {
        const enemyKingRegion = reachableSquares(board, position.kingSquare(color ^ 1));
        return ![...reachableSquares(board, square)].some(
          (reached) =>
            typeOf(board[reached]) === PAWN ||
            isAttackedByPawn(board, reached, color ^ 1) ||
            enemyKingRegion.has(reached),
        );
      }
      default:
        return false;
    }
  };
  // Flooding a piece's region is slow, and nearly every position has a pawn that can move.
  const pawns = occupied.filter((square) => typeOf(board[square]) === PAWN);
  return position.enPassant === NO_SQUARE && pawns.every(isLocked) && occupied.every(isLocked);
}

/**
 * Finds every square that a king or a bishop could reach while the pawns stand still, including the squares of pawns
 * that it could capture.
 */
function reachableSquares(board: Uint8Array, start: Square): Set<Square> {
  const color = colorOf(board[start]);
  const isKing = typeOf(board[start]) === KING;
  const region = new Set([start]);
  for (const from of region) {
    for (const to of squaresIn(kingAttacks(from))) {
      const mayStep = isKing ? !isAttackedByPawn(board, to, color ^ 1) : attacksInclude(diagonalsFrom(from), to);
      if (mayStep && board[to] !== makePiece(color, PAWN)) region.add(to);
    }
  }
  return region;
}

function isAttackedByPawn(board: Uint8Array, square: Square, color: Color): boolean {
  return squaresIn(pawnAttacks(color ^ 1, square)).some((from) => board[from] === makePiece(color, PAWN));
}

function squaresIn(attacks: number): Square[] {
  return SQUARES.filter((square) => attacksInclude(attacks, square));
}
