import { makeCoordinates, parseCoordinates } from '../chess/coordinates.ts';
import { makeFen } from '../chess/fen.ts';
import { type Game, replay } from '../chess/game.ts';
import { NO_MOVE } from '../chess/move.ts';
import { legalMoves } from '../chess/movegen.ts';
import { type Outcome, outcomeOf } from '../chess/outcome.ts';
import { colorOf, NO_PIECE, pieceLetter, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { fileOf, NO_SQUARE, parseSquare, rankOf, squareName } from '../chess/squares.ts';
import { quote } from '../errors.ts';
import { materialBalance } from '../evaluation/material.ts';

/** As in a FEN: upper case for White. */
export type PieceLetter = 'P' | 'N' | 'B' | 'R' | 'Q' | 'K' | 'p' | 'n' | 'b' | 'r' | 'q' | 'k';

export interface PlacedPiece {
  piece: PieceLetter;
  color: 'w' | 'b';
  /** Such as `e4`. */
  square: string;
  /** From 0 for the a-file to 7. */
  file: number;
  /** From 0 for White's first rank to 7. */
  rank: number;
}

/** A position as a plugin sees it. Nothing here changes it. Moves are in coordinates, such as `e2e4` and `e7e8q`. */
export interface PositionView {
  readonly turn: 'w' | 'b';
  readonly inCheck: boolean;
  fen(): string;
  /** Takes a square such as `e4`. */
  pieceAt(square: string): PieceLetter | undefined;
  pieces(): PlacedPiece[];
  /** Centipawns that the side to move is ahead, at 100, 320, 330, 500 and 900. */
  material(): number;
  legalMoves(): string[];
  /** Why the game is over, if it is. */
  outcome(): Outcome | undefined;
  /** The position after a legal move. */
  after(move: string): PositionView;
}

const SQUARE_NAMES = Array.from({ length: 64 }, (_, square) => squareName(square));

/** Good for as long as the position stays as it is. */
export function viewOf(position: Position): PositionView {
  return new View(position, []);
}

/** The position that a game has reached. It knows the game's moves, and so sees repetitions. */
export function positionOf(game: Game | string): PositionView {
  return viewOf(replay(typeof game === 'string' ? { fen: game, moves: [], chess960: false } : game));
}

/** Views that `after` gives share their root's position, and play their line on it for as long as one question takes. */
class View implements PositionView {
  // Truly private, so that a plugin cannot disturb the search by accident.
  readonly #root: Position;
  readonly #line: readonly number[];
  /** Tells whether the root is still the position that it was. */
  readonly #rootKey: number;

  constructor(root: Position, line: readonly number[]) {
    this.#root = root;
    this.#line = line;
    this.#rootKey = root.keyLo;
  }

  get turn(): 'w' | 'b' {
    return this.#ask(({ side }) => (side === WHITE ? 'w' : 'b'));
  }

  get inCheck(): boolean {
    return this.#ask(({ inCheck }) => inCheck);
  }

  fen(): string {
    return this.#ask(makeFen);
  }

  pieceAt(name: string): PieceLetter | undefined {
    const square = typeof name === 'string' && name.length === 2 ? parseSquare(name) : NO_SQUARE;
    if (square === NO_SQUARE) return undefined;
    const piece = this.#ask(({ board }) => board[square]);
    return piece === NO_PIECE ? undefined : (pieceLetter(piece) as PieceLetter);
  }

  pieces(): PlacedPiece[] {
    return this.#ask(({ board }) => {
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
    return this.#ask(({ board, side }) => materialBalance(board, side));
  }

  legalMoves(): string[] {
    return this.#ask((position) => legalMoves(position).map((move) => makeCoordinates(move, position.chess960)));
  }

  outcome(): Outcome | undefined {
    return this.#ask(outcomeOf);
  }

  after(text: string): PositionView {
    const move = this.#ask((position) => parseCoordinates(position, String(text)));
    if (move === NO_MOVE) throw new Error(`${quote(String(text), 20)} is no legal move in ${this.fen()}`);
    return new View(this.#root, [...this.#line, move]);
  }

  #ask<Answer>(question: (position: Position) => Answer): Answer {
    if (this.#root.keyLo !== this.#rootKey)
      throw new Error('a position cannot be kept after evaluate returns: keep its fen()');
    for (const move of this.#line) this.#root.play(move);
    const answer = question(this.#root);
    for (let left = this.#line.length; left > 0; left--) this.#root.undo();
    return answer;
  }
}
