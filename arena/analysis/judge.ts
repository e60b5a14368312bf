/** Has Stockfish score a move against its own best move. */
import * as v from 'valibot';
import { type Game, replay } from '../../core/chess/game.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import type { Report } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import type { OptionValues } from '../../core/options.ts';
import { appraiseEach, type Question } from '../../engines/potato/judge.ts';
import { type EngineHandle, type EngineSpec, newPinnedGame } from '../../jobs/engine-handle.ts';
import type { Executor, JobKind } from '../../jobs/executor.ts';
import { probeOn } from '../../jobs/probe-job.ts';
import { count, game as gameSchema, uciMove } from '../../jobs/schemas.ts';
import type { NamedPlayer } from '../player.ts';
import { scoreOfElo } from '../stats/elo.ts';
import type { JudgedMove } from './error-sums.ts';

/** Scores, including mates, are clamped to this, so that one move in a decided game cannot swamp a mean. */
const MAX_CP = 1000;

export const STOCKFISH: EngineSpec = { engine: 'stockfish', options: {} };

export interface JudgeSpec {
  /** This is Stockfish's `id name`, which includes its version. */
  name: string;
  depth: number;
}

export const judgeSchema = v.strictObject({ name: v.string(), depth: count });

/** A verdict compares a move with Stockfish's best. Both losses are from the mover's view, and never negative. */
export interface Verdict {
  isBest: boolean;
  centipawnLoss: number;
  /** The expected score runs from 0, a sure loss, to 1, a sure win. */
  expectedScoreLoss: number;
}

export const JUDGE_JOB: JobKind<{ judge: JudgeSpec; game: Game; move: string }, Verdict> = {
  name: 'judge',
  schema: v.strictObject({ judge: judgeSchema, game: gameSchema, move: uciMove }),
  async run({ judge, game, move }, slot) {
    const [stockfish] = await slot.acquire([judgePlayer(judge)]);
    return judgeMove(stockfish, game, move);
  },
};

export const BEST_MOVE_JOB: JobKind<{ judge: JudgeSpec; game: Game }, string> = {
  name: 'best-move',
  schema: v.strictObject({ judge: judgeSchema, game: gameSchema }),
  async run({ judge, game }, slot) {
    const [stockfish] = await slot.acquire([judgePlayer(judge)]);
    const [best] = await scoreMoves(stockfish, game, []);
    return best.pv[0];
  },
};

export async function probeJudge(executor: Executor, depth: number): Promise<JudgeSpec> {
  const { name } = await probeOn(executor, STOCKFISH);
  return { name, depth };
}

export function judgePlayer({ name, depth }: JudgeSpec, options: OptionValues = {}): NamedPlayer {
  return { ...STOCKFISH, options, name, limits: { depth } };
}

/** Returns the best line and then each move's line. Every search starts from an empty hash table. */
export function scoreMoves(stockfish: EngineHandle<NamedPlayer>, game: Game, moves: string[]): Promise<Report[]> {
  const appraise = async (_: Game, { depth, moves: searchMoves }: Question): Promise<Report[]> => {
    const client = await newPinnedGame(stockfish);
    if (client.hasOption('UCI_ShowWDL')) client.setOption('UCI_ShowWDL', true);
    const { move, lines, nodes = 0 } = await client.search(game, { depth, searchMoves });
    const { score, wdl } = lines[0] ?? {};
    if (!move || !score) throw new UserError(`${client.name} gave no scored move, so it cannot judge`);
    return [{ pv: [move], score, wdl, depth, nodes }];
  };
  return appraiseEach({ appraise }, game, moves, stockfish.spec.limits.depth as number);
}

/** Returns the best move and then the given ones, each with its score. */
export async function judgeEach(
  stockfish: EngineHandle<NamedPlayer>,
  game: Game,
  moves: string[],
): Promise<JudgedMove[]> {
  return (await scoreMoves(stockfish, game, moves)).map(({ pv, score, wdl }) => ({ move: pv[0], score, wdl }));
}

/** The move must be legal. */
export async function judgeMove(stockfish: EngineHandle<NamedPlayer>, game: Game, move: string): Promise<Verdict> {
  const position = replay(game);
  const [best, played] = await scoreMoves(stockfish, game, [makeUci(parseUci(position, move), position.chess960)]);
  return {
    isBest: played === best,
    centipawnLoss: Math.max(0, centipawnsOf(best) - centipawnsOf(played)),
    expectedScoreLoss: Math.max(0, expectedScoreOf(best) - expectedScoreOf(played)),
  };
}

function centipawnsOf({ score }: Report): number {
  return 'cp' in score ? Math.max(-MAX_CP, Math.min(MAX_CP, score.cp)) : Math.sign(score.mate) * MAX_CP;
}

/** Stockfish before version 12 reports no WDL. The usual substitute takes a centipawn for an Elo point. */
function expectedScoreOf(line: Report): number {
  return line.wdl ? (line.wdl[0] + line.wdl[1] / 2) / 1000 : scoreOfElo(centipawnsOf(line));
}
