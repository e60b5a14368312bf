/**
 * This module puts scores on the scale of other engines. The network predicts results between two people, which stay
 * far from certain even a queen ahead, so its value is combined with the material that a move leaves on the board.
 */

import { afterMove } from '../../core/chess/after-move.ts';
import type { Move } from '../../core/chess/move.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { type Outcome, outcomeOf } from '../../core/chess/outcome.ts';
import { type Color, WHITE } from '../../core/chess/pieces.ts';
import type { Position } from '../../core/chess/position.ts';
import { withKnownEndings } from '../../core/evaluation/endgame.ts';
import { materialBalance } from '../../core/evaluation/material.ts';
import { AlphaBeta } from '../../core/search/alpha-beta/search.ts';
import { TranspositionTable } from '../../core/search/alpha-beta/transposition-table.ts';
import { DRAW, INFINITE, MATE } from '../../core/search/score.ts';

/** Material plus this multiple of the network's centipawns best fits Lichess's evaluations, at every level. */
const NETWORK_WEIGHT = 1.5;
const QUIESCENCE_DEPTH = 8;
const TABLE_BYTES = 1024;

/** Scores the moves of one root position at a time. Move scores are for the root's side to move. */
export class MoveScorer {
  private position!: Position;
  private rootSide: Color = WHITE;
  private networkLead = 0;
  private readonly qsearch: AlphaBeta;

  constructor(boardCode: Uint8Array) {
    const table = new TranspositionTable(new ArrayBuffer(TABLE_BYTES));
    this.qsearch = new AlphaBeta(boardCode, { evaluate: (position) => this.evaluate(position) }, table);
  }

  setPosition(position: Position, networkCentipawns: number): void {
    this.position = position;
    this.rootSide = position.side;
    this.networkLead = Math.round(NETWORK_WEIGHT * networkCentipawns);
    this.qsearch.table.clear();
    this.qsearch.start(position, { quiescenceDepth: QUIESCENCE_DEPTH, shouldStop: () => false });
  }

  /** Returns centipawns for the side to move in the given position, which is the root or follows from it. */
  evaluate(position: Position): number {
    const networkLead = position.side === this.rootSide ? this.networkLead : -this.networkLead;
    return withKnownEndings(position, materialBalance(position.board, position.side) + networkLead);
  }

  /**
   * Returns a mate or draw score if the move ends the game or allows a mate in one, and otherwise the quiescence score.
   */
  score(move: Move): number {
    const { position } = this;
    const outcome = afterMove(position, move, outcomeOf);
    if (outcome) return outcome === 'checkmate' ? MATE - 1 : DRAW;
    if (outcomesOfReplies(position, move).includes('checkmate')) return 2 - MATE;
    return this.qsearch.searchRootMove(move, 0, 1, -INFINITE, INFINITE);
  }
}

/** Lists the outcome, if any, after each of the opponent's replies to a move. */
export function outcomesOfReplies(position: Position, move: Move): (Outcome | undefined)[] {
  return afterMove(position, move, () => legalMoves(position).map((reply) => afterMove(position, reply, outcomeOf)));
}
