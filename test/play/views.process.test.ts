import axe from 'axe-core';
import { expect } from 'vitest';
import { testWithChromium as test } from '../support/needs.ts';
import {
  centreOf,
  clickMove,
  eventually,
  fenOf,
  heading,
  movesOf,
  openBoard,
  pickFile,
  press,
  waitForPlies,
} from './support.ts';
import { solveFirstStarter } from './views.support.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

test('solves a starter puzzle, and remembers it', async () => {
  const page = await openBoard('puzzles');
  await solveFirstStarter(page);
  await press(page, 'Next');
  await page.reload();
  await page.getByText(/^1 of \d+ solved/).waitFor();
  expect(await page.getByLabel('Number of the puzzle').inputValue()).toBe('2');
});

test("makes puzzles of a PGN's mates and of Lichess's rows, and plays on after a miss", async () => {
  const page = await openBoard('puzzles');
  const legal = '1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0';
  await pickFile(page, 'games.pgn', `[White "A"]\n\n1. d4 d5 1/2-1/2\n\n[White "${MARKUP}"]\n\n${legal}\n`);
  await page.getByText(MARKUP).waitFor();
  expect(await movesOf(page)).toEqual(['Bxd1']);
  await clickMove(page, 'a2a3');
  await heading(page, 'That is not it');
  await waitForPlies(page, 3);
  await clickMove(page, 'h2h3');
  await waitForPlies(page, 5);
  await press(page, 'Solution');
  await eventually(() => movesOf(page)).toEqual(['Bxd1', 'Bxf7+', 'Ke7', 'Nd5#']);
  await page.getByText('0 of 1 solved').waitFor();

  const row = 'p1,r3k3/7p/8/3N4/8/8/7P/4K3 b - - 0 1,h7h6 d5c7 e8d7 c7a8,900,fork';
  await pickFile(page, 'lichess.csv', `PuzzleId,FEN,Moves,Rating,Themes\n${row}\np2,bad,e2e4,1,x\n`);
  await page.getByText('lichess.csv:3: invalid FEN').waitFor();
  await press(page, 'Dismiss');
  await clickMove(page, 'd5c7');
  await waitForPlies(page, 3);
  await clickMove(page, 'c7a8');
  await heading(page, 'Solved');
});

test("every view fits a phone and passes axe's checks, light and dark, and a finger moves a piece", async () => {
  const page = await openBoard('play', { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  for (const square of ['e2', 'e4']) await page.touchscreen.tap(...(await centreOf(page, square)));
  await waitForPlies(page, 2);
  await page.evaluate(axe.source);
  const audit = async (what) => {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      expect(found, `${what}, ${colorScheme}`).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth), what).toBe(360);
  };
  for (const view of ['Analysis', 'Watch', 'Puzzles', 'Dataset', 'Play']) {
    await page.getByRole('link', { name: view }).click();
    await eventually(() => page.title()).toContain(view);
    await fenOf(page);
    await audit(view);
  }
  await press(page, 'Games');
  await page.locator('.saved-row').waitFor();
  await audit('the saved games');
  await press(page, 'Close');
  await press(page, 'New game');
  await page.getByText('Options of').click();
  await audit('the form');
});
