import { lookBack } from '../../chess/history.ts';
import { type Move, NO_MOVE } from '../../chess/move.ts';
import { FIFTY_MOVES_IN_PLIES } from '../../chess/outcome.ts';
import { NO_PIECE } from '../../chess/pieces.ts';
import { Position } from '../../chess/position.ts';
import { MAX_PLY } from '../score.ts';
import { type Board, unmarked } from './board.ts';

/** Plays the search's current line on its board. A `Position` is much slower, so it follows only when it is asked for. */
export class Line {
  private follower = new Position();
  private readonly moves = new Int32Array(MAX_PLY + 1);
  private length = 0;
  /** This many of the line's moves have been played on the follower. */
  private followed = 0;

  constructor(private readonly board: Board) {}

  /** The root becomes the follower, and is itself again once the whole line is undone. */
  start(root: Position): void {
    // The board needs the moves since the last capture or pawn move, to see repetitions.
    const pastPlies = Math.min(root.ply, root.halfmoveClock, FIFTY_MOVES_IN_PLIES);
    lookBack(root, pastPlies, () => this.setUp(root));
    for (let ago = pastPlies; ago > 0; ago--) this.board.play(root.pastMove(ago));
    root.reserve(MAX_PLY + 2);
    this.follower = root;
    this.length = this.followed = 0;
  }

  /** `NO_MOVE` is the null move. Returns the low half of the new key. */
  play(move: Move): number {
    this.moves[this.length++] = move;
    return this.board.play(move);
  }

  undo(): void {
    this.board.undo();
    if (--this.length >= this.followed) return;
    this.follower.undo();
    this.followed--;
  }

  position(): Position {
    for (; this.followed < this.length; this.followed++) {
      const move = this.moves[this.followed];
      if (move === NO_MOVE) this.follower.makeNullMove();
      else this.follower.play(unmarked(move));
    }
    return this.follower;
  }

  private setUp({ board: pieces, castling, castlingRooks, side, enPassant, halfmoveClock }: Position): void {
    const { board } = this;
    board.clearBoard();
    for (const [square, piece] of pieces.entries()) if (piece !== NO_PIECE) board.putPiece(piece, square);
    for (const [right, rook] of castlingRooks.entries()) if (castling & (1 << right)) board.grantCastling(right, rook);
    board.setTurn(side, enPassant, Math.min(halfmoveClock, FIFTY_MOVES_IN_PLIES));
  }
}
