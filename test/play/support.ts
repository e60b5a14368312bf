import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Chess } from 'chess.js';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { startRookery } from '../support/cli.ts';
import { CHROMIUM } from '../support/needs.ts';

/** The limit is there to end a hang, not to measure speed. */
const PATIENCE = { timeout: 90_000 };

export function eventually(read) {
  return expect.poll(read, PATIENCE);
}

/** `rookery play` on a free port, until the test ends. */
export async function startBoard(args = [], options = {}) {
  const run = startRookery(['play', '--port', 0, '--no-open', ...args], options);
  const failed = run.done.then(({ stderr }) => Promise.reject(new Error(stderr)));
  failed.catch(() => {});
  await Promise.race([once(run.child.stdout, 'data'), failed]);
  return { ...run, url: run.output.stdout.trim() };
}

let browser;
afterAll(async () => (await browser)?.close());

/** A page with storage of its own. A script's error, a blocked resource or a request elsewhere fails the test. */
export async function openPage(url, options = {}) {
  browser ??= chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu'] });
  const context = await (await browser).newContext({ viewport: { width: 1100, height: 720 }, ...options });
  context.setDefaultTimeout(PATIENCE.timeout);
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().stack));
  context.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  context.on(
    'request',
    (request) =>
      request.url().startsWith(new URL('.', url).href) ||
      request.url().startsWith('blob:') ||
      faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  await fenOf(page);
  return page;
}

/** Another tab of the same browser, at the page's address. */
export async function openTab(page, url = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await fenOf(tab);
  return tab;
}

export async function reload(page) {
  await page.reload();
  await fenOf(page);
}

export function heading(page, name) {
  return page.getByRole('heading', { name, exact: true }).waitFor();
}

/** Records what the page sends to engines, as `window.sent`, and what it receives, as `window.received`. */
export async function recordMessages(page) {
  await page.evaluate(() => {
    Object.assign(window, { sent: [], received: [] });
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        this.addEventListener('message', ({ data }) => window.received.push(JSON.parse(data)));
      }
      send(text) {
        window.sent.push(JSON.parse(text));
        super.send(text);
      }
    };
  });
}

export function fixture(name) {
  return JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8'));
}

/** Puts values into localStorage as JSON, and starts the page again. */
export async function loadStorage(page, values) {
  await page.evaluate((all) => {
    for (const [key, value] of Object.entries(all)) localStorage.setItem(key, JSON.stringify(value));
  }, values);
  await reload(page);
}

/** The records of one of the store's collections, as IndexedDB holds them. */
export function storedRecords(page, collection) {
  return page.evaluate(async (name) => {
    const settled = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await settled(indexedDB.open(`rookery.${name}`));
    return settled(database.transaction('records').objectStore('records').getAll());
  }, collection);
}

export async function openBoard(view = 'play', options = {}) {
  return openPage(`${(await startBoard(['--engine', 'mlp'])).url}#${view}`, options);
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}

export function cell(page, square) {
  return page.getByRole('gridcell', { name: new RegExp(`^${square},`) });
}

export async function centreOf(page, square) {
  const { x, y, width, height } = await cell(page, square).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** `move` is two squares, such as `e2e4`. */
export async function clickMove(page, move) {
  for (const square of [move.slice(0, 2), move.slice(2, 4)]) await page.mouse.click(...(await centreOf(page, square)));
}

export async function dragMove(page, move) {
  await page.mouse.move(...(await centreOf(page, move.slice(0, 2))));
  await page.mouse.down();
  await page.mouse.move(...(await centreOf(page, move.slice(2, 4))), { steps: 3 });
  await page.mouse.up();
}

export async function typeMove(page, text) {
  await page.getByLabel('Type a move').fill(text);
  await page.keyboard.press('Enter');
}

export function fenOf(page) {
  return page.locator('[data-fen]').getAttribute('data-fen');
}

export function movesOf(page) {
  return page.locator('.moves button').allTextContents();
}

export async function waitForPlies(page, count) {
  await page
    .locator('.moves button')
    .nth(count - 1)
    .waitFor();
}

/** The pieces that are drawn must come to be those of the position. */
export async function expectPiecesDrawn(page) {
  const pieces = new Chess(await fenOf(page)).board().flat().filter(Boolean);
  const drawn = () =>
    page
      .locator('[data-piece]:not([visibility=hidden])')
      .evaluateAll((all) => all.map(({ dataset }) => dataset.piece + dataset.square).sort());
  await eventually(drawn).toEqual(pieces.map(({ color, type, square }) => color + type + square).sort());
}

/** `choices` are radio buttons to check, `fields` are options by name, and `from` is a FEN or a PGN. */
export async function newGame(page, { choices = [], fields = {}, from = '', level = undefined } = {}) {
  await press(page, 'New game');
  for (const name of [...choices, ...(from ? ['FEN or PGN'] : [])]) {
    await page.getByRole('radio', { name, exact: true }).check();
  }
  if (level) await page.getByRole('slider').press(level);
  if (Object.keys(fields).length > 0) await page.getByText('Options of').click();
  for (const [name, value] of Object.entries(fields)) await page.getByLabel(name, { exact: true }).fill(String(value));
  if (from) await page.getByRole('textbox', { name: 'A FEN, or' }).fill(from);
  await press(page, 'Start');
}

export function pickFile(page, name, content) {
  return page.locator('input[type=file]').setInputFiles({ name, mimeType: '', buffer: Buffer.from(content) });
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFile(await download.path(), 'utf8');
}

/** Answers each of the engine's moves with one that chess.js finds legal, which also checks the engine's. */
export async function playAsWhite(page, count) {
  const referee = new Chess();
  for (let done = 0; done < count; done++) {
    const { from, to } = referee.move(referee.moves().at(done === 0 ? 9 : 0));
    await [clickMove, dragMove][done % 2](page, from + to);
    await waitForPlies(page, 2 * done + 2);
    referee.move((await movesOf(page)).at(-1));
    expect(await fenOf(page)).toBe(referee.fen());
    await expectPiecesDrawn(page);
  }
  return referee;
}
