/** The input and the policy of Lc0's networks. Both see the board from the mover's side: for Black the ranks are reversed. */
import { makeFen, START_FEN } from '../chess/fen.ts';
import { historyKey, lookBack } from '../chess/history.ts';
import { isPromotion, moveFrom, moveTo, promotionType } from '../chess/move.ts';
import { isRepetition } from '../chess/outcome.ts';
import { BLACK, type Color, colorOf, KNIGHT, NO_PIECE, PAWN, QUEEN, typeOf } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { fileOf, isOnBoard, makeSquare, NO_SQUARE, pawnStep, rankOf, relativeSquare } from '../chess/squares.ts';
import type { InputEncoding } from './inputs.ts';
import type { MoveEncoding } from './move-index.ts';

const STEPS = 8;
/** A step of the history has six planes for the mover's men, six for the opponent's, and one for a repetition. */
const STEP_SIZE = 13 * 64;
const START_PLACEMENT = START_FEN.split(' ', 3).join(' ');

function markStep({ board }: Position, mover: Color, into: Float32Array, at: number): void {
  for (let square = 0; square < 64; square++) {
    const piece = board[square];
    if (piece === NO_PIECE) continue;
    into[at + 64 * (6 * (colorOf(piece) ^ mover) + typeOf(piece) - PAWN) + relativeSquare(mover, square)] = 1;
  }
}

/**
 * Fills the steps before a game's first position as Lc0 does. They stay empty before the usual start. Any other position
 * is repeated, with the double push that allows en passant taken back, since no plane but the history shows that right.
 */
function markStepsBefore(first: Position, mover: Color, into: Float32Array, at: number, end: number): void {
  if (at === end || makeFen(first).startsWith(`${START_PLACEMENT} `)) return;
  markStep(first, mover, into, at);
  if (first.enPassant !== NO_SQUARE) {
    const pawns = at + 64 * 6 * (first.side ^ 1 ^ mover);
    into[pawns + relativeSquare(mover, first.enPassant - pawnStep(first.side))] = 0;
    into[pawns + relativeSquare(mover, first.enPassant + pawnStep(first.side))] = 1;
  }
  for (let next = at + STEP_SIZE; next < end; next += STEP_SIZE) into.copyWithin(next, at, at + STEP_SIZE);
}

/** This is Lc0's classical input: the last eight positions, and then eight planes that each hold one number. */
export const PLANES_112: InputEncoding = {
  name: 'planes-112',
  shape: [112, 8, 8],
  size: 112 * 64,
  counter: historyKey,
  encode(position, into, at) {
    const { side, castling, halfmoveClock } = position;
    const end = at + STEPS * STEP_SIZE;
    into.fill(0, at, end);
    for (let step = 0; step < STEPS && step <= position.ply; step++) {
      lookBack(position, step, () => {
        const start = at + step * STEP_SIZE;
        markStep(position, side, into, start);
        if (isRepetition(position, Infinity)) into.fill(1, start + STEP_SIZE - 64, start + STEP_SIZE);
        if (position.ply === 0) markStepsBefore(position, side, into, start + STEP_SIZE, end);
      });
    }
    // The rights are the mover's and then the opponent's, each with the queenside first.
    const rights = [1, 0, 3, 2].map((right) => (castling >> (right ^ (2 * side))) & 1);
    for (const [plane, value] of [...rights, Number(side === BLACK), halfmoveClock, 0, 1].entries()) {
      into.fill(value, end + 64 * plane, end + 64 * (plane + 1));
    }
  },
};

/** The convolutional policy has a plane for each of these steps, given as files and ranks, and a cell for each origin. */
// biome-ignore format: one compass a line
const PLANE_STEPS = [
  ...[[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]].flatMap(([files, ranks]) =>
    [1, 2, 3, 4, 5, 6, 7].map((distance) => [distance * files, distance * ranks]),
  ),
  [1, 2], [2, 1], [2, -1], [1, -2], [-1, -2], [-2, -1], [-2, 1], [-1, 2],
];

/** The moves are listed by origin and then by target, and the promotions to a queen, rook and bishop come last. */
function listMoves(): { from: number; to: number; promotion: number; plane: number }[] {
  const plain = Array.from({ length: 64 }, (_, from) =>
    PLANE_STEPS.flatMap(([files, ranks], plane) => {
      const [file, rank] = [fileOf(from) + files, rankOf(from) + ranks];
      return isOnBoard(file, rank) ? [{ from, to: makeSquare(file, rank), promotion: 0, plane }] : [];
    }).sort((a, b) => a.to - b.to),
  ).flat();
  const promotions = plain
    .filter(({ from, to }) => rankOf(from) === 6 && rankOf(to) === 7 && Math.abs(fileOf(to) - fileOf(from)) <= 1)
    // The planes of a promotion's step are in the order rook, bishop, queen.
    .flatMap(({ from, to }) =>
      [2, 0, 1].map((piece, at) => {
        return { from, to, promotion: QUEEN - at, plane: PLANE_STEPS.length + 3 * (to - from - 7) + piece };
      }),
    );
  return [...plain, ...promotions];
}

let indices: Uint16Array | undefined;

function slotOf(from: number, to: number, promotion: number): number {
  return (promotion << 12) | (to << 6) | from;
}

/** A promotion to a knight has the index of the plain move, and castling is the king taking its rook. */
export const MOVES_1858: MoveEncoding = {
  name: 'moves-1858',
  size: 1858,
  indexOf({ side }, move) {
    if (!indices) {
      indices = new Uint16Array((QUEEN + 1) << 12);
      for (const [index, { from, to, promotion }] of listMoves().entries())
        indices[slotOf(from, to, promotion)] = index;
    }
    const promotion = isPromotion(move) && promotionType(move) !== KNIGHT ? promotionType(move) : 0;
    return indices[slotOf(relativeSquare(side, moveFrom(move)), relativeSquare(side, moveTo(move)), promotion)];
  },
};

/** Gives, for each index of `MOVES_1858`, its cell among the convolutional head's 80 planes. */
export function convolutionalPolicyCells(): number[] {
  return listMoves().map(({ from, plane }) => 64 * plane + from);
}
