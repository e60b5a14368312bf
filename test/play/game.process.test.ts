import { Chess } from 'chess.js';
import { expect } from 'vitest';
import { ENGINES } from '../../engines/registry.ts';
import { testWithChromium as test } from '../support/needs.ts';
import {
  cell,
  centreOf,
  clickMove,
  downloaded,
  dragMove,
  eventually,
  expectPiecesDrawn,
  fenOf,
  movesOf,
  newGame,
  openBoard,
  playAsWhite,
  press,
  recordMessages,
  reload,
  typeMove,
  waitForPlies,
} from './support.ts';

/** What each engine must show of its thinking, beyond the evaluation. */
const THINKING = {
  human: ['.likelihood'],
  policy: ['.likelihood', '.arrow.likely'],
  potato: ['.attempt q', '.attempt .verdict'],
};

for (const { name } of ENGINES) {
  test(`plays against ${name} by click and by drag, and shows it think`, async () => {
    const page = await openBoard();
    await newGame(page, { choices: [name] });
    const referee = await playAsWhite(page, 2);
    for (const part of THINKING[name] ?? ['.line']) expect(await page.locator(part).count(), part).toBeGreaterThan(0);
    expect(await page.locator('.evaluation-bar').getAttribute('aria-label')).toMatch(/for White: .*\d/);

    const saved = new Chess();
    saved.loadPgn(await downloaded(page, 'Download PGN'));
    expect(saved.history()).toEqual(referee.history());
    expect(saved.getHeaders().Black).toContain(name);
  });
}

test('promotes by keyboard alone, and tells a screen reader', async () => {
  const page = await openBoard();
  await newGame(page, { from: '6k1/4P2p/8/8/8/8/7P/K7 w - - 0 1' });
  await page.getByRole('button', { name: 'Sound' }).focus();
  const keys = async (list) => {
    for (const key of list.split(' ')) await page.keyboard.press(key);
  };
  await keys('Tab ArrowUp ArrowUp ArrowUp ArrowUp ArrowUp Enter');
  expect(await cell(page, 'e7').getAttribute('aria-selected')).toBe('true');
  expect(await page.getByRole('gridcell', { name: 'legal move' }).getAttribute('aria-label')).toMatch(/^e8, empty/);
  await keys('ArrowUp Enter Escape');
  expect(await movesOf(page)).toEqual([]);

  await page.evaluate(() => {
    const region = document.getElementById('announcement');
    window.heard = [];
    new MutationObserver(() => window.heard.push(region.textContent)).observe(region, {
      subtree: true,
      characterData: true,
    });
  });
  await keys('ArrowDown Space ArrowUp Space ArrowDown ArrowDown Enter');
  await waitForPlies(page, 2);
  expect((await movesOf(page))[0]).toBe('e8=R+');
  expect(await page.evaluate(() => window.heard)).toEqual([
    'White: e8 promotes to rook, check.',
    expect.stringMatching(/^Black: king [fg]7\.$/),
  ]);
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('e8, white rook');
});

test('refuses illegal moves, browses, flips, takes back, resigns, and keeps the game over a reload', async () => {
  const page = await openBoard();
  await newGame(page, { choices: ['Black'], from: '1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6 5. c3' });
  const isFlipped = async () => (await centreOf(page, 'a8'))[1] > (await centreOf(page, 'a1'))[1];
  expect(await isFlipped()).toBe(true);
  await dragMove(page, 'f6f4');
  await clickMove(page, 'e4e5');
  await typeMove(page, 'Qh4');
  expect(await page.getByLabel('Type a move').evaluate((input) => input.validationMessage)).toMatch(/illegal/);
  expect(await movesOf(page)).toHaveLength(9);
  await expectPiecesDrawn(page);

  await clickMove(page, 'e8h8');
  await waitForPlies(page, 11);
  const [moves, fen] = [await movesOf(page), await fenOf(page)];
  expect(moves[9]).toBe('O-O');
  await page.reload();
  expect([await fenOf(page), await movesOf(page)]).toEqual([fen, moves]);

  await page.keyboard.press('Home');
  expect(await fenOf(page)).toBe(new Chess().fen());
  await page.keyboard.press('End');
  await page.keyboard.press('f');
  expect(await isFlipped()).toBe(false);
  await press(page, 'Take back');
  expect(await movesOf(page)).toEqual(moves.slice(0, 9));
  await expectPiecesDrawn(page);
  await press(page, 'Resign');
  await press(page, 'Yes, resign');
  expect(await downloaded(page, 'Download PGN')).toMatch(/Result "1-0".*5\. c3 1-0/s);
});

test('stays usable while an engine thinks, and a move taken back gets no late answer', async () => {
  const page = await openBoard();
  await newGame(page, { choices: ['30+0'], level: 'End', fields: { MultiPV: 3 } });
  await typeMove(page, 'a3');
  await page.locator('.line').nth(2).waitFor();
  await page.getByText('mlp is thinking').waitFor();
  await press(page, 'Take back');
  await typeMove(page, 'nf3');
  await eventually(() => page.locator('.line').count()).toBe(3);
  expect(await movesOf(page)).toEqual(['Nf3']);
});

test('a clock runs from the second move, outlasts a reload, and loses when it falls', async () => {
  const page = await openBoard();
  await page.clock.install();
  await reload(page);
  await newGame(page, { choices: ['10+5'] });
  const clock = () => page.getByRole('timer', { name: 'White' }).textContent();
  await page.clock.fastForward('02:00');
  await typeMove(page, 'e4');
  await waitForPlies(page, 2);
  await page.clock.fastForward('04:06');
  await page.reload();
  expect(await clock()).toMatch(/^5:/);
  await page.clock.fastForward('06:00');
  await page.getByText('Black wins on time', { exact: true }).waitFor();
  expect(await clock()).toBe('0:00.0');
});

test('names the fault in a FEN or a PGN, and castles in Chess960', async () => {
  const page = await openBoard();
  await newGame(page, { from: '8/8/8/8/8/8/8/K7 w - - 0 1' });
  await page.getByText('Black has no king').waitFor();
  await press(page, 'Cancel');
  await newGame(page, { from: '7k/8/8/8/8/8/8/KR6 w - - 0 1\n1. e4' });
  await page.getByText('"e4" is illegal').waitFor();
  await press(page, 'Cancel');
  await newGame(page, { from: '[Variant "Chess960"]\n[FEN "1k5r/ppp5/8/8/8/8/PPP5/1K5R w Kk - 0 1"]\n\n*' });
  await clickMove(page, 'b1h1');
  await waitForPlies(page, 2);
  expect(await downloaded(page, 'Download PGN')).toMatch(/Variant "Chess960".*1\. O-O /s);
});

test('two engines play until paused, with a graph, and on to mate', async () => {
  const page = await openBoard('watch');
  await page.clock.install();
  await recordMessages(page);
  await press(page, 'New game');
  await page.getByRole('group', { name: 'Black' }).getByRole('radio').last().check();
  await press(page, 'Start');
  await waitForPlies(page, 12);
  await press(page, 'Pause');
  const moves = await movesOf(page);
  await page.getByRole('radio', { name: 'Fast' }).check();
  // Once every search has been answered and every timer has fired, nothing is left that could make a move.
  const count = (list, type) =>
    page.evaluate(([list, type]) => window[list].filter((each) => each.type === type).length, [list, type]);
  const searches = await count('sent', 'think');
  await eventually(() => count('received', 'move')).toBe(searches);
  await page.clock.runFor(5000);
  expect([await movesOf(page), await count('sent', 'think')]).toEqual([moves, searches]);
  const lines = await page.locator('.graph polyline').evaluateAll((all) => all.map(({ points }) => points.length));
  expect(lines[0] + lines[1]).toBe(moves.length - 8);
  await press(page, 'Resume');
  await waitForPlies(page, moves.length + 1);

  await newGame(page, { from: '6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1' });
  await page.getByText('White wins by checkmate', { exact: true }).waitFor();
  expect(await page.locator('.evaluation-bar').textContent()).toBe('1–0');
});
