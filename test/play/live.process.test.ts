import { expect } from 'vitest';
import { scratchFolder, startRookery } from '../support/cli.ts';
import { testWithChromium as test } from '../support/needs.ts';
import { eventually, fenOf, openPage, press } from './support.ts';

test('a running tournament is shown with its moves, standings and tests, and the last state stays', async () => {
  const flags = [
    '--movetime',
    60,
    '--games',
    1000,
    '--max-plies',
    20,
    '--concurrency',
    1,
    '--sprt',
    '0,5',
    '--live',
    '--pgn',
    'games.pgn',
    '--name-a',
    '<i>A</i>',
  ];
  const run = startRookery(['tournament', 'mlp', 'mlp', 'mlp', ...flags], { cwd: scratchFolder() });
  await eventually(() => run.output.stderr).toMatch(/shown at http:\/\/127.0.0.1:\d+\//);
  const page = await openPage(/http\S+/.exec(run.output.stderr)[0], { viewport: { width: 360, height: 740 } });
  const seen = new Set();
  await eventually(async () => seen.add(await fenOf(page)).size).toBeGreaterThan(3);
  await page.getByText(/[1-9]\d* of 3,000 games/).waitFor();
  await page.getByRole('rowheader', { name: '<i>A</i>' }).first().waitFor();
  expect(await page.getByRole('meter').count()).toBe(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page
    .getByRole('button', { name: /Draw by the limit/ })
    .first()
    .click();
  await page.getByRole('img', { name: 'Result: ½–½' }).waitFor();
  await press(page, 'Follow the play');

  run.child.kill('SIGINT');
  expect((await run.done).code).toBe(130);
  await page.getByText(/games: (ended|the command has stopped)/).waitFor();
  await page.getByRole('table', { name: 'Standings' }).waitFor();
});
