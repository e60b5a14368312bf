import { makeFen } from '../../../core/chess/fen.ts';
import type { Game } from '../../../core/chess/game.ts';
import { type Move, NO_MOVE } from '../../../core/chess/move.ts';
import type { Position } from '../../../core/chess/position.ts';
import { makeUci, parseUci } from '../../../core/chess/uci-move.ts';
import type { FixedLimits } from '../../../core/limits.ts';
import type { UciClient } from '../../../protocol/client/client.ts';
import type { SearchResult } from '../../../protocol/client/search-reader.ts';
import type { Answer, Line, Question, Teacher } from './teacher.ts';

export interface UciSearch {
  limits: FixedLimits;
  /** The engine favours the side to move at the root by this many centipawns. */
  contempt: number;
}

export class UciTeacher implements Teacher {
  /** The replies to more searches would outlive the garbage collector's young generation, and cost more than they save. */
  readonly batchSize = 100;

  constructor(
    private readonly engine: UciClient,
    private readonly search: UciSearch,
  ) {}

  async answer(questions: readonly Question[]): Promise<Answer[]> {
    const { depth, nodes } = this.search.limits;
    const results = await this.engine.searchAll(
      questions.map(({ root, moves }) => ({
        // A deep search needs the history to avoid repetitions. A shallow one would spend most of its time reading it.
        game: depth === 1 ? withoutHistory(root) : withHistory(root),
        limits: { depth, nodes, searchMoves: moves?.map((move) => makeUci(move, root.chess960)) },
      })),
    );
    return results.map((result, at) => this.answerFrom(result, questions[at].root));
  }

  private answerFrom(result: SearchResult, root: Position): Answer {
    const lines: Line[] = [];
    for (const { score, bound, pv: text = [] } of result.lines) {
      const pv = legalStartOf(text, root);
      if (pv.length === 0 || !score || !('cp' in score)) continue;
      // An exact zero is nearly always a draw by rule.
      const scoresItsEnd = !bound && score.cp !== 0 && pv.length === text.length;
      lines.push({ pv, centipawns: score.cp - this.search.contempt, scoresItsEnd });
    }
    return { lines, best: parseUci(root, result.move ?? '') };
  }
}

/** Engines shrink their scores as the fifty-move count grows, which a network that sees only the board cannot learn. */
function withoutHistory(position: Position): Game {
  return { fen: makeFen(position).replace(/\d+ (\d+)$/, '0 $1'), moves: [], chess960: position.chess960 };
}

function withHistory(position: Position): Game {
  const { chess960, ply } = position;
  const moves = Array.from({ length: ply }, (_, at) => position.pastMove(ply - at));
  for (const _ of moves) position.undo();
  const { fen } = withoutHistory(position);
  for (const move of moves) position.play(move);
  return { fen, moves: moves.map((move) => makeUci(move, chess960)), chess960 };
}

/** Reads a line up to its first illegal move. */
function legalStartOf(line: readonly string[], position: Position): Move[] {
  const moves: Move[] = [];
  for (const text of line) {
    const move = parseUci(position, text);
    if (move === NO_MOVE) break;
    position.play(move);
    moves.push(move);
  }
  for (const _ of moves) position.undo();
  return moves;
}
