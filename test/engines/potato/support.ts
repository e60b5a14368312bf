import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startEngine } from '../../support/uci.ts';

/** Black's queen on h4 can be taken by the knight. */
export const HANGING_QUEEN = 'rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3';

/** Judged by mlp unless told otherwise, so that it needs nothing but Node. */
export async function readyPotato(options = {}, env = {}) {
  const uci = startEngine('potato', { env: { ...process.env, ROOKERY_API_KEY: '', ...env } });
  const settings = Object.entries({ StockfishPath: 'none', Seed: 1, JudgeDepth: 4, ...options });
  await uci.ready(...settings.map(([name, value]) => `setoption name ${name} value ${value}`));
  return uci;
}

/** Starts a server on loopback, and gives its address. */
export async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}

export const answer = (move, thought = 'Hm.') =>
  `## Thoughts and Reflections\n${thought}\n\n## Selected legal move\n\`${move}\``;

/**
 * A language model's server. Each request for an answer uses up one of `script`, and the last stays: a text for the
 * model to write, or a function that deals with the response.
 */
export async function serveModel(script, owner = 'somebody') {
  const requests = [];
  const site = { script, requests, url: '' };
  site.url = await listen(async (request, response) => {
    if (request.method === 'GET') {
      return response.end(JSON.stringify({ data: [{ id: 'first', owned_by: owner }], models: [{ name: 'first' }] }));
    }
    requests.push({ path: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
    const next = site.script.length > 1 ? site.script.shift() : site.script[0];
    if (typeof next === 'function') return next(response, requests.at(-1));
    const reply = request.url.includes('/api/') ? { response: next } : { choices: [{ message: { content: next } }] };
    return response.end(JSON.stringify(reply));
  });
  return site;
}
