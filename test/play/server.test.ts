import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { START_FEN } from '../../core/chess/fen.ts';
import { NEW_GAME } from '../../core/chess/game.ts';
import { allOptions } from '../../core/standard-options.ts';
import { ENGINES } from '../../engines/registry.ts';
import { MAX_ENGINES } from '../../play/server/server.ts';
import { expectRefusal, scratchFolder } from '../support/cli.ts';
import { testWithChromium } from '../support/needs.ts';
import { expectLegal } from '../support/uci.ts';
import { connect, START, THINK } from './socket.ts';
import { eventually, newGame, openPage, press, startBoard, typeMove, waitForPlies } from './support.ts';

/** Unlike fetch, this sends its headers and its path as they are given. */
async function call(url, path, { body = undefined, ...options } = {}) {
  const sent = request(url, { path, agent: false, ...options });
  const [response] = await once(sent.end(body), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  sent.destroy();
  return { status: response.statusCode, headers: response.headers, text };
}

function upload(url, route, name, body, headers = {}) {
  const options = { method: 'POST', body, headers: { origin: new URL(url).origin, ...headers } };
  return call(url, `/api/${route}?name=${encodeURIComponent(name)}`, options);
}

/** Linux lists them. */
function childrenOf({ pid }) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
}
const LISTS_CHILDREN = existsSync(`/proc/self/task/${process.pid}/children`);

test('listens on loopback, serves only the page, and names a port in use', async () => {
  const { url } = await startBoard();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await call(url, '/');
  expect(page.text).toContain('<title>Rookery');
  expect(page.headers['content-security-policy']).toContain("default-src 'self'");
  for (const path of ['/../main.js', '/%2e%2e/%2e%2e/package.json', '/..%2fmain.js', '//app.js', '/%', '/api/engine']) {
    expect((await call(url, path)).status, path).toBe(404);
  }
  expect((await call(url, '/api/positions')).status).toBe(405);
  await expectRefusal(['play', '--no-open', '--port', new URL(url).port], /port \d+ is in use/);
  await expectRefusal(['play', '--no-open', '--option', 'Hash=0'], /option Hash takes/);
});

test('refuses a foreign Host or Origin, on requests and on sockets', async () => {
  const { url } = await startBoard();
  const { port, origin } = new URL(url);
  expect((await call(url, '/', { headers: { host: `localhost:${port}` } })).status).toBe(200);
  for (const host of [`other.test:${port}`, `127.0.0.1.other.test:${port}`, '127.0.0.1']) {
    expect((await call(url, '/', { headers: { host } })).status, host).toBe(403);
    await expect(connect(url, { origin: `http://${host}`, headers: { host } })).rejects.toThrow('403');
  }
  for (const foreign of ['http://other.test', 'null', `${origin}0`, `https://127.0.0.1:${port}`]) {
    expect((await call(url, '/api/engines', { headers: { origin: foreign } })).status, foreign).toBe(403);
    expect((await upload(url, 'positions', 'a.fen', START_FEN, { origin: foreign })).status).toBe(403);
    await expect(connect(url, { origin: foreign })).rejects.toThrow('403');
  }
  expect((await call(url, '/api/positions?name=a.fen', { method: 'POST', body: START_FEN })).status).toBe(403);
  await expect(connect(url, {})).rejects.toThrow('403');
});

test('a page can neither see nor set a local option, which the command line can', async () => {
  const log = join(scratchFolder(), 'uci.log');
  const { url } = await startBoard(['--option', `Debug Log File=${log}`, '--option', 'Hash=3']);
  const { text } = await call(url, '/api/engines');
  expect(text).not.toContain('uci.log');
  const offers = JSON.parse(text);
  expect(offers.map(({ name }) => name)).toEqual(ENGINES.map(({ name }) => name));

  for (const [index, engine] of ENGINES.entries()) {
    // In case one of these is ever declared without `local`.
    const texts = offers[index].options.filter(({ type }) => type === 'string').map(({ name }) => name);
    expect(texts.filter((name) => /file|path|model|url|endpoint|plugin|template|key/i.test(name))).toEqual([]);
    const locals = allOptions(engine).filter(({ local }) => local);
    for (const name of locals.flatMap(({ name }) => [name, name.toLowerCase(), ` ${name}`])) {
      const { socket, ask } = await connect(url);
      const reply = await ask({ ...START, engine: engine.name, options: { [name]: log } });
      expect(reply.reason, name).toMatch(/that a page may set/);
      if (socket.readyState !== socket.CLOSED) await once(socket, 'close');
    }
  }
  expect(existsSync(log)).toBe(false);
  const { ask } = await connect(url);
  await ask(START);
  expectLegal((await ask(THINK)).move);
  expect(readFileSync(log, 'utf8')).toContain('setoption name Hash value 3');
});

test('answers each bad order with its cause, and goes on serving', async () => {
  const { url } = await startBoard();
  const cases = [
    ['{', /Invalid JSON/],
    ['null', /bad request/],
    [{ ...START, engine: 'stockfish' }, /no engine is named/],
    [{ ...START, engine: process.execPath }, /no engine is named/],
    [{ ...START, options: { Hash: 2048 } }, /from 1 to 512/],
    [{ ...START, options: { Evaluator: 'mlp\nquit' } }, /options.Evaluator/],
    [{ ...START, extra: 1 }, /extra/],
    [THINK, /not ready/],
    [{ ...THINK, limits: { depth: 99 } }, /must include a time/],
    [{ ...THINK, limits: { moveTimeMs: 1e9 } }, /moveTimeMs/],
    [{ ...THINK, limits: { moveTimeMs: 5, infinite: true } }, /infinite/],
  ];
  for (const [order, cause] of cases) expect((await (await connect(url)).ask(order)).reason).toMatch(cause);

  const flooded = await connect(url);
  flooded.send('x'.repeat(300_000));
  await once(flooded.socket, 'close');

  const { ask, send } = await connect(url);
  expect(await ask(START)).toEqual({ type: 'ready' });
  send({ ...THINK, limits: { moveTimeMs: 120_000 } });
  expectLegal((await ask({ type: 'stop' })).move);
  expect((await ask({ ...THINK, game: { ...NEW_GAME, moves: ['e2e5'] } })).reason).toMatch(/illegal move/);
});

test('bounds the number of engines, and frees the place of one that is closed', async () => {
  const { url } = await startBoard();
  const open = await Promise.all(Array.from({ length: MAX_ENGINES }, () => connect(url)));
  expect((await (await connect(url)).ask(START)).reason).toMatch(/engines are running/);
  open[0].socket.close();
  await eventually(async () => (await connect(url)).ask(START)).toEqual({ type: 'ready' });
});

test('bounds uploads, says what it left out, and leaves no file behind', async () => {
  const temporary = scratchFolder();
  const { url } = await startBoard([], { env: { ...process.env, TMPDIR: temporary, TEMP: temporary } });
  const rows = `fen,solution\nnonsense/here,e2e4\n${`${START_FEN},Nf3\n`.repeat(2001)}`;
  const { items, ...rest } = JSON.parse((await upload(url, 'puzzles', '../$&.csv.gz', gzipSync(rows))).text);
  expect([items.length, items[0].solution]).toEqual([2000, ['g1f3']]);
  expect(rest).toEqual({ isCut: true, skipped: 1, faults: [expect.stringContaining('../$&.csv.gz:2: invalid FEN')] });

  for (const [route, name, body, headers, status, cause] of [
    ['positions', 'big.csv', undefined, { 'content-length': 2 ** 30 }, 413, 'larger than 512 MiB'],
    ['positions', 'a.csv', rows.slice(0, 99), { 'transfer-encoding': 'chunked' }, 411, 'Content-Length'],
    ['positions', '', 'x', {}, 400, 'name'],
    ['positions', 'a.exe', 'x', {}, 422, 'the format of a.exe is unknown'],
    ['positions', 'a.parquet', 'PAR1 and no more', {}, 422, 'a.parquet cannot be read as Parquet'],
    ['puzzles', 'a.pgn', '1. e4 e5 *', {}, 422, 'a.pgn holds no game that ends in checkmate'],
    ['puzzles', 'a.csv', `fen\n${START_FEN}`, {}, 422, 'a puzzle needs the columns'],
  ]) {
    const answer = await upload(url, route, name, body, headers);
    expect([answer.status, JSON.parse(answer.text).error]).toEqual([status, expect.stringContaining(cause)]);
  }

  const headers = { origin: new URL(url).origin, 'content-length': 1000 };
  const stalled = [1, 2].map(() => request(`${url}api/positions?name=a.csv`, { method: 'POST', headers }));
  for (const each of stalled) each.on('error', () => {}).write('fen\n');
  await eventually(() => readdirSync(temporary)).toHaveLength(2);
  expect((await upload(url, 'positions', 'a.fen', START_FEN)).status).toBe(429);
  for (const each of stalled) each.destroy();
  await eventually(() => readdirSync(temporary)).toEqual([]);
});

testWithChromium(
  'the page recovers from a dead engine; closing the tab or Ctrl-C ends the engines',
  async (context) => {
    context.skip(!LISTS_CHILDREN, 'this system does not list child processes in /proc');
    const { url, child, done } = await startBoard();
    const page = await openPage(url);
    await newGame(page, { choices: ['30+0'], level: 'End' });
    await typeMove(page, 'e4');
    await page.locator('.line').waitFor();
    process.kill(Number(childrenOf(child)[0]), 'SIGKILL');
    await page.getByText(/mlp cannot move: .*SIGKILL/).waitFor();
    await press(page, 'Try again');
    await page.locator('.line').waitFor();
    expect(childrenOf(child)).toHaveLength(1);
    await page.close();
    await eventually(() => childrenOf(child)).toEqual([]);

    const next = await openPage(url);
    await typeMove(next, 'e4');
    await waitForPlies(next, 2);
    const [engine] = childrenOf(child);
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
    expect(existsSync(`/proc/${engine}`)).toBe(false);
    await press(next, 'Take back');
    await typeMove(next, 'd4');
    await next.getByText('is rookery play still running?').waitFor();
  },
);
