/** Has an engine attempt one problem of a suite. */
import * as v from 'valibot';
import { type Game, replay } from '../../core/chess/game.ts';
import { NO_MOVE } from '../../core/chess/move.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import type { Score } from '../../core/engine.ts';
import { quote, UserError } from '../../core/errors.ts';
import { type EngineHandle, newPinnedGame } from '../../jobs/engine-handle.ts';
import type { JobKind } from '../../jobs/executor.ts';
import { game as gameSchema, uciMove } from '../../jobs/schemas.ts';
import type { WorkerSlot } from '../../jobs/worker-slot.ts';
import type { UciClient } from '../../protocol/client/client.ts';
import { reportedError } from '../../protocol/client/client.ts';
import { EngineFailure } from '../../protocol/client/engine-process.ts';
import { type JudgeSpec, judgeMove, judgePlayer, judgeSchema, type Verdict } from '../analysis/judge.ts';
import {
  acquireAtLevel,
  type Level,
  levelSchema,
  type NamedPlayer,
  type Player,
  playerEntries,
  searchWithoutClock,
} from '../player.ts';
import type { Goal } from './problems.ts';

export interface Attempt {
  solved: boolean;
  /** `move` and `score` come from the engine's first search of the problem. */
  move?: string;
  score?: Score;
  /** Only some suites, such as STS, give points. */
  points?: number;
  /** Stockfish's verdict is on the first move. */
  verdict?: Verdict;
  /** The text says how the engine failed to give a legal move. */
  failure?: string;
}

interface Answer {
  move: string;
  score?: Score;
  mates: boolean;
}

class IllegalAnswer extends UserError {}

export interface AttemptJob {
  player: NamedPlayer;
  level: Level;
  game: Game;
  goal: Goal;
  judge?: JudgeSpec;
}

const goalSchema = v.variant('kind', [
  v.strictObject({
    kind: v.literal('move'),
    best: v.array(uciMove),
    avoid: v.array(uciMove),
    points: v.optional(v.record(uciMove, v.number())),
  }),
  v.strictObject({ kind: v.literal('line'), moves: v.array(uciMove) }),
  v.strictObject({ kind: v.literal('mate'), moves: v.number() }),
  v.strictObject({ kind: v.literal('played'), move: uciMove }),
  v.strictObject({ kind: v.literal('judge') }),
]);

export const ATTEMPT_JOB: JobKind<AttemptJob, Attempt> = {
  name: 'attempt',
  schema: v.strictObject({
    player: v.strictObject(playerEntries),
    level: levelSchema,
    game: gameSchema,
    goal: goalSchema,
    judge: v.optional(judgeSchema),
  }),
  run: attempt,
};

/** An engine that hangs, crashes or plays an illegal move fails the problem, and the job still succeeds. */
async function attempt({ player, level, game, goal, judge }: AttemptJob, slot: WorkerSlot): Promise<Attempt> {
  const [handle, stockfish] = await acquireAtLevel(slot, player, level, judge ? [judgePlayer(judge)] : []);
  let answer: Answer;
  let solved: boolean;
  try {
    const client = await newPinnedGame(handle);
    for (const [name, value] of Object.entries(level)) client.setOption(name, value);
    const ask = (reached: Game): Promise<Answer> => askForMove(client, handle, reached);
    answer = await ask(game);
    solved = goal.kind === 'line' ? await followsLine(game, goal.moves, answer, ask) : meets(goal, answer);
  } catch (error) {
    if (error instanceof EngineFailure || error instanceof IllegalAnswer)
      return { solved: false, failure: error.message };
    throw error;
  }
  const { move, score, mates } = answer;
  const verdict = stockfish && (await judgeMove(stockfish, game, move));
  if (goal.kind === 'judge') solved = mates || verdict?.isBest === true;
  const points = goal.kind === 'move' && goal.points ? (goal.points[move] ?? 0) : undefined;
  return { solved, move, score, points, verdict };
}

async function askForMove(client: UciClient, handle: EngineHandle<Player>, game: Game): Promise<Answer> {
  const result = await searchWithoutClock(client, handle, game);
  const position = replay(game);
  const move = parseUci(position, result.move ?? '');
  if (move === NO_MOVE) {
    throw new IllegalAnswer(reportedError(client) ?? `${quote(result.move ?? '0000', 20)} is no legal move`);
  }
  position.play(move);
  const mates = outcomeOf(position) === 'checkmate';
  return { move: makeUci(move, position.chess960), score: result.lines[0]?.score, mates };
}

/** A mating move is always right, even where the file names another move. */
function meets(goal: Goal, { move, score, mates }: Answer): boolean {
  switch (goal.kind) {
    case 'move':
      return !goal.avoid.includes(move) && (mates || goal.best.length === 0 || goal.best.includes(move));
    case 'played':
      return move === goal.move;
    case 'mate': {
      if (mates || goal.moves === 1) return mates;
      // A longer mate is taken on the engine's word.
      const claimed = score && 'mate' in score ? score.mate : 0;
      return claimed * goal.moves > 0 && Math.abs(claimed) <= Math.abs(goal.moves);
    }
    default:
      return false;
  }
}

/** As on Lichess, any mate ends a puzzle as solved. */
async function followsLine(
  game: Game,
  line: string[],
  first: Answer,
  ask: (game: Game) => Promise<Answer>,
): Promise<boolean> {
  for (let ply = 0; ply < line.length; ply += 2) {
    const answer = ply === 0 ? first : await ask({ ...game, moves: [...game.moves, ...line.slice(0, ply)] });
    if (answer.mates) return true;
    if (answer.move !== line[ply]) return false;
  }
  return true;
}
