/**
 * Speaks UCI for an engine that runs in headless Chromium, so that `rookery bench` and `rookery match` can measure it there.
 * ENGINE is one of ours, or the script of a Web Worker that speaks UCI, such as a build of stockfish.js.
 *
 * usage: tsx scripts/browser-uci.ts ENGINE
 */
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import type { Line } from '../api/types.ts';
import { NEW_GAME } from '../core/chess/game.ts';
import { ENGINES } from '../engines/registry.ts';
import { parseGo, parsePosition, splitCommand } from '../protocol/messages/commands.ts';
import { makeBestMove, makeInfo } from '../protocol/messages/replies.ts';
import { assetPath } from '../runtime/os/paths.ts';
import { findProgram } from '../runtime/os/programs.ts';

/** Playwright answers the page's requests itself, so nothing listens at this address. */
const ORIGIN = 'http://localhost';

const [engine] = process.argv.slice(2);
const isOurs = ENGINES.some(({ name }) => name === engine);
const folder = isOurs ? assetPath('.') : dirname(engine);
const browser = await chromium.launch({ executablePath: process.env.ROOKERY_CHROMIUM ?? findProgram('chromium', []) });
const page = await browser.newPage();
await page.route('**/*', (route) => {
  const { pathname } = new URL(route.request().url());
  return route.fulfill(pathname === '/' ? { contentType: 'text/html', body: '' } : { path: join(folder, pathname) });
});
await page.goto(ORIGIN);
await page.exposeFunction('printLines', console.log);

const call = (code: string, ...args: unknown[]): Promise<unknown> =>
  page.evaluate(`${code}(...${JSON.stringify(args)})`);
let game = NEW_GAME;

async function translate(line: string): Promise<void> {
  const { name, rest = '' } = splitCommand(line) ?? {};
  if (name === 'uci') console.log(`id name Rookery ${engine} in Chromium\nuciok`);
  else if (name === 'isready') console.log('readyok');
  else if (name === 'ucinewgame') await call('engine.newGame');
  else if (name === 'position') game = parsePosition(rest, false);
  else if (name === 'go') {
    const { depth, nodes, moveTimeMs: movetime } = parseGo(rest).limits;
    const startedAt = performance.now();
    const { move, lines } = (await call('engine.play', game, { depth, nodes, movetime })) as {
      move: string;
      lines: Line[];
    };
    console.log(
      [...lines.map((each) => makeInfo(each, performance.now() - startedAt)), makeBestMove({ move })].join('\n'),
    );
  }
}

// The `info` lines of a worker are held back until its move, as ours are, since each costs a message to this process.
// Stockfish uses the whole of a `movetime`, so ours keeps no overhead back either.
const OPEN_OURS = `import('/dist/web/rookery.js').then(async ({ openEngine }) => { engine = await openEngine('${engine}', { 'Move Overhead': 0 }); })`;
const OPEN_WORKER = `worker = new Worker(${JSON.stringify(basename(engine))}); held = [];
  worker.onmessage = ({ data }) => held.push(data) && !data.startsWith('info') && printLines(held.splice(0).join('\\n')); 0`;
await page.evaluate(isOurs ? OPEN_OURS : OPEN_WORKER);
for await (const line of createInterface({ input: process.stdin })) {
  if (line === 'quit') break;
  await (isOurs ? translate(line) : call('worker.postMessage', line));
}
await browser.close();
