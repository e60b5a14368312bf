import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { assetPath } from '../../runtime/os/paths.ts';
import { testWithChromium as test } from '../support/needs.ts';
import { serveFolder } from '../support/static-host.ts';
import { expectLegal } from '../support/uci.ts';
import { abortAndSearchAgain, expectEveryEnginePlays, visit } from './browser.support.ts';

const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/** A blank page on a host of the package's folder, with the library as `window.rookery`. */
async function pageWithLibrary(headers = {}) {
  const host = await serveFolder(assetPath('.'), { headers });
  const page = await visit(`${host.url}test/api/fixtures/blank.html`);
  await page.waitForFunction(() => window.rookery);
  return { page, host };
}

test('every engine plays on a host with no special headers', async () => {
  const { page } = await pageWithLibrary();
  expect(await page.evaluate(() => typeof SharedArrayBuffer)).toBe('undefined');
  await expectEveryEnginePlays(page);
});

test('the example page answers, and names a bad move', async () => {
  const page = await visit(`${(await serveFolder(assetPath('.'))).url}examples/page.html`);
  await page.getByRole('button').click();
  await page.getByText('A player rated 1500 answers').waitFor();
  await page.getByRole('textbox').fill('e5');
  await page.getByRole('button').click();
  await page.getByText('illegal move "e5"').waitFor();
});

test('mlp fetches only its own files, with progress, and stops without losing its worker', async () => {
  const { page, host } = await pageWithLibrary();
  expect(host.requests.filter((name) => /^(dist|models)/.test(name))).toEqual(['dist/web/rookery.js']);
  const progress = await page.evaluate(async () => {
    const heard = [];
    await (await rookery.openEngine('mlp', {}, { onProgress: (download) => heard.push(download) })).close();
    return heard.findLast(({ url }) => url.endsWith('mlp.onnx'));
  });
  const { length } = readFileSync(assetPath('models/mlp.onnx'));
  expect(progress).toMatchObject({ loaded: length, total: length });
  const fetched = host.requests.filter((name) => /^(dist|models)/.test(name));
  expect(fetched.reduce((sum, name) => sum + gzipSync(readFileSync(assetPath(name))).length, 0)).toBeLessThan(5e6);
  expect(await abortAndSearchAgain(page)).toMatchObject({ depth: 3, workers: 1 });
});

test('where a policy forbids the request that hears a stop, the worker is replaced instead', async () => {
  const { page } = await pageWithLibrary({ 'content-security-policy': "connect-src 'self'" });
  expect(await abortAndSearchAgain(page)).toMatchObject({ depth: 3, workers: 2 });
});

test("with cross-origin isolation mlp has threads, and takes an evaluator's definition", async () => {
  const { page } = await pageWithLibrary(ISOLATION);
  expect(await abortAndSearchAgain(page, { Threads: 2 })).toMatchObject({ depth: 3, workers: 2, notices: [] });
  const move = await page.evaluate(async () => {
    const engine = await rookery.openEngine({ name: 'h4', evaluate: (position) => (position.pieceAt('h4') ? -50 : 0) });
    return (await engine.play({}, { depth: 1 })).move;
  });
  expect(move).toBe('h2h4');
});

test('the files may come from another origin, and a model and a plugin from URLs', async () => {
  const { page, host } = await pageWithLibrary();
  const cdn = await serveFolder(assetPath('.'), { headers: { 'access-control-allow-origin': '*' } });
  const moves = await page.evaluate(
    async (baseUrl) => {
      const engines = [
        await rookery.openEngine('convnet', { Model: '../../../models/convnet.onnx' }, { baseUrl }),
        await rookery.openEngine(new URL('plugin.mjs', location.href), {}, { baseUrl }),
      ];
      return Promise.all(engines.map(async (engine) => (await engine.play({}, { depth: 1 })).move));
    },
    cdn.url.slice(0, -1),
  );
  expectLegal(moves[0]);
  expect(moves[1]).toBe('h2h4');
  expect(host.requests.filter((name) => name.startsWith('dist'))).toEqual(['dist/web/rookery.js']);
});

test('a game is reviewed', async () => {
  const { page } = await pageWithLibrary();
  const { black } = await page.evaluate(() =>
    rookery.review('1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#', { nodes: 3000 }),
  );
  expect(black.blunders).toBe(1);
});

test('what a browser cannot do is refused by name', async () => {
  const { page } = await pageWithLibrary();
  const reasons = await page.evaluate(() =>
    Promise.all(
      [
        ['stockfish'],
        ['mlp', { SyzygyPath: 'tables' }],
        ['potato', { Model: 'mine.gguf' }],
        ['mlp', { Model: 'missing.onnx' }],
        ['mlp', {}, { baseUrl: '/nowhere' }],
        [{ name: 'mine', evaluate: () => 0 }],
      ].map((args) => rookery.openEngine(...args).catch(({ message }) => message)),
    ),
  );
  expect(reasons).toEqual(
    [
      /no engine is named "stockfish"/,
      /SyzygyPath does not work in a browser/,
      /Model does not work in a browser/,
      /fixtures\/missing.onnx: the server answered 404/,
      /cannot start a worker from .*nowhere/,
      /give an evaluator as its module's URL/,
    ].map((cause) => expect.stringMatching(cause)),
  );
});
