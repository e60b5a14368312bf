import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect } from 'vitest';
import { ENGINES } from '../../engines/registry.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { ANNOTATED } from '../arena/review/support.ts';
import { rookery } from '../support/cli.ts';
import { testWithChromium as test } from '../support/needs.ts';
import { serveFolder } from '../support/static-host.ts';
import { reviewIsReady, treeOn } from './analysis.support.ts';
import {
  downloaded,
  eventually,
  fenOf,
  newGame,
  openBoard,
  openPage,
  pickFile,
  playAsWhite,
  press,
  reload,
  storedRecords,
  typeMove,
  waitForPlies,
} from './support.ts';
import { solveFirstStarter } from './views.support.ts';

let folder;

/** The site is built once, and served from a sub-path of a host that sets no special header. */
async function openSite(view = '') {
  if (!folder) {
    folder = mkdtempSync(join(tmpdir(), 'rookery site '));
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build/site.ts', folder], { cwd: assetPath('.') });
  }
  const host = await serveFolder(folder);
  return { host, page: await openPage(host.url + view) };
}
afterAll(() => folder && rmSync(folder, { recursive: true }));

test('the static site plays as the command does', async () => {
  const { page } = await openSite();
  expect(await page.evaluate(() => typeof SharedArrayBuffer)).toBe('undefined');
  await playAsWhite(page, 2);
  expect(page.workers()).toHaveLength(1);

  // The same core and model: at a fixed depth, the same line as the command's.
  const fen = 'r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2P2N2/PP1P1PPP/RNBQK2R w KQkq - 1 5';
  await newGame(page, { choices: ['mlp', 'Black'], from: fen });
  await waitForPlies(page, 1);
  const saved = async () =>
    (await storedRecords(page, 'games')).find(({ value }) => value.record.fen === fen)?.value.record.moves[0];
  await eventually(saved).toBeDefined();
  const [{ pv, score, depth, nodes }] = (await saved()).thinking.lines;
  const line = { pv, score, depth, nodes };
  expect(JSON.parse((await rookery(['move', '--fen', fen, '--depth', 2])).stdout)).toMatchObject(line);

  await page.getByRole('link', { name: 'Puzzles' }).click();
  await solveFirstStarter(page);
});

test('after one visit, every engine plays offline', async () => {
  const { host, page } = await openSite();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  host.close();
  await reload(page);
  for (const { name } of ENGINES) {
    await newGame(page, { choices: [name, 'Black', 'Move one'] });
    await waitForPlies(page, 1);
    expect(await page.locator('.notice.error').count()).toBe(0);
  }
});

test("the site reviews a file's game", async () => {
  const { page } = await openSite('#analysis');
  await press(page, 'Open a game');
  await pickFile(page, 'club.pgn.gz', gzipSync(Buffer.from(ANNOTATED, 'latin1')));
  await page.getByText('Réti, Richard').first().waitFor();
  await press(page, 'Review');
  await reviewIsReady(page);
  expect(await treeOn(page)).toContain('Nf6??');
  await page.locator('.engine-lines .line').nth(2).waitFor();
});

const dataFixture = (name) => readFileSync(assetPath(`test/data/fixtures/${name}`));

test('the site opens puzzle files, and names one that has none', async () => {
  const { page } = await openSite('#puzzles');
  const mate = '[Event "Réti\'s mate"]\n[FEN "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"]\n\n1. Ra8# 1-0\n';
  await pickFile(page, 'mine.pgn.gz', gzipSync(Buffer.from(mate, 'latin1')));
  await page.getByText("Réti's mate").waitFor();
  await pickFile(page, 'none.pgn', '1. e4 *');
  await page.getByText(/none.pgn holds no game that ends in checkmate/i).waitFor();
});

test("the site reads datasets as the server does, and gives back the user's own table", async () => {
  const [{ page }, served] = [await openSite('#dataset'), await openBoard('dataset')];
  const exported = async (tab, name, bytes, button = 'Download CSV') => {
    await pickFile(tab, name, bytes);
    await tab.getByText(name).first().waitFor();
    const [download] = await Promise.all([tab.waitForEvent('download'), press(tab, button)]);
    return readFileSync(await download.path());
  };
  for (const name of [
    'positions.csv',
    'games.pgn.zst',
    'games.zip',
    'evals.jsonl',
    'version-1.parquet',
    'version-1.rkd',
  ]) {
    expect(String(await exported(page, name, dataFixture(name))), name).toBe(
      String(await exported(served, name, dataFixture(name))),
    );
  }
  const table = 'Note;FEN;Best\r\nmine;6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1;a1a2\r\n';
  const parquet = await exported(page, 'mine.csv', table, 'Download Parquet');
  expect(String(await exported(served, 'mine.parquet', parquet))).toContain(`mine,${await fenOf(page)},a1a2`);
  await typeMove(page, 'Ra8');
  expect(await downloaded(page, 'Download CSV')).toBe(table.replace('a1a2', 'a1a8'));
});
