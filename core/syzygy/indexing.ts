/**
 * This module numbers the positions of a table. The men are taken in groups, and each group is numbered among the
 * squares that the earlier ones have left. The board is first turned so that the leading group lies in one part of it.
 */
import { attacksInclude, kingAttacks } from '../chess/attacks.ts';
import type { Piece } from '../chess/pieces.ts';
import { fileOf, makeSquare, rankOf, type Square } from '../chess/squares.ts';
import { MAX_MEN } from './options.ts';

const SQUARES = Array.from({ length: 64 }, (_, square) => square);

/** `CHOOSE[k][n]` is the number of ways to choose k of n. */
const CHOOSE = [new Array<number>(65).fill(1)];
for (let k = 1; k < MAX_MEN; k++) {
  CHOOSE.push([0]);
  for (let n = 1; n <= 64; n++) CHOOSE[k].push(CHOOSE[k][n - 1] + CHOOSE[k - 1][n - 1]);
}

/** The result is negative below the diagonal from a1 to h8, and positive above it. */
function aboveDiagonal(square: Square): number {
  return rankOf(square) - fileOf(square);
}

const BELOW_DIAGONAL = SQUARES.filter((square) => aboveDiagonal(square) < 0);
/** The first man of a table without pawns is turned into the triangle a1-d1-d4, whose diagonal is numbered last. */
const TRIANGLE = [...BELOW_DIAGONAL.filter((square) => fileOf(square) < 4), 0, 9, 18, 27];
const TRIANGLE_BELOW = 6;

/** Each legal placement of two kings has its number at `64 * first + second`. Those with both on the diagonal are last. */
const KING_PAIRS = new Int16Array(64 * 64);
const kingPairs = TRIANGLE.flatMap((first) => SQUARES.map((second) => [first, second])).filter(
  ([first, second]) =>
    first !== second &&
    !attacksInclude(kingAttacks(first), second) &&
    (aboveDiagonal(first) < 0 || aboveDiagonal(second) <= 0),
);
const isOnDiagonal = (pair: number[]): number => Number(pair.every((square) => aboveDiagonal(square) === 0));
kingPairs
  .sort((a, b) => isOnDiagonal(a) - isOnDiagonal(b))
  .forEach(([first, second], index) => {
    KING_PAIRS[64 * first + second] = index;
  });

// Three different men are numbered in four ranges, by how many of them, in order, stand on the diagonal.
const ONE_ON_DIAGONAL = TRIANGLE_BELOW * 63 * 62;
const TWO_ON_DIAGONAL = ONE_ON_DIAGONAL + 4 * 28 * 62;
const THREE_ON_DIAGONAL = TWO_ON_DIAGONAL + 4 * 7 * 28;
const TRIPLES = THREE_ON_DIAGONAL + 4 * 7 * 6;

const PAWN_SQUARES = 48;

/** The leading pawn is the one of highest rank in this order: nearest the edge, and then furthest back. */
export function pawnRank(square: Square): number {
  const file = fileOf(square);
  return PAWN_SQUARES - 1 - 12 * Math.min(file, 7 - file) - 2 * (rankOf(square) - 1) - (file >> 2);
}

/** Counts the placements of `count` leading pawns whose first stands on this file, behind this rank. */
function pawnPlacementsBefore(count: number, file: number, rank: number): number {
  let placements = 0;
  for (let behind = 1; behind < rank; behind++) placements += CHOOSE[count - 1][pawnRank(makeSquare(file, behind))];
  return placements;
}

/** These facts of a table's material decide its leading group. */
export interface Material {
  hasPawns: boolean;
  /** The other side's pawns are then the second group. */
  bothHavePawns: boolean;
  /** Some man besides the kings is the only one of its kind. */
  hasUniquePiece: boolean;
}

export class Indexing {
  /** The table has this many positions. */
  readonly size: number;
  private readonly groupSizes: number[];
  /** A group's own number is multiplied by this. */
  private readonly factors: number[] = [];

  /**
   * `pieces` lists the men in the table's order. `places` says where the leading group, and the other side's pawns, come
   * among the factors. A table with pawns has one indexing for each `file` of the leading pawn, from a to d.
   */
  constructor(
    private readonly material: Material,
    readonly pieces: readonly Piece[],
    places: readonly number[],
    file: number,
  ) {
    const { hasPawns, bothHavePawns, hasUniquePiece } = material;
    const sizes = [hasPawns ? 1 : hasUniquePiece ? 3 : 2];
    for (let at = sizes[0]; at < pieces.length; at++) {
      if (pieces[at] === pieces[at - 1]) sizes[sizes.length - 1]++;
      else sizes.push(1);
    }
    this.groupSizes = sizes;

    let taken = 0;
    const counts = sizes.map((size, group) => {
      const free = (group === 1 && bothHavePawns ? PAWN_SQUARES : 64) - taken;
      taken += size;
      if (group > 0) return CHOOSE[size][free];
      return hasPawns ? pawnPlacementsBefore(size, file, 7) : hasUniquePiece ? TRIPLES : kingPairs.length;
    });
    let size = 1;
    for (let place = 0, other = bothHavePawns ? 2 : 1; place < sizes.length; place++) {
      const group = places.includes(place) ? places.indexOf(place) : other++;
      this.factors[group] = size;
      size *= counts[group];
    }
    this.size = size;
  }

  /** The squares are those of `pieces`, with the leading pawn first. They are turned and sorted in place. */
  indexOf(squares: Square[]): number {
    const { groupSizes, factors, material } = this;
    if (fileOf(squares[0]) > 3) turn(squares, (square) => square ^ 7);
    let index = factors[0] * (material.hasPawns ? this.indexOfPawns(squares) : this.indexOfPieces(squares));
    for (let group = 1, start = groupSizes[0]; group < groupSizes.length; start += groupSizes[group++]) {
      const end = start + groupSizes[group];
      sortRange(squares, start, end, (square) => square);
      const firstSquare = group === 1 && material.bothHavePawns ? 8 : 0;
      for (let at = start; at < end; at++) {
        let free = squares[at] - firstSquare;
        for (let earlier = 0; earlier < start; earlier++) if (squares[earlier] < squares[at]) free--;
        index += factors[group] * CHOOSE[at - start + 1][free];
      }
    }
    return index;
  }

  private indexOfPawns(squares: Square[]): number {
    const [count] = this.groupSizes;
    sortRange(squares, 1, count, pawnRank);
    let index = pawnPlacementsBefore(count, fileOf(squares[0]), rankOf(squares[0]));
    for (let at = 1; at < count; at++) index += CHOOSE[at][pawnRank(squares[at])];
    return index;
  }

  private indexOfPieces(squares: Square[]): number {
    if (rankOf(squares[0]) > 3) turn(squares, (square) => square ^ 56);
    const firstOff = squares.find((square, at) => at < this.groupSizes[0] && aboveDiagonal(square) !== 0);
    if (firstOff !== undefined && aboveDiagonal(firstOff) > 0) {
      turn(squares, (square) => makeSquare(rankOf(square), fileOf(square)));
    }
    const [a, b, c] = squares;
    if (!this.material.hasUniquePiece) return KING_PAIRS[64 * a + b];
    const beforeB = Number(a < b);
    const beforeC = Number(a < c) + Number(b < c);
    if (aboveDiagonal(a) !== 0) return (TRIANGLE.indexOf(a) * 63 + b - beforeB) * 62 + c - beforeC;
    if (aboveDiagonal(b) !== 0)
      return ONE_ON_DIAGONAL + (rankOf(a) * 28 + BELOW_DIAGONAL.indexOf(b)) * 62 + c - beforeC;
    const pair = rankOf(a) * 7 + rankOf(b) - beforeB;
    if (aboveDiagonal(c) !== 0) return TWO_ON_DIAGONAL + pair * 28 + BELOW_DIAGONAL.indexOf(c);
    return THREE_ON_DIAGONAL + pair * 6 + rankOf(c) - beforeC;
  }
}

function turn(squares: Square[], change: (square: Square) => Square): void {
  for (let at = 0; at < squares.length; at++) squares[at] = change(squares[at]);
}

function sortRange(squares: Square[], start: number, end: number, keyOf: (square: Square) => number): void {
  if (end - start > 1)
    squares.splice(start, end - start, ...squares.slice(start, end).sort((a, b) => keyOf(a) - keyOf(b)));
}
