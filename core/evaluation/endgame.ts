/**
 * This module scores endgames whose result is known from theory. A network learns that a rook against a bare king is
 * won, but not which position is nearer to mate, and it mistakes two knights for a winning lead.
 */
import { DARK_SQUARES, FILE_A, FILE_H } from '../chess/bitboard.ts';
import { BISHOP, BLACK, type Color, KING, KNIGHT, PAWN, PIECE_VALUES, QUEEN, ROOK, WHITE } from '../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, type Position } from '../chess/position.ts';
import { distance, fileOf, makeSquare, rankOf, relativeSquare, type Square } from '../chess/squares.ts';
import { materialBalance, nonPawnMaterial } from './material.ts';

// These bonuses for the side that is mating a bare king are in centipawns.
export const KNOWN_WIN = 1500;
const PER_STEP_FROM_CENTRE = 20;
const PER_STEP_BETWEEN_KINGS = 12;
const PER_STEP_TOWARDS_MATING_CORNER = 60;

/** A lead that seldom wins, such as a rook against a bishop, is divided by this number. */
const DRAWISH_DIVISOR = 8;

/** Overrules or scales a score for the side to move, if the position is a known ending. */
export function withKnownEndings(position: Position, centipawns: number): number {
  return knownWinScore(position) || scaleDrawish(position, centipawns);
}

export function isBareKing({ bitboards }: Position, color: Color): boolean {
  const pieces = bitboardOf(color, ANY_PIECE);
  return (
    bitboards[pieces] === bitboards[pieces + 2 * KING] && bitboards[pieces + 1] === bitboards[pieces + 2 * KING + 1]
  );
}

/**
 * Returns centipawns for the side to move if one side's pieces can force mate on a bare king, and otherwise 0. The
 * score grows as the king is driven into a corner, so that even a shallow search finds the way.
 */
export function knownWinScore(position: Position): number {
  const { side } = position;
  const isBareToMove = isBareKing(position, side);
  if (!isBareToMove && !isBareKing(position, side ^ 1)) return 0;
  const progress = matingProgress(position, isBareToMove ? side ^ 1 : side);
  if (progress === 0) return 0;
  return materialBalance(position.board, side) + (isBareToMove ? -progress : progress);
}

/** Pulls a score for the side to move towards a draw if the side that it favours cannot force a win. */
export function scaleDrawish(position: Position, centipawns: number): number {
  const divisor = leadDivisor(position, centipawns > 0 ? position.side : position.side ^ 1);
  return divisor === 1 ? centipawns : (centipawns / divisor) | 0;
}

/** Returns the divisor for a lead of `strongSide`: 1 in most positions, and `Infinity` where it cannot force a win. */
export function leadDivisor(position: Position, strongSide: Color): number {
  const pawns = foldedSet(position, strongSide, PAWN);
  if (pawns === 0) return pawnlessDivisor(position, strongSide);
  const hasOnlyRookPawns = (pawns & ~FILE_A) === 0 || (pawns & ~FILE_H) === 0;
  return hasOnlyRookPawns && isCornerHeld(position, strongSide, pawns & FILE_A ? 0 : 7) ? Infinity : 1;
}

export function hasSideThatCannotWin(position: Position): boolean {
  return leadDivisor(position, WHITE) === Infinity || leadDivisor(position, BLACK) === Infinity;
}

function pawnlessDivisor(position: Position, strongSide: Color): number {
  if (canForceMate(position, strongSide)) {
    const lead = nonPawnMaterial(position, strongSide) - nonPawnMaterial(position, strongSide ^ 1);
    return lead > PIECE_VALUES[BISHOP] ? 1 : DRAWISH_DIVISOR;
  }
  // Two knights can sometimes mate a king whose pawn saves it from stalemate.
  return position.count(strongSide, KNIGHT) === 2 && position.count(strongSide ^ 1, PAWN) > 0
    ? DRAWISH_DIVISOR
    : Infinity;
}

/** Rook pawns do not promote if the defending king holds their corner and no piece can drive it out. */
function isCornerHeld(position: Position, strongSide: Color, file: number): boolean {
  const corner = relativeSquare(strongSide, makeSquare(file, 7));
  if (distance(position.kingSquare(strongSide ^ 1), corner) > 1) return false;
  const cornerColor = (DARK_SQUARES >>> corner) & 1 ? DARK_SQUARES : ~DARK_SQUARES;
  const evictors =
    foldedSet(position, strongSide, KNIGHT) |
    foldedSet(position, strongSide, ROOK) |
    foldedSet(position, strongSide, QUEEN) |
    (foldedSet(position, strongSide, BISHOP) & cornerColor);
  // A defending pawn on the next file may be forced to advance, and its capture makes a knight's pawn.
  const nextFile = file === 0 ? FILE_A << 1 : FILE_H >>> 1;
  return evictors === 0 && (foldedSet(position, strongSide ^ 1, PAWN) & nextFile) === 0;
}

/** Joins the two halves of a bitboard with OR, which keeps each piece's file and the colour of its square. */
function foldedSet({ bitboards }: Position, color: Color, type: number): number {
  const at = bitboardOf(color, type);
  return bitboards[at] | bitboards[at + 1];
}

function matesInAnyCorner(position: Position, color: Color): boolean {
  const bishops = foldedSet(position, color, BISHOP);
  const hasPair = (bishops & DARK_SQUARES) !== 0 && (bishops & ~DARK_SQUARES) !== 0;
  const hasMajor = (foldedSet(position, color, ROOK) | foldedSet(position, color, QUEEN)) !== 0;
  return hasPair || hasMajor || position.count(color, KNIGHT) > 2;
}

/** Tells whether a side's pieces can force mate on a bare king without a promotion. */
function canForceMate(position: Position, color: Color): boolean {
  const hasBishopAndKnight = foldedSet(position, color, BISHOP) !== 0 && foldedSet(position, color, KNIGHT) !== 0;
  return hasBishopAndKnight || matesInAnyCorner(position, color);
}

function matingProgress(position: Position, strongSide: Color): number {
  if (!canForceMate(position, strongSide)) return 0;
  const king = position.kingSquare(strongSide ^ 1);
  const chase =
    KNOWN_WIN +
    PER_STEP_FROM_CENTRE * stepsFromCentre(king) -
    PER_STEP_BETWEEN_KINGS * manhattanDistance(king, position.kingSquare(strongSide));
  if (matesInAnyCorner(position, strongSide)) return chase;
  // Bishop and knight mate only in a corner of the bishop's colour: a1 and h8 are dark.
  const file = foldedSet(position, strongSide, BISHOP) & DARK_SQUARES ? fileOf(king) : 7 - fileOf(king);
  return chase + PER_STEP_TOWARDS_MATING_CORNER * Math.abs(7 - file - rankOf(king));
}

function manhattanDistance(a: Square, b: Square): number {
  return Math.abs(fileOf(a) - fileOf(b)) + Math.abs(rankOf(a) - rankOf(b));
}

function stepsFromCentre(square: Square): number {
  return (Math.abs(2 * fileOf(square) - 7) + Math.abs(2 * rankOf(square) - 7) - 2) >> 1;
}
