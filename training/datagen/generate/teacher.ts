/** A teacher scores moves. It is a UCI engine, or one of Stockfish's networks that we run ourselves. */
import type { Move } from '../../../core/chess/move.ts';
import type { Position } from '../../../core/chess/position.ts';

export interface Question {
  /** A teacher must leave the position as it was. */
  root: Position;
  /** Only these moves are to be scored. */
  moves?: readonly Move[];
}

export interface Line {
  /** The moves are legal, and there is at least one. */
  pv: Move[];
  /** The score is for the side to move at the root. */
  centipawns: number;
  /** If this is set, the score is the evaluation of the position at the line's end, and not a bound or a draw by rule. */
  scoresItsEnd: boolean;
}

export interface Answer {
  /** The best line comes first. Lines that mate are left out, since they say nothing of the evaluation. */
  lines: Line[];
  /** This is `NO_MOVE` if the teacher names no legal move. */
  best: Move;
}

export interface Teacher {
  /** The teacher works fastest on this many questions at once. */
  readonly batchSize: number;
  answer(questions: readonly Question[]): Answer[] | Promise<Answer[]>;
}
