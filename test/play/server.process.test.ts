import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { testWithChromium } from '../support/needs.ts';
import { eventually, newGame, openPage, press, startBoard, typeMove, waitForPlies } from './support.ts';

/** Linux lists them. */
function childrenOf({ pid }) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
}
const LISTS_CHILDREN = existsSync(`/proc/self/task/${process.pid}/children`);

testWithChromium(
  'the page recovers from a dead engine; closing the tab or Ctrl-C ends the engines',
  async (context) => {
    context.skip(!LISTS_CHILDREN, 'this system does not list child processes in /proc');
    const { url, child, done } = await startBoard(['--engine', 'mlp']);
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
