/** Has each contender of an error study move in one position, and has Stockfish score every move. */
import * as v from 'valibot';
import { type Game, replay } from '../../core/chess/game.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { makeUci } from '../../core/chess/uci-move.ts';
import { UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { type EngineHandle, type LaunchSettings, newPinnedGame } from '../../jobs/engine-handle.ts';
import type { JobKind } from '../../jobs/executor.ts';
import { count, game as gameSchema, uciMove } from '../../jobs/schemas.ts';
import { reportedError } from '../../protocol/client/client.ts';
import { type NamedPlayer, playerEntries, searchWithoutClock } from '../player.ts';
import type { JudgedMove } from './error-sums.ts';
import { type JudgeSpec, judgeEach, judgePlayer, judgeSchema } from './judge.ts';

export const CONTENDERS = ['potato', 'model', 'nollm', 'random', 'stockfish'] as const;
export type Contender = (typeof CONTENDERS)[number];

/** potato's own judge has a hash table of this size, and an error table must hold the losses that it would see. */
const JUDGE_OPTIONS = { Hash: 2 };

export interface ErrorJob {
  game: Game;
  /** The human played this move. */
  move: string;
  /** A contender without a player moves at random. */
  contenders: { name: Contender; player?: NamedPlayer }[];
  judge: JudgeSpec;
  seed: number;
}

export interface StudyRow {
  game: Game;
  legalMoves: number;
  best: JudgedMove;
  moves: { human: JudgedMove } & Partial<Record<Contender, JudgedMove>>;
}

export const ERROR_JOB: JobKind<ErrorJob, StudyRow> = {
  name: 'errors',
  schema: v.strictObject({
    game: gameSchema,
    move: uciMove,
    contenders: v.pipe(
      v.array(v.strictObject({ name: v.picklist(CONTENDERS), player: v.optional(v.strictObject(playerEntries)) })),
      v.maxLength(CONTENDERS.length),
    ),
    judge: judgeSchema,
    seed: count,
  }),
  async run({ game, move, contenders, judge, seed }, slot) {
    const players = contenders.flatMap(({ player }) => (player ? [withStockfishPath(player, slot.launch)] : []));
    const [stockfish, ...handles] = await slot.acquire([judgePlayer(judge, JUDGE_OPTIONS), ...players]);
    const position = replay(game);
    const legal = legalMoves(position).map((each) => makeUci(each, position.chess960));
    const played = new Map([['human', move]]);
    for (const { name, player } of contenders) {
      const handle = player && handles.shift();
      played.set(name, handle ? await moveOf(handle, game) : new Random(seed, position.keyHi).pick(legal));
    }
    const [best, ...judged] = await judgeEach(stockfish, game, [...played.values()]);
    const moves = Object.fromEntries([...played.keys()].map((name, index) => [name, judged[index]]));
    return { game, legalMoves: legal.length, best, moves: moves as StudyRow['moves'] };
  },
};

/** potato starts a Stockfish of its own, which must be the one that this machine's `--stockfish` names. */
function withStockfishPath(player: NamedPlayer, { stockfish }: LaunchSettings): NamedPlayer {
  return player.engine === 'potato' && stockfish ? { ...player, localOptions: { StockfishPath: stockfish } } : player;
}

async function moveOf(handle: EngineHandle<NamedPlayer>, game: Game): Promise<string> {
  const client = await newPinnedGame(handle);
  client.messages.splice(0, client.messages.findLastIndex((message) => message.startsWith('played ')) + 1);
  const { move } = await searchWithoutClock(client, handle, game);
  if (!move) throw new UserError(`${client.name} cannot play: ${reportedError(client) ?? 'it gave no move'}`);
  // If potato's endpoint is down, the policy engine moves in its place, and the study must not count that move.
  if (client.messages.some((message) => /^played \S+ by fallback/.test(message))) {
    const cause = client.messages.find((message) => /^the \w+ proposer /.test(message));
    if (cause) throw new UserError(cause);
  }
  return move;
}
