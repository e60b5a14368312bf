import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { ENGINES } from '../../engines/registry.ts';
import { CHROMIUM } from '../support/needs.ts';
import { expectLegal } from '../support/uci.ts';

let browser;
afterAll(async () => (await browser)?.close());

/** An error that a script does not catch fails the test. */
export async function visit(url) {
  browser ??= chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu'] });
  const context = await (await browser).newContext();
  context.setDefaultTimeout(90_000);
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().stack));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** The page must have the library as `window.rookery`. */
export async function expectEveryEnginePlays(page) {
  await page.waitForFunction(() => window.rookery);
  for (const { name } of ENGINES) {
    const { move, notices } = await page.evaluate(async (name) => {
      const engine = await rookery.openEngine(name);
      return engine.play({ moves: ['e4'] }, { depth: 2 }).finally(() => engine.close());
    }, name);
    expectLegal(move, undefined, ['e2e4']);
    expect(notices.join(), name).not.toMatch(/error/);
  }
  expect(await abortAndSearchAgain(page)).toMatchObject({ depth: 3 });
}

/** Gives the result of the search after an aborted one, and how many workers the page started for both. */
export async function abortAndSearchAgain(page, options = {}) {
  let workers = 0;
  page.on('worker', () => workers++);
  const { aborted, next } = await page.evaluate(async (options) => {
    const engine = await rookery.openEngine('mlp', options);
    const stopper = new AbortController();
    const aborted = await engine.analyse(
      {},
      { signal: stopper.signal, onInfo: ({ depth }) => depth > 9 && stopper.abort() },
    );
    return { aborted, next: await engine.play({}, { depth: 3 }).finally(() => engine.close()) };
  }, options);
  expectLegal(aborted.move);
  expect(aborted.depth).toBeGreaterThan(9);
  return { ...next, workers };
}
