/** Whoever scores the proposals. */
import type { Game } from '../../core/chess/game.ts';
import type { Engine, Report } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';

export interface Question {
  /** Legal, and at least one. All the legal moves, if absent. */
  moves?: readonly string[];
  depth: number;
  lineCount?: number;
  signal?: AbortSignal;
  /** For a judge on this thread, whose search keeps the signal from firing. */
  shouldStop?(): boolean;
}

export interface Judge {
  readonly name: string;
  /** The best lines, best first; none only if it was stopped. No answer depends on the questions before it. */
  appraise(game: Game, question: Question): Promise<Report[]>;
  close(): Promise<void>;
}

/** One of our own searching engines, on this thread. */
export function engineJudge(name: string, engine: Engine): Judge {
  return {
    name,
    async appraise(game, { moves, depth, lineCount = 1, shouldStop = () => false }) {
      const lines: Report[] = [];
      const report = (line: Report): void => {
        if (!line.bound) lines[(line.rank ?? 1) - 1] = line;
      };
      engine.newGame?.();
      const request = { game, limits: { depth, searchMoves: moves }, softMs: Infinity, lineCount, options: {} };
      await engine.think(request, { shouldStop, now: () => 0, report });
      return lines.filter(Boolean);
    },
    close: async () => engine.close?.(),
  };
}

/** The best line, and then the line of each of these moves, all searched from the same root so that they compare. */
export async function appraiseEach(
  judge: Judge,
  game: Game,
  moves: readonly string[],
  depth: number,
): Promise<Report[]> {
  const [best] = await judge.appraise(game, { depth });
  const lines = new Map([[best.pv[0], best]]);
  for (const move of moves) {
    if (!lines.has(move)) lines.set(move, (await judge.appraise(game, { moves: [move], depth }))[0]);
  }
  return [best, ...moves.map((move) => lines.get(move) as Report)];
}

/** Hands over for good once the first judge fails. `openSubstitute` is given the cause. */
export function withSubstitute(first: Judge, openSubstitute: (reason: string) => Promise<Judge>): Judge {
  let current = first;
  let substitute: Promise<Judge> | undefined;
  return {
    get name() {
      return current.name;
    },
    async appraise(game, question) {
      try {
        if (!substitute) return await first.appraise(game, question);
      } catch (error) {
        substitute ??= first.close().then(() => openSubstitute(messageOf(error)));
      }
      current = await substitute;
      return current.appraise(game, question);
    },
    close: () => current.close(),
  };
}
