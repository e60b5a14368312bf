import axe from 'axe-core';
import { describe, expect } from 'vitest';
import { ANNOTATED, MARKUP, SCHOLAR } from '../arena/review/support.ts';
import { testWithChromium as test } from '../support/needs.ts';
import { paste, reviewIsReady, treeOn } from './analysis.support.ts';
import {
  cell,
  centreOf,
  clickMove,
  downloaded,
  eventually,
  fenOf,
  fixture,
  heading,
  loadStorage,
  movesOf,
  newGame,
  openBoard,
  openTab,
  pickFile,
  press,
  reload,
  storedRecords,
  typeMove,
  waitForPlies,
} from './support.ts';

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const tab = (page, name) => page.getByRole('radio', { name }).check();

async function audit(page, what) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    what,
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth), what).toBe(page.viewportSize().width);
}

describe.each([
  ['a desktop', {}],
  ['a phone', { ...PHONE, colorScheme: 'dark' }],
])('on %s', (_, options) => {
  test("a file's game is reviewed, its error is retried, and the download has everything", async () => {
    const page = await openBoard('analysis', options);
    await page.getByRole('switch').uncheck();
    await press(page, 'Open a game');
    await pickFile(page, 'club.pgn', Buffer.from(`[White "First"]\n\n1. d4 *\n\n${ANNOTATED}`, 'latin1'));
    await page.getByRole('searchbox').fill('réti');
    await audit(page, 'the games of a file');
    await page.locator('.saved-row button').click();
    await page.getByText(`Sicilian ${MARKUP}`).waitFor();
    await press(page, 'Review');
    await reviewIsReady(page);
    expect(await page.locator('.graph .dot.blunder').count()).toBe(1);
    await page.locator('.tree .blunder').click();
    await page.getByText(/It allows a mate; .* At 1100, \d+% of players choose Nf6/).waitFor();
    await audit(page, 'the moves');
    const pgn = (await downloaded(page, 'Download PGN')).replaceAll('\n', ' ');
    for (const kept of ['Réti', '{Round one.}', '[%clk 0:05:00]', '( 2. c3 )', 'Nf6 $4 {Oops [%eval #1]'])
      expect(pgn).toContain(kept);

    await tab(page, 'Summary');
    await audit(page, 'the summary');
    await press(page, 'Retry as Black');
    await heading(page, 'Find the better move');
    await clickMove(page, 'a7a6');
    await heading(page, 'a6 is not it');
    await audit(page, 'the drill');
    await typeMove(page, 'g6');
    await heading(page, 'g6 is a good move');
    await press(page, 'Finish');

    await tab(page, 'People');
    await page.locator('.likelihood', { hasText: 'Qxf7#' }).waitFor();
    await audit(page, 'what people play');
    await reload(page);
    expect(await page.locator('.tree .blunder').count()).toBe(1);
  });

  test('a position is set up, and played from', async () => {
    const page = await openBoard('analysis', options);
    await press(page, 'Set up a position');
    await press(page, 'Clear');
    await press(page, 'White king');
    await press(page, 'e1, empty');
    await press(page, 'Analyse');
    await page.locator('.fault', { hasText: /Black .*king|king.* Black/i }).waitFor();
    await audit(page, 'the editor');
    await page.getByRole('button', { name: 'e8, empty' }).press('k');
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('q');
    await tab(page, 'Black');
    await press(page, 'Analyse');
    await eventually(() => fenOf(page)).toBe('3qk3/8/8/8/8/8/8/4K3 b - - 0 1');
    await press(page, 'Play from here');
    await eventually(() => page.title()).toContain('Play');
    await typeMove(page, 'Qd5');
    await waitForPlies(page, 2);
  });
});

test('variations are made, walked by keyboard, promoted, deleted and saved, beside live lines', async () => {
  const page = await openBoard('analysis');
  await page.locator('.engine-lines .line').nth(2).waitFor();
  await page.locator('.arrow.best').first().waitFor({ state: 'attached' });
  await page.getByRole('switch').uncheck();
  for (const move of ['e2e4', 'e7e5']) await clickMove(page, move);
  await press(page, 'Previous move');
  await clickMove(page, 'c7c5');
  await page.getByText('Sicilian Defence').waitFor();
  expect(await treeOn(page)).toEqual(['1.e4', 'e5', '1…c5']);
  await page.keyboard.press('ArrowUp');
  await page.getByText("King's Pawn Game").waitFor();
  await page.keyboard.press('ArrowDown');
  await press(page, 'Edit this move');
  await page.getByLabel('Comment').fill('Sharp} 2. a3');
  await press(page, 'Make main line');
  await eventually(() => storedRecords(page, 'analyses')).toMatchObject([{ value: { stamp: { revision: 5 } } }]);
  await reload(page);
  expect(await downloaded(page, 'Download PGN')).toContain('1. e4 c5 {Sharp) 2. a3} ( 1... e5 ) *');
  await press(page, 'Edit this move');
  await press(page, 'Delete from here');
  expect(await treeOn(page)).toEqual(['1.e4', 'e5']);
  await press(page, 'Undo');
  expect(await treeOn(page)).toEqual(['1.e4', 'c5', '1…e5']);

  await paste(page, '1. e4 e4');
  await page.getByText('"e4" is illegal').waitFor();
  await press(page, 'Cancel');
  await paste(page, '4k3/8/8/8/8/8/4P3/4K3 w - - 0 1');
  await eventually(() => treeOn(page)).toEqual([]);
  await press(page, 'Saved analyses');
  await page.locator('.saved-row > button:first-child').nth(1).click();
  await eventually(() => treeOn(page)).toHaveLength(3);
});

test('when two tabs change one analysis, both versions are kept', async () => {
  const page = await openBoard('analysis');
  await page.getByRole('switch').uncheck();
  await typeMove(page, 'e4');
  await eventually(() => storedRecords(page, 'analyses')).toHaveLength(1);
  const other = await openTab(page);
  await typeMove(other, 'c5');
  await typeMove(page, 'e5');
  const saved = async () =>
    (await storedRecords(page, 'analyses')).map(({ value }) => value.pgn.split('\n\n')[1].trim()).sort();
  await eventually(saved).toEqual(['1. e4 c5 *', '1. e4 e5 *']);
  for (const each of [page, other]) await reload(each);
  expect([await treeOn(page), await treeOn(other)]).toEqual([
    ['1.e4', 'e5'],
    ['1.e4', 'c5'],
  ]);
});

test('a saved analysis opens with its review', async () => {
  const page = await openBoard('analysis');
  await page.evaluate(() => localStorage.setItem('rookery.open.analysis', 'saved'));
  await loadStorage(page, { 'rookery.analyses.journal.1': fixture('analysis-v2.json') });
  expect(await treeOn(page)).toEqual(['1.g4??', '1.e4']);
  expect(await fenOf(page)).toContain('4P3');
});

test('arrows are drawn by mouse, by keyboard and in drawing mode, and are saved in the comment', async () => {
  const page = await openBoard('analysis');
  await page.getByRole('switch').uncheck();
  const drag = async (from, to, button) => {
    await page.mouse.move(...(await centreOf(page, from)));
    await page.mouse.down({ button });
    await page.mouse.move(...(await centreOf(page, to)), { steps: 2 });
    await page.mouse.up({ button });
  };
  await drag('e2', 'e4', 'right');
  await drag('a2', 'a3', 'right');
  await drag('a2', 'a3', 'right');
  await cell(page, 'd4').press('a');
  await page.keyboard.press('a');
  await press(page, 'Draw arrows');
  await drag('g1', 'f3', 'left');
  expect(await page.locator('.arrows .drawn').count()).toBe(3);
  expect(await downloaded(page, 'Download PGN')).toContain('{[%csl Gd4][%cal Ge2e4,Gg1f3]} *');
});

test('a game has a hint, premoves, sounds and its opening, and goes on to its review', async () => {
  const page = await openBoard();
  await page.evaluate(() => {
    window.tones = 0;
    OscillatorNode.prototype.start = () => window.tones++;
    OscillatorNode.prototype.stop = () => {};
    // The engine's moves are held back until the test lets them through.
    const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, 'onmessage');
    Object.defineProperty(WebSocket.prototype, 'onmessage', {
      set(listener) {
        set.call(this, async (event) => listener(await Promise.resolve(window.gate).then(() => event)));
      },
    });
  });
  const hold = () =>
    page.evaluate(() => {
      window.gate = new Promise((resolve) => Object.assign(window, { release: resolve }));
    });
  await hold();
  await clickMove(page, 'e2e4');
  await clickMove(page, 'b1c3');
  expect(await page.locator('.cell.marked').count()).toBe(2);
  await page.evaluate(() => window.release());
  await waitForPlies(page, 4);
  expect((await movesOf(page))[2]).toBe('Nc3');
  const tones = await page.evaluate(() => window.tones);
  expect(tones).toBeGreaterThan(2);

  await press(page, 'Sound');
  await hold();
  await clickMove(page, 'h2h3');
  // No reply can make this capture legal, so the premove is dropped.
  await clickMove(page, 'a1a8');
  await page.evaluate(() => window.release());
  await waitForPlies(page, 6);
  await page.getByText('Your move').waitFor();
  expect([(await movesOf(page)).length, await page.evaluate(() => window.tones)]).toEqual([6, tones]);

  await newGame(page, { from: SCHOLAR.split(' 4.')[0] });
  await page.getByText("Bishop's Opening").waitFor();
  await press(page, 'Hint');
  await page.getByText('Hint: queen takes f7, checkmate').waitFor({ state: 'attached' });
  await typeMove(page, 'Qxf7');
  await press(page, 'Review');
  await reviewIsReady(page);
  expect((await treeOn(page)).slice(-2)).toEqual(['Nf6??', '4.Qxf7#']);
});
