import { makeFen } from '../chess/fen.ts';
import { type Game, replay } from '../chess/game.ts';
import { historyOf, lookBack } from '../chess/history.ts';
import { NO_MOVE } from '../chess/move.ts';
import { legalMoves } from '../chess/movegen.ts';
import { type Outcome, outcomeOf } from '../chess/outcome.ts';
import { colorOf, NO_PIECE, pieceLetter, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { fileOf, NO_SQUARE, parseSquare, rankOf, squareName } from '../chess/squares.ts';
import { makeUci, parseUci } from '../chess/uci-move.ts';
import { quote } from '../errors.ts';
import { materialBalance } from '../evaluation/material.ts';

/** As in a FEN, White's letters are upper case. */
export type PieceLetter = 'P' | 'N' | 'B' | 'R' | 'Q' | 'K' | 'p' | 'n' | 'b' | 'r' | 'q' | 'k';

export interface PlacedPiece {
  piece: PieceLetter;
  color: 'w' | 'b';
  /** The square is a name such as `e4`. */
  square: string;
  /** Files run from 0 for the a-file to 7. */
  file: number;
  /** Ranks run from 0 for White's first rank to 7. */
  rank: number;
}

/** Gives a plugin read-only access to a position. Moves are in UCI notation, such as `e2e4` and `e7e8q`. */
export interface PositionView {
  readonly turn: 'w' | 'b';
  readonly inCheck: boolean;
  fen(): string;
  /** Returns the moves that led here, as plain data that `positionOf` takes. */
  game(): Game;
  /** Takes a square such as `e4`. */
  pieceAt(square: string): PieceLetter | undefined;
  pieces(): PlacedPiece[];
  /** Returns the centipawns by which the side to move is ahead, with pieces valued at 100, 320, 330, 500 and 900. */
  material(): number;
  legalMoves(): string[];
  /** Returns why the game is over, or `undefined` while the game goes on. */
  outcome(): Outcome | undefined;
  /** Returns the position after a legal move. */
  after(move: string): PositionView;
  /** Returns the position before the last move, or `undefined` at the start of the game. */
  before(): PositionView | undefined;
}

const SQUARE_NAMES = Array.from({ length: 64 }, (_, square) => squareName(square));

/** The view is valid only while the position stays unchanged. */
export function viewOf(position: Position): PositionView {
  return new View(position, 0, []);
}

/** Returns the position that a game has reached. The position knows the game's moves, and so detects repetitions. */
export function positionOf(game: Game | string): PositionView {
  return viewOf(replay(typeof game === 'string' ? { fen: game, moves: [], chess960: false } : game));
}

/**
 * A view from `after` shares the root position. For each query, it plays its moves on the root and then takes them
 * back.
 */
class View implements PositionView {
  // These fields are private at run time too, so that a plugin cannot disturb the search by accident.
  readonly #root: Position;
  /** The line starts this many plies before the root. */
  readonly #back: number;
  readonly #line: readonly number[];
  /** The saved key shows whether the root position has changed since the view was made. */
  readonly #rootKey: number;

  constructor(root: Position, back: number, line: readonly number[]) {
    this.#root = root;
    this.#back = back;
    this.#line = line;
    this.#rootKey = root.keyLo;
  }

  get turn(): 'w' | 'b' {
    return this.#query(({ side }) => (side === WHITE ? 'w' : 'b'));
  }

  get inCheck(): boolean {
    return this.#query(({ inCheck }) => inCheck);
  }

  fen(): string {
    return this.#query(makeFen);
  }

  game(): Game {
    return this.#query(historyOf);
  }

  pieceAt(name: string): PieceLetter | undefined {
    const square = typeof name === 'string' && name.length === 2 ? parseSquare(name) : NO_SQUARE;
    if (square === NO_SQUARE) return undefined;
    const piece = this.#query(({ board }) => board[square]);
    return piece === NO_PIECE ? undefined : (pieceLetter(piece) as PieceLetter);
  }

  pieces(): PlacedPiece[] {
    return this.#query(({ board }) => {
      const pieces: PlacedPiece[] = [];
      for (let at = 0; at < 64; at++) {
        if (board[at] === NO_PIECE) continue;
        const piece = pieceLetter(board[at]) as PieceLetter;
        const color = colorOf(board[at]) === WHITE ? 'w' : 'b';
        pieces.push({ piece, color, square: SQUARE_NAMES[at], file: fileOf(at), rank: rankOf(at) });
      }
      return pieces;
    });
  }

  material(): number {
    return this.#query(({ board, side }) => materialBalance(board, side));
  }

  legalMoves(): string[] {
    return this.#query((position) => legalMoves(position).map((move) => makeUci(move, position.chess960)));
  }

  outcome(): Outcome | undefined {
    return this.#query(outcomeOf);
  }

  after(text: string): PositionView {
    const move = this.#query((position) => parseUci(position, String(text)));
    if (move === NO_MOVE) throw new Error(`${quote(String(text), 20)} is no legal move in ${this.fen()}`);
    return new View(this.#root, this.#back, [...this.#line, move]);
  }

  before(): PositionView | undefined {
    if (this.#line.length > 0) return new View(this.#root, this.#back, this.#line.slice(0, -1));
    return this.#query(({ ply }) => ply) > 0 ? new View(this.#root, this.#back + 1, []) : undefined;
  }

  #query<Result>(read: (position: Position) => Result): Result {
    if (this.#root.keyLo !== this.#rootKey)
      throw new Error('a position cannot be kept after evaluate returns: keep its fen()');
    if (this.#back === 0) return this.#readAfterLine(read);
    return lookBack(this.#root, this.#back, () => this.#readAfterLine(read));
  }

  #readAfterLine<Result>(read: (position: Position) => Result): Result {
    for (const move of this.#line) this.#root.play(move);
    const result = read(this.#root);
    for (let left = this.#line.length; left > 0; left--) this.#root.undo();
    return result;
  }
}
