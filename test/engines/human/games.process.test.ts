import { join } from 'node:path';
import { expect, test } from 'vitest';
import { START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { scratchFile } from '../../data/support.ts';
import { rookery, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { expectLegal, readyEngine } from '../../support/uci.ts';
import { ask } from './support.ts';

const PACED = ['setoption name HumanPace value true', 'setoption name Seed value 1'];
const thinkTimeIn = (text) => Number(/^info string thinktime (\d+)$/m.exec(text)[1]);

test('with HumanPace it waits for the time that it states', async () => {
  const uci = await readyEngine('human', ...PACED);
  const startedAt = performance.now();
  const { text } = await uci.go('position startpos moves e2e4 c7c5', 'go wtime 60000 btime 60000');
  expect(thinkTimeIn(text)).toBeGreaterThan(50);
  expect(performance.now() - startedAt).toBeGreaterThanOrEqual(thinkTimeIn(text));
});

test('a stop ends the wait, with the move that it chose', async () => {
  const uci = await readyEngine('human', ...PACED);
  // A ponder search's clock stands still, so only the stop can end this wait.
  uci.send('position startpos', 'go ponder wtime 3000000 btime 3000000');
  const chosen = / pv (\S+)/.exec((await uci.until(/thinktime/)).join('\n'))[1];
  expect((await uci.go('stop')).move).toBe(chosen);
  const next = await uci.go('setoption name HumanPace value false', 'go depth 1');
  expectLegal(next.move);
  expect(next.text).not.toMatch(/error|hung/);
});

test("a book's move has its pace too", async () => {
  const book = join(scratchFolder(), 'book.bin');
  const { code, stderr } = await rookery([
    'book',
    scratchFile('one.pgn', '[Result "1-0"]\n\n1. a3 e5 1-0\n\n'.repeat(9)),
    '--output',
    book,
  ]);
  expect(code, stderr).toBe(0);
  const uci = await readyEngine('human', 'setoption name OwnBook value true', `setoption name BookFile value ${book}`);
  const { move, text } = await uci.go('go wtime 60000 btime 60000');
  expect([move, thinkTimeIn(text) > 0]).toEqual(['a2a3', true]);
});

test.each([
  [1000, '8/8/8/3k4/8/8/8/KQ6 w - - 0 60'],
  [1500, '8/8/8/3k4/8/8/8/KR6 w - - 0 60'],
  [1500, '7K/8/8/8/4k3/8/1R6/8 w - - 0 60'],
  [1500, '8/2k5/8/8/8/8/6R1/5K2 w - - 0 60'],
  [2400, '8/8/8/3k4/8/8/8/KBB5 w - - 0 60'],
])('level %d mates a bare king from %s', async (UCI_Elo, fen) => {
  const game = { fen, moves: [], chess960: false };
  while (!outcomeOf(replay(game))) {
    game.moves.push((await ask(game, { UCI_Elo: game.moves.length % 2 === 0 ? UCI_Elo : 2000, Seed: 1 })).move);
  }
  expect(outcomeOf(replay(game))).toBe('checkmate');
});

test('it castles in Chess960', async () => {
  const game = { fen: START_FEN.replace('RNBQKBNR w KQ', 'RK5R w HA'), chess960: true };
  expect((await ask(game, {}, { searchMoves: ['b1a1'] })).move).toBe('b1a1');
});

test('a master beats a beginner', async () => {
  const level = (side, rating) => [`--option-${side}`, `UCI_Elo=${rating}`];
  const flags = ['--option', 'Seed=1', '--nodes', 1, '--games', 4, '--json'];
  const result = await rookeryJson(['match', 'human', 'human', ...level('a', 2200), ...level('b', 800), ...flags]);
  expect(result).toMatchObject({ wins: 4 });
});
