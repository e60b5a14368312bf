import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitGames } from '../../../core/chess/pgn-parser.ts';
import { replayPgn } from '../../../core/chess/pgn-replay.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder, startRookery } from '../../support/cli.ts';
import { eventually, fakePlayer, linesOf } from '../../support/fake-engine.ts';
import { testWithRedis } from '../../support/needs.ts';
import { startRedis, startWorker } from '../../support/redis.ts';
import { gamesIn, optimist, pessimist, QUICK } from '../match/support.ts';

const level = (name) => fakePlayer({ name });
const SHORT = [...QUICK, '--max-plies', 8];
const keysIn = (path) => gamesIn(path).map(({ White, Black, Round }) => `${White} ${Black} ${Round}`);

test('a round robin gives the table that its PGN bears out', async () => {
  const cwd = scratchFolder();
  const players = [level('<b>'), pessimist(), optimist()];
  const flags = [
    '--games',
    4,
    '--pgn',
    'games.pgn',
    '--anchor',
    '<B>=1500',
    '--report',
    'r.html',
    '--report-moves',
    1,
    '--judge-depth',
    1,
  ];
  const result = await rookeryJson(['tournament', ...players, ...SHORT, ...flags], { cwd });
  expect(result).toMatchObject({ games: 12, complete: true });
  expect(result.players.map(({ name, points }) => [name, points])).toEqual([
    ['Optimist', 6],
    ['<b>', 4],
    ['Pessimist', 2],
  ]);
  const games = gamesIn(join(cwd, 'games.pgn'));
  for (const { name, points } of result.players) {
    const won = games.filter(({ White, Black, Result }) => name === { '1-0': White, '0-1': Black }[Result]);
    const drawn = games.filter(({ White, Black, Result }) => Result === '1/2-1/2' && [White, Black].includes(name));
    expect(won.length + drawn.length / 2).toBe(points);
  }
  // The lead x solves 1 / (1 + 10^(-x/400)) + 1 / (1 + 10^(-2x/400)) = 1.5.
  expect(result.players.map(({ elo }) => Math.round(elo))).toEqual([1631, 1500, 1369]);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).not.toContain('<b>');

  const { stdout } = await rookery(['tournament', ...players, ...SHORT, ...flags.slice(0, 6), '--no-json'], { cwd });
  expect(stdout).toMatch(/1\. Optimist +1631 +± \d+ +6 +8 +75\.0% +\+4 =4 -0/);
  expect(stdout).toMatch(/3\. Pessimist +0\/4 +2\/4 +-/);
});

test('a finished tournament takes a new player and more games, and replays nothing', async () => {
  const cwd = scratchFolder();
  const pgn = join(cwd, 'games.pgn');
  const run = (players, ...flags) => ['tournament', ...players, ...SHORT, '--pgn', pgn, ...flags];
  await rookeryJson(run([optimist(), pessimist()], '--games', 2));
  const first = readFileSync(pgn, 'utf8');
  const result = await rookeryJson(run([level('New'), pessimist(), optimist()], '--games', 4));
  expect(result.players.map(({ name, points }) => [name, points])).toEqual([
    ['Optimist', 6],
    ['New', 4],
    ['Pessimist', 2],
  ]);
  const whole = readFileSync(pgn, 'utf8');
  expect(whole.startsWith(first)).toBe(true);
  expect(keysIn(pgn)).toHaveLength(12);

  await expectRefusal(run([optimist(), pessimist()], '--depth-b', 2), /Pessimist had other files, options or limits/);
  await expectRefusal(run([optimist(), pessimist()], '--seed', 2), /another book or other rules/);
  expect(readFileSync(pgn, 'utf8')).toBe(whole);
  expect((await rookeryJson(run([optimist(), pessimist()], '--seed', 2, '--games', 2, '--force'))).games).toBe(2);
  writeFileSync(pgn, '1. e4 *');
  await expectRefusal(run([optimist(), pessimist()]), /games.pgn exists/);
});

const MANY = ['--games', 40, '--depth', 1, '--max-plies', 30, '--json'];
const gamesSoFar = (pgn) => linesOf(`${pgn}.partial`).filter((line) => line.startsWith('[Event')).length;

test('a killed tournament resumes, and has each game exactly once', async () => {
  const pgn = join(scratchFolder(), 'games.pgn');
  const args = ['tournament', level('A'), level('B'), level('C'), ...MANY, '--concurrency', 2, '--pgn', pgn];
  const run = startRookery(args);
  await eventually(() => gamesSoFar(pgn)).toBeGreaterThan(20);
  run.child.kill('SIGKILL');
  await run.done;
  const { stdout, stderr } = await rookery(args);
  expect(stderr).toMatch(/resuming after \d+ games/);
  expect([JSON.parse(stdout).games, keysIn(pgn).length, new Set(keysIn(pgn)).size]).toEqual([120, 120, 120]);
});

testWithRedis('on a queue, neither a lost worker nor a killed run loses or repeats a game', async () => {
  const pgn = join(scratchFolder(), 'games.pgn');
  const { url } = await startRedis();
  const allowed = ['A', 'B', 'C'].map((name) => `${name}=${level(name)}`);
  const [lost] = await Promise.all([startWorker(url, ...allowed), startWorker(url, ...allowed)]);
  const args = ['tournament', 'A', 'B', 'C', ...MANY, '--games', 20, '--concurrency', 4, '--queue', url, '--pgn', pgn];
  const run = startRookery(args);
  await eventually(() => gamesSoFar(pgn)).toBeGreaterThan(4);
  run.child.kill('SIGKILL');
  await run.done;
  const [rerun, saved] = [startRookery(args), gamesSoFar(pgn)];
  await eventually(() => gamesSoFar(pgn)).toBeGreaterThan(saved + 4);
  lost.child.kill('SIGKILL');
  expect([JSON.parse((await rerun.done).stdout).games, keysIn(pgn).length, new Set(keysIn(pgn)).size]).toEqual([
    60, 60, 60,
  ]);
});

test('a gauntlet pairs the first player with each other, and each may have its own flags', async () => {
  const flags = ['--gauntlet', '--games', 2, '--name-c', 'Third', '--nodes-d', 5];
  const { players, pairings } = await rookeryJson(['tournament', ...Array(4).fill(level('Same')), ...SHORT, ...flags]);
  expect(pairings.map((match) => match.players.map(({ name }) => name).join())).toEqual([
    'Same,Same (2)',
    'Same,Third',
    'Same,Same (3)',
  ]);
  expect(players.map(({ games, limits }) => [games, limits])).toEqual([
    [6, 'depth 1'],
    [2, 'depth 1'],
    [2, 'depth 1'],
    [2, '5 nodes'],
  ]);
});

test("players come from Cute Chess's engines.json, and run in their own folders", async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'home'));
  copyFileSync(assetPath('test/support/fake-engine.mjs'), join(cwd, 'home/engine.mjs'));
  symlinkSync(assetPath('node_modules'), join(cwd, 'node_modules'), 'junction');
  const command = `"${process.execPath}" engine.mjs log=heard.log threads=2`;
  const entries = [
    {
      name: 'Mine',
      command,
      workingDirectory: 'home',
      protocol: 'uci',
      options: [{ name: 'Threads', value: 2, default: 1 }],
    },
    { name: 'Old', command: 'old', protocol: 'xboard' },
    { name: 'Other', command: level('x'), protocol: 'uci' },
  ];
  writeFileSync(join(cwd, 'engines.json'), JSON.stringify(entries));
  const all = await rookery(['tournament', 'engines.json', ...SHORT, '--games', 2], { cwd });
  expect(JSON.parse(all.stdout).players.map(({ name }) => name)).toEqual(['Mine', 'Other']);
  expect(all.stderr).toMatch('skipped "Old": its protocol is xboard');
  expect(linesOf(join(cwd, 'home/heard.log'))).toContain('setoption name Threads value 2');
  await expectRefusal(['tournament', '--engines', 'engines.json', 'mine', 'old'], /"old" of engines.json cannot play/, {
    cwd,
  });
});

test('Chess960 is played from its own starts, with castling', async () => {
  const pgn = join(scratchFolder(), 'games.pgn');
  const result = await rookeryJson([
    'match',
    'mlp',
    'mlp',
    '--chess960',
    '--depth',
    3,
    '--games',
    8,
    '--max-plies',
    50,
    '--concurrency',
    1,
    '--pgn',
    pgn,
    '--json',
  ]);
  expect(result).toMatchObject({ games: 8, illegalMoves: 0, crashes: 0 });
  const games = splitGames(readFileSync(pgn, 'utf8'));
  for (const game of games) expect(replayPgn(game).position.chess960).toBe(true);
  expect(new Set(games.map(({ tags }) => tags.get('FEN'))).size).toBe(4);
  expect(games.flatMap(({ moves }) => moves).some((san) => san.startsWith('O-O'))).toBe(true);
});

test.each([
  [['mlp'], /takes 2 to 100 players, not 1/],
  [['mlp', 'mlp', '--depth-c', 1], /--depth-c is for a player that is not there/],
  [[level('A'), level('B'), '--anchor', 'C=1'], /--anchor takes one of "A", "B", not "C"/],
  [[level('A'), level('B'), '--chess960'], /A does not play Chess960/],
  [['missing.json'], /missing.json/],
])('refuses %j', async (args, cause) => {
  await expectRefusal(['tournament', ...args], cause);
});
