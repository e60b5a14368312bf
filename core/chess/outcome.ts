/**
 * This module decides how games end. Threefold repetition and the fifty-move rule count as soon as they can be claimed.
 */
import { DARK_SQUARES, hasSeveral } from './bitboard.ts';
import { countLegalMoves } from './movegen.ts';
import { BISHOP, BLACK, type Color, KNIGHT, PAWN, type PieceType, QUEEN, ROOK, WHITE } from './pieces.ts';
import { bitboardOf, type Position } from './position.ts';

export type Outcome = 'checkmate' | 'stalemate' | 'insufficient material' | 'fifty moves' | 'repetition';

export const FIFTY_MOVES_IN_PLIES = 100;

/** Returns `undefined` while the game goes on. */
export function outcomeOf(position: Position): Outcome | undefined {
  if (countLegalMoves(position) === 0) return position.inCheck ? 'checkmate' : 'stalemate';
  if (hasInsufficientMaterial(position)) return 'insufficient material';
  if (position.halfmoveClock >= FIFTY_MOVES_IN_PLIES) return 'fifty moves';
  return isRepetition(position, 0) ? 'repetition' : undefined;
}

/**
 * Tells whether a node `searchPly` plies below the root is a draw by rule. Stalemate is left to the search, which
 * generates the moves anyway.
 */
export function isDrawInSearch(position: Position, searchPly: number): boolean {
  // A mate on the hundredth ply still wins.
  if (position.halfmoveClock >= FIFTY_MOVES_IN_PLIES) return !position.inCheck || countLegalMoves(position) > 0;
  return isRepetition(position, searchPly) || hasInsufficientMaterial(position);
}

/**
 * Tells whether the position occurs for the third time, or for the second time within the last `recentPlies`. A side
 * that can force one repetition inside a search can force another.
 */
export function isRepetition(position: Position, recentPlies: number): boolean {
  const reach = Math.min(position.halfmoveClock, position.ply);
  let seenOnce = false;
  for (let pliesAgo = 4; pliesAgo <= reach; pliesAgo += 2) {
    if (!position.stoodBefore(pliesAgo)) continue;
    if (seenOnce || pliesAgo <= recentPlies) return true;
    seenOnce = true;
  }
  return false;
}

function ofBothSides(position: Position, type: PieceType, half: number): number {
  return position.bitboards[bitboardOf(WHITE, type) + half] | position.bitboards[bitboardOf(BLACK, type) + half];
}

export function anyOnBoard(position: Position, type: PieceType): boolean {
  return (ofBothSides(position, type, 0) | ofBothSides(position, type, 1)) !== 0;
}

function areBishopsOnOneColor(position: Position): boolean {
  const bishops = ofBothSides(position, BISHOP, 0) | ofBothSides(position, BISHOP, 1);
  return (bishops & DARK_SQUARES) === 0 || (bishops & ~DARK_SQUARES) === 0;
}

/** Material is insufficient if the board has one minor piece at most, or only bishops on squares of one colour. */
export function hasInsufficientMaterial(position: Position): boolean {
  if (anyOnBoard(position, PAWN) || anyOnBoard(position, ROOK) || anyOnBoard(position, QUEEN)) return false;
  if (!anyOnBoard(position, KNIGHT)) return areBishopsOnOneColor(position);
  return (
    !anyOnBoard(position, BISHOP) && !hasSeveral(ofBothSides(position, KNIGHT, 0), ofBothSides(position, KNIGHT, 1))
  );
}

/**
 * Tells whether `color` has the material to mate with the opponent's help. A side whose flag falls loses only to such
 * material (FIDE 6.9). A lone knight, or bishops of one colour, need an enemy piece that blocks its own king and cannot
 * parry the check.
 */
export function hasMatingMaterial(position: Position, color: Color): boolean {
  const count = (side: Color, ...types: PieceType[]): number =>
    types.reduce((sum, type) => sum + position.count(side, type), 0);
  if (count(color, PAWN, ROOK, QUEEN) > 0) return true;
  if (count(color, KNIGHT) > 0) {
    return count(color, KNIGHT, BISHOP) > 1 || count(color ^ 1, PAWN, KNIGHT, BISHOP, ROOK) > 0;
  }
  return count(color, BISHOP) > 0 && (count(color ^ 1, PAWN, KNIGHT) > 0 || !areBishopsOnOneColor(position));
}
