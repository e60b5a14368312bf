/** Has an engine move where a person once moved, with the same clocks, and has Stockfish score both moves. */
import * as v from 'valibot';
import { type Game, replay } from '../../core/chess/game.ts';
import { NO_MOVE } from '../../core/chess/move.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import { type Clock, limitsOfClock, parseThinkTime } from '../../core/clock.ts';
import { quote, UserError } from '../../core/errors.ts';
import { newPinnedGame } from '../../jobs/engine-handle.ts';
import type { JobKind } from '../../jobs/executor.ts';
import { clock as clockSchema, game as gameSchema, uciMove } from '../../jobs/schemas.ts';
import { reportedError } from '../../protocol/client/client.ts';
import {
  acquireAtLevel,
  type Level,
  levelSchema,
  type NamedPlayer,
  playerEntries,
  searchWithoutClock,
} from '../player.ts';
import type { JudgedChoice } from './error-sums.ts';
import { type JudgeSpec, judgeEach, judgePlayer, judgeSchema } from './judge.ts';

/** The judge's table is cleared for each search, and a small one clears quickly. */
export const JUDGE_OPTIONS = { Hash: 2 };

export interface LikenessJob {
  player: NamedPlayer;
  level: Level;
  game: Game;
  /** The person played this move. */
  move: string;
  clock?: Clock;
  judge: JudgeSpec;
}

export interface Comparison extends JudgedChoice {
  /** The engine said that it would think this long, or else it took this long. */
  engineMs: number;
}

export const LIKENESS_JOB: JobKind<LikenessJob, Comparison> = {
  name: 'likeness',
  schema: v.strictObject({
    player: v.strictObject(playerEntries),
    level: levelSchema,
    game: gameSchema,
    move: uciMove,
    clock: v.optional(clockSchema),
    judge: judgeSchema,
  }),
  async run({ player, level, game, move, clock, judge }, slot) {
    const [handle, stockfish] = await acquireAtLevel(slot, player, level, [judgePlayer(judge, JUDGE_OPTIONS)]);
    const position = replay(game);
    const client = await newPinnedGame(handle);
    for (const [name, value] of Object.entries(level)) client.setOption(name, value);
    client.messages.length = 0;
    const answer = await searchWithoutClock(client, handle, game, clock && limitsOfClock(clock, position.side));
    const chosen = parseUci(position, answer.move ?? '');
    if (chosen === NO_MOVE) {
      throw new UserError(
        `${client.name} cannot play: ${reportedError(client) ?? `it answered ${quote(answer.move ?? 'no move', 20)}`}`,
      );
    }
    const stated = client.messages.flatMap((text) => parseThinkTime(text) ?? []).at(-1);
    const [best, human, played] = await judgeEach(stockfish, game, [move, makeUci(chosen, position.chess960)]);
    return { best, human, played, engineMs: stated ?? answer.elapsedMs };
  },
};
