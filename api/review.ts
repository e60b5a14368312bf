/** The library's `review`, for any platform that can open an engine. */
import type { Analyst } from '../arena/review/analyst.ts';
import { annotate } from '../arena/review/annotate.ts';
import { PEOPLE_ENGINE } from '../arena/review/people.ts';
import { DEFAULT_JUDGE, DEFAULT_LIMITS, reviewStretch, stretchesOf } from '../arena/review/stretch.ts';
import { summariseGame } from '../arena/review/summary.ts';
import type { MoveReview } from '../arena/review/types.ts';
import { type GameTree, splitWithSource, treeOf, treeOfGame, writeTree } from '../core/chess/pgn-tree.ts';
import { UserError } from '../core/errors.ts';
import { runInOrder } from '../jobs/in-order.ts';
import type { Client } from './client.ts';
import { checkFields, gameOf, limitsOf } from './inputs.ts';
import type { EngineSource, OpenSettings, ReviewInput, ReviewOptions, ReviewResult } from './types.ts';

type Open = (source: EngineSource, options: object, settings: OpenSettings) => Promise<Client>;

const FIELDS = 'game rating engine options depth nodes movetime concurrency signal onMove baseUrl onProgress'.split(
  ' ',
);
const USUAL_CONCURRENCY = 2;
const MAX_CONCURRENCY = 64;

function checkCount(name: string, value: number | undefined, max: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= 1 && value <= max)) return;
  throw new UserError(`${name} takes a whole number from 1 to ${max}, not ${String(value)}`);
}

function treeOfInput(input: ReviewInput, number?: number): GameTree {
  const pgn = typeof input === 'string' ? input : input && 'pgn' in input ? input.pgn?.() : undefined;
  if (pgn === undefined) return treeOfGame(gameOf(input, false));
  const games = splitWithSource(pgn.replace(/^\ufeff/, ''));
  if (games.length === 0) throw new UserError('the text holds no game in PGN');
  if (games.length > 1 && number === undefined) {
    throw new UserError(`the PGN holds ${games.length} games: choose one, as with { game: 1 }`);
  }
  checkCount('game', number, games.length);
  return treeOf(games[(number ?? 1) - 1]);
}

export async function reviewWith(open: Open, input: ReviewInput, given: ReviewOptions = {}): Promise<ReviewResult> {
  checkFields(given, FIELDS, "a review's options");
  const { engine = DEFAULT_JUDGE, options = {}, concurrency = USUAL_CONCURRENCY, signal, onMove } = given;
  const { depth, nodes, movetime, baseUrl, onProgress } = given;
  checkCount('rating', given.rating, 4000);
  checkCount('concurrency', concurrency, MAX_CONCURRENCY);
  const tree = treeOfInput(input, given.game);
  const asked = limitsOf({ depth, nodes, movetime, signal }, tree.root.game);
  const limits = Object.keys(asked).length > 0 ? asked : DEFAULT_LIMITS;

  const clients: Promise<Client>[] = [];
  const ended = new AbortController();
  const stop = AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]);
  const analystOf = (source: EngineSource, values: object): Analyst => {
    let opening: Promise<Client> | undefined;
    return async ({ game, limits, ...controls }) => {
      stop.throwIfAborted();
      if (!opening) {
        opening = open(source, values, { signal: stop, baseUrl, onProgress });
        clients.push(opening);
      }
      const { lines, notices } = await (await opening).search(game, limits, { ...controls, signal: stop });
      stop.throwIfAborted();
      const fault = notices.find((notice) => notice.startsWith('error:'));
      if (fault) throw new UserError(`an engine of the review failed with ${fault}`);
      return lines;
    };
  };
  const people = analystOf(PEOPLE_ENGINE, {});
  const idleJudges = Array.from({ length: concurrency }, () => analystOf(engine, options));
  const moves: MoveReview[] = [];
  try {
    const stretches = runInOrder({ size: concurrency }, stretchesOf(tree, given.rating), (stretch) => {
      const judge = idleJudges.pop() as Analyst;
      return reviewStretch(stretch, { judge, limits, people }).finally(() => idleJudges.push(judge));
    });
    for await (const reviews of stretches) {
      moves.push(...reviews);
      for (const review of reviews) onMove?.(review);
    }
  } finally {
    ended.abort();
    await Promise.allSettled(clients.map(async (client) => (await client).close()));
  }
  annotate(tree, moves);
  return { ...summariseGame(tree, moves), pgn: `${writeTree(tree).trim()}\n` };
}
