import { Chess } from 'chess.js';
import { canStillMate, isDeadPosition } from '../../core/chess/dead-position.ts';
import { parseFen } from '../../core/chess/fen.ts';
import { BLACK, type Color, colorName, WHITE } from '../../core/chess/pieces.ts';
import type { Ending, Forfeit, GameResult } from './game.ts';

function lossFor(color: Color): GameResult {
  return color === WHITE ? '0-1' : '1-0';
}

/**
 * The referee checks moves and results with chess.js, so that a fault in our own board cannot favour our own engines.
 * Our board decides only the dead positions that chess.js does not detect.
 */
export class Referee {
  private readonly board: Chess;

  constructor(fen: string) {
    this.board = new Chess(fen);
  }

  get side(): Color {
    return this.board.turn() === 'w' ? WHITE : BLACK;
  }

  get fen(): string {
    return this.board.fen();
  }

  get moveNumber(): number {
    return this.board.moveNumber();
  }

  /** Plays a move given in UCI notation and returns its SAN, or returns `undefined` if the move is illegal. */
  play(text: string): string | undefined {
    try {
      const move = this.board.move({ from: text.slice(0, 2), to: text.slice(2, 4), promotion: text.slice(4) });
      // chess.js overlooks a promotion piece on a move that is no promotion.
      if (move.lan === text) return move.san;
      this.board.undo();
    } catch {
      // chess.js throws on an illegal move.
    }
    return undefined;
  }

  /** Returns `undefined` while the game goes on. Draws are claimed as soon as the rules allow. */
  ending(): Ending | undefined {
    if (this.board.isCheckmate()) {
      return { result: lossFor(this.side), termination: 'normal', reason: `${colorName(this.side ^ 1)} mates` };
    }
    const rule = this.drawingRule();
    return rule ? { result: '1/2-1/2', termination: 'normal', reason: `Draw by ${rule}` } : undefined;
  }

  /** The side at fault loses, but running out of time against a side that cannot mate is a draw (FIDE 6.9). */
  forfeit(offender: Color, termination: Forfeit, what: string): Ending {
    const ending = { termination, offender, reason: `${colorName(offender)} ${what}` };
    const opponent = offender ^ 1;
    if (termination !== 'time forfeit' || canStillMate(parseFen(this.board.fen()), opponent)) {
      return { ...ending, result: lossFor(offender) };
    }
    return { ...ending, result: '1/2-1/2', reason: `Draw by timeout, since ${colorName(opponent)} cannot mate` };
  }

  private drawingRule(): string | undefined {
    if (this.board.isStalemate()) return 'stalemate';
    if (this.board.isInsufficientMaterial()) return 'insufficient material';
    if (isDeadPosition(parseFen(this.board.fen()))) return 'dead position';
    if (this.board.isThreefoldRepetition()) return 'threefold repetition';
    return this.board.isDrawByFiftyMoves() ? 'the fifty-move rule' : undefined;
  }
}
