import { afterAll } from 'vitest';
import { makeContext, makeRequest } from '../../../core/request.ts';
import { findEngine } from '../../../engines/registry.ts';
import { nodeHost } from '../../../runtime/node/host.ts';

let opened;
afterAll(async () => (await opened)?.close());

/** Asks one engine on this thread. The result has the move, the lines and the notices. */
export async function ask(game, options = {}, limits = {}) {
  opened ??= findEngine('human').create(
    {},
    nodeHost(() => {}),
  );
  const [lines, notices] = [[], []];
  const context = makeContext({ report: (line) => lines.push(line), notify: (text) => notices.push(text) });
  const request = makeRequest({ game: { moves: [], chess960: false, ...game }, options, limits });
  return { ...(await (await opened).think(request, context)), lines, notices };
}

/** Gives the moves of seeds 1 to `count`. */
export async function movesBySeed(count, game, options, limits = {}) {
  const moves = [];
  for (let Seed = 1; Seed <= count; Seed++) moves.push((await ask(game, { ...options, Seed }, limits)).move);
  return moves;
}
