import {
  beside,
  between,
  bishopAttacks,
  diagonalsFrom,
  forward,
  has,
  kingAttacks,
  knightAttacks,
  lowest,
  pawnAttacks,
  rookAttacks,
  straightsFrom,
} from './attacks';
import { Board } from './board';
import { BISHOP, KING, KNIGHT, moveFrom, moveTo, PAWN, ROOK, typeOf } from './codes';

/** Holds the squares that the opponent of the side to move attacks, and those from which a move checks. Pins are ignored. */
@unmanaged
export class Threats {
  /** The opponent attacks these squares. Its sliders see through the mover's king, which cannot flee along their line. */
  all: u64;
  // Each piece type has the squares that a cheaper piece attacks, where a knight and a bishop count as equal. The king's
  // are none, since its legal moves avoid all attacks.
  toPawns: u64;
  toKnights: u64;
  toBishops: u64;
  toRooks: u64;
  toQueens: u64;
  toKing: u64;
  // Each piece type has the squares from which it would attack the opponent's king.
  pawnChecks: u64;
  knightChecks: u64;
  bishopChecks: u64;
  rookChecks: u64;
  queenChecks: u64;
  kingChecks: u64;

  find(board: Board): void {
    const them = board.side ^ 1;
    const theirs = board.ofColor(them);
    const occupied = board.occupied ^ (board.kings & ~theirs);
    let attacked = beside(forward(them, board.pawns & theirs));
    this.toKnights = attacked;
    this.toBishops = attacked;
    for (let left = board.knights & theirs; left; left &= left - 1) attacked |= knightAttacks(lowest(left));
    for (let left = board.bishops & theirs; left; left &= left - 1) attacked |= bishopAttacks(lowest(left), occupied);
    this.toRooks = attacked;
    for (let left = board.rooks & theirs; left; left &= left - 1) attacked |= rookAttacks(lowest(left), occupied);
    this.toQueens = attacked;
    for (let left = board.queens & theirs; left; left &= left - 1) {
      attacked |= bishopAttacks(lowest(left), occupied) | rookAttacks(lowest(left), occupied);
    }
    const king = board.kingSquare(them);
    this.all = attacked | kingAttacks(king);

    this.pawnChecks = pawnAttacks(them, king);
    this.knightChecks = knightAttacks(king);
    this.bishopChecks = bishopAttacks(king, board.occupied);
    this.rookChecks = rookAttacks(king, board.occupied);
    this.queenChecks = this.bishopChecks | this.rookChecks;
  }

  /** Gives the squares that a piece cheaper than `type` attacks. */
  @inline against(type: i32): u64 {
    return load<u64>(changetype<usize>(this) + (type << 3), offsetof<Threats>('toPawns') - 8);
  }

  @inline checkSquares(type: i32): u64 {
    return load<u64>(changetype<usize>(this) + (type << 3), offsetof<Threats>('pawnChecks') - 8);
  }
}

/**
 * Tells whether the moving piece would give check. Discovered checks, and checks by castling or promotion, are missed.
 * For a single move this is faster than finding the check squares.
 */
export function givesDirectCheck(board: Board, move: i32): bool {
  const type = typeOf(board.pieceOn(moveFrom(move)));
  const to = moveTo(move);
  const king = board.kingSquare(board.side ^ 1);
  if (type === PAWN) return has(pawnAttacks(board.side, to), king) !== 0;
  if (type === KNIGHT) return has(knightAttacks(to), king) !== 0;
  const lines = select<u64>(0, diagonalsFrom(to), type === ROOK) | select<u64>(0, straightsFrom(to), type === BISHOP);
  return has(lines, king) !== 0 && type !== KING && (between(to, king) & board.occupied) === 0;
}
