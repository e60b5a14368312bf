/**
 * The referee checks standard chess with chess.js, so that a fault in our own board cannot favour our own engines.
 * chess.js has no Chess960, so that variant is left to our board.
 */
import { Chess } from 'chess.js';
import { parseFen } from '../../core/chess/fen.ts';
import { NO_MOVE } from '../../core/chess/move.ts';
import { countLegalMoves } from '../../core/chess/movegen.ts';
import { type Outcome, outcomeOf } from '../../core/chess/outcome.ts';
import type { Position } from '../../core/chess/position.ts';
import { makeSan } from '../../core/chess/san.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';

export interface RuleBook {
  /** The caller must not change the position. */
  readonly position: Position;
  /** Plays a move given in exact UCI notation and returns its SAN, or returns `undefined` if the move is illegal. */
  play(text: string): string | undefined;
  outcome(): Outcome | undefined;
}

export function standardRules(fen: string): RuleBook {
  const board = new Chess(fen);
  const position = parseFen(fen);
  return {
    position,
    play(text) {
      try {
        const { lan, san } = board.move({ from: text.slice(0, 2), to: text.slice(2, 4), promotion: text.slice(4) });
        // chess.js overlooks a promotion piece on a move that is no promotion.
        if (lan !== text) return void board.undo();
        position.play(parseUci(position, text));
        return san;
      } catch {
        // chess.js throws on an illegal move.
        return undefined;
      }
    },
    outcome() {
      if (board.isCheckmate()) return 'checkmate';
      // chess.js is slow to list moves, so it only confirms a stalemate.
      if (countLegalMoves(position) === 0 && board.isStalemate()) return 'stalemate';
      if (board.isInsufficientMaterial()) return 'insufficient material';
      if (board.isThreefoldRepetition()) return 'repetition';
      return board.isDrawByFiftyMoves() ? 'fifty moves' : undefined;
    },
  };
}

export function chess960Rules(fen: string): RuleBook {
  const position = parseFen(fen, { chess960: true });
  return {
    position,
    play(text) {
      const move = parseUci(position, text);
      if (move === NO_MOVE || makeUci(move, true) !== text) return undefined;
      const san = makeSan(position, move);
      position.play(move);
      return san;
    },
    outcome: () => outcomeOf(position),
  };
}
