import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal, rookery, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { fakePlayer, linesOf } from '../../support/fake-engine.ts';
import { gamesIn, optimist, pessimist, QUICK } from './support.ts';

function folderWithBook(name, text) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, name), text);
  return cwd;
}

test('repeated games end no sequential test, and the match stops when the book gives nothing else', async () => {
  const cwd = folderWithBook('book.pgn', '1. e4 *\n\n1. d4 *\n\n1. c4 *\n');
  const flags = ['--book', 'book.pgn', '--sprt', '-50,50'];
  const result = await rookeryJson(['match', optimist(), pessimist(), ...QUICK, ...flags], { cwd });
  expect(result).toMatchObject({ games: 26, repeats: 20, pairs: 3, pentanomial: [0, 0, 0, 0, 3] });
  expect(result).toMatchObject({ sprt: { accepted: null }, bookExhausted: true, complete: true });
  expect(result.eloLow).toBeLessThan(0);
});

test('a game that reaches --max-plies is a draw, and its PGN gives the time for each move', async () => {
  const cwd = scratchFolder();
  const flags = ['--games', 2, '--max-plies', 6, '--movetime', 2500, '--concurrency', 1, '--pgn', 'g.pgn', '--json'];
  const result = await rookeryJson(['match', fakePlayer(), fakePlayer(), ...flags], { cwd });
  expect(result).toMatchObject({ draws: 2, cutShort: 2, unfinished: 0, score: 0.5, pairs: 1, elo: 0 });
  const tags = { Result: '1/2-1/2', Termination: 'adjudication', BookPlies: '3', TimeControl: '2.5/move' };
  expect(gamesIn(join(cwd, 'g.pgn'))).toMatchObject([tags, tags]);
});

test('games that would end within the book are refused', async () => {
  const args = ['match', fakePlayer(), fakePlayer(), '--max-plies', 10, '--book-plies', 10];
  await expectRefusal(args, /--max-plies 10 ends games within the book/);
});

test('a flag that falls against a bare king is a draw, and still a fault of its engine', async () => {
  const cwd = folderWithBook('book.epd', '7k/8/8/8/8/8/8/KR6 w - -\n');
  const flags = ['--book', 'book.epd', '--games', 2, '--tc-a', 0.01, '--depth-b', 1, '--concurrency', 1, '--json'];
  const result = await rookeryJson(['match', fakePlayer({ fault: 'late' }), fakePlayer(), ...flags], { cwd });
  expect(result).toMatchObject({ wins: 0, draws: 1, losses: 1, players: [{ timeLosses: 2 }, { timeLosses: 0 }] });
});

test('an engine that needs longer than --hang-timeout for its depth stops the match, and loses no game', async () => {
  const flags = ['--depth', 200, '--hang-timeout', 3, '--concurrency', 1];
  const { code, stdout, stderr } = await rookery([
    'match',
    fakePlayer({ fault: 'until-stop' }),
    fakePlayer(),
    ...flags,
  ]);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/Fake was still searching after 3 s: raise --hang-timeout/);
});

test('a match stops when an engine comes back as another version', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'engine'), `#!/bin/sh\nexec ${fakePlayer({ fault: 'crash' })} name=Build$$\n`, {
    mode: 0o755,
  });
  const { code, stderr } = await rookery(['match', optimist(), './engine', ...QUICK, '--games', 4], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/has played as Build\d+ and as Build\d+/)]);
});

test('an engine whose threads need every core plays one game at a time', async () => {
  const cwd = scratchFolder();
  const flags = ['--option-a', 'threads=1024', '--games', 4, '--depth', 1, '--adjudicate-win', '100,1', '--json'];
  await rookeryJson(['match', optimist({ threads: 1024, pids: 'pids' }), pessimist(), ...flags], { cwd });
  // One process is started to check the engine, and one plays.
  expect(linesOf(join(cwd, 'pids'))).toHaveLength(2);
});
