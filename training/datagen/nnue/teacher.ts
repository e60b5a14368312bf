import { type Move, NO_MOVE } from '../../../core/chess/move.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { BLACK, WHITE } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { seeGe } from '../../../core/chess/see.ts';
import { nonPawnMaterial } from '../../../core/evaluation/material.ts';
import { pendingCapture } from '../generate/quiet.ts';
import type { Answer, Line, Question, Teacher } from '../generate/teacher.ts';
import type { NnueNetwork } from './network.ts';

// Stockfish scales its network's output up with the material on the board, and then down to centipawns. These are the
// resulting factors in version 15.1 without pieces and with all of them. Later versions are within a few percent.
const BARE_SCALE = 0.266;
const FULL_SCALE = 0.352;
const FULL_MATERIAL = 6400;

/** A line is given up if it is not quiet after this many plies, since checks could go on for ever. */
const MAX_LINE_PLIES = 10;

/**
 * Scores a move by playing out the captures and checks that follow it, and evaluating the position at the end. A label
 * is exact however well that line was played, so no search is needed.
 */
export class NnueTeacher implements Teacher {
  /** The network is fastest on one game at a time, whose positions resemble each other. */
  readonly batchSize = 1;

  constructor(private readonly network: NnueNetwork) {}

  answer(questions: readonly Question[]): Answer[] {
    return questions.map(({ root, moves = legalMoves(root) }) => {
      const lines = moves.flatMap((move) => this.lineOf(root, move) ?? []).sort((a, b) => b.centipawns - a.centipawns);
      return { lines, best: lines[0]?.pv[0] ?? NO_MOVE };
    });
  }

  private lineOf(position: Position, first: Move): Line | undefined {
    const pv: Move[] = [];
    let move = first;
    for (; move !== NO_MOVE && pv.length < MAX_LINE_PLIES; move = forcedMove(position)) {
      position.play(move);
      pv.push(move);
    }
    const score = move === NO_MOVE && !position.inCheck ? centipawnsOf(this.network, position) : undefined;
    for (const _ of pv) position.undo();
    if (score === undefined) return undefined;
    return { pv, centipawns: pv.length % 2 === 0 ? score : -score, scoresItsEnd: true };
  }
}

/** Gives the score for the side to move. */
function centipawnsOf(network: NnueNetwork, position: Position): number {
  const material = nonPawnMaterial(position, WHITE) + nonPawnMaterial(position, BLACK);
  return network.evaluate(position) * (BARE_SCALE + ((FULL_SCALE - BARE_SCALE) * material) / FULL_MATERIAL);
}

/** Gives a winning capture or a way out of check, and `NO_MOVE` in a quiet position or a mate. */
function forcedMove(position: Position): Move {
  const capture = pendingCapture(position);
  if (capture !== NO_MOVE || !position.inCheck) return capture;
  const evasions = legalMoves(position);
  return evasions.find((move) => seeGe(position, move, 0)) ?? evasions[0] ?? NO_MOVE;
}
