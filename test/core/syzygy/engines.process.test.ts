import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../../../core/chess/game.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { expectRefusal, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { startWithPlugin, writePlugin, writeScratch } from '../../support/plugins.ts';
import { TABLES } from '../../support/syzygy.ts';
import { expectLegal, readyEngine } from '../../support/uci.ts';

const SET_TABLES = `setoption name SyzygyPath value ${TABLES}`;
/** Only Ke3 wins, since it takes the opposition. */
const PAWN_ENDING = '8/8/8/4k3/8/8/4PK2/8 w - - 0 1';
const FIRST_MOVE = `import { positionOf } from 'rookery';
export default { name: 'first', create: () => ({ think: ({ game }) => ({ move: positionOf(game).legalMoves()[0] }) }) };`;

async function playOut(uci, fen, limit) {
  const game = { fen, moves: [], chess960: false };
  while (!outcomeOf(replay(game))) {
    game.moves.push((await uci.go(`position fen ${fen} moves ${game.moves.join(' ')}`, `go ${limit}`)).move);
  }
  return outcomeOf(replay(game));
}

test.each(['mlp', 'convnet'])('%s finds the only winning move of a pawn ending at depth 1', async (name) => {
  const uci = await readyEngine(name, SET_TABLES, 'setoption name UCI_ShowWDL value true');
  expect(uci.lines).toContain('info string found 9 WDL and 7 DTZ tables, of up to 4 men');
  const { move, last } = await uci.go(`position fen ${PAWN_ENDING}`, 'go depth 1');
  expect(move).toBe('f2e3');
  expect(last).toMatch(/ score cp 199\d\d wdl 1000 0 0 .* tbhits [1-9]/);
});

test('a plugin that plays any move still mates in time', async () => {
  const uci = startWithPlugin(writePlugin(FIRST_MOVE));
  await uci.ready('uci', SET_TABLES);
  expect(await playOut(uci, '8/8/8/3k4/8/8/8/KR6 w - - 60 100', 'depth 1')).toBe('checkmate');
});

test('a plugin with its own SyzygyPath is left to it', async () => {
  const own = FIRST_MOVE.replace('create:', "options: [{ name: 'SyzygyPath', type: 'string', default: '' }], create:");
  const uci = startWithPlugin(writePlugin(own));
  const lines = await uci.ready('uci', SET_TABLES);
  expect(lines.filter((line) => /syzygy|tables/i.test(line))).toEqual([
    'option name SyzygyPath type string default <empty>',
  ]);
});

test('MultiPV gives the worse moves too, and a mate keeps its score', async () => {
  const uci = await readyEngine('mlp', SET_TABLES, 'setoption name MultiPV value 3');
  const { scored } = await uci.go(`position fen ${PAWN_ENDING}`, 'go depth 3');
  expect(scored.slice(-3).map((line) => /multipv (\d) score cp (\d)/.exec(line).slice(1).join())).toEqual([
    '1,1',
    '2,0',
    '3,0',
  ]);
  const mate = await uci.go(
    'setoption name MultiPV value 1',
    'position fen 7k/8/5K2/8/8/8/8/R7 w - - 0 1',
    'go depth 8',
  );
  expect(mate.last).toContain('score mate 2 ');
});

test.each([1, 2])('on %i threads, the search sees from afar that a capture wins, or only draws', async (threads) => {
  const uci = await readyEngine('mlp', SET_TABLES, `setoption name Threads value ${threads}`);
  const won = await uci.go('position fen 8/8/2rk4/8/8/8/1n6/KQ6 w - - 0 1', 'go depth 4');
  expect(won.last).toMatch(/ score cp 199\d\d .* tbhits [1-9]/);
  await uci.ready('setoption name SyzygyProbeLimit value 3', 'ucinewgame');
  expect((await uci.go('go depth 2')).last).toMatch(/ score cp \d{1,4} /);
});

test('a limited level and policy ignore the tables', async () => {
  for (const uci of [
    await readyEngine('mlp', SET_TABLES, 'setoption name UCI_LimitStrength value true'),
    await readyEngine('policy', SET_TABLES),
  ]) {
    expect((await uci.go(`position fen ${PAWN_ENDING}`, 'go depth 2')).text).not.toMatch(/tbhits|score cp 199\d\d/);
  }
});

test('a missing folder, a missing table and a damaged one are named, and play goes on', async () => {
  const folder = scratchFolder();
  cpSync(TABLES, folder, { recursive: true });
  writeFileSync(join(folder, 'KRvK.rtbw'), 'damaged');
  const uci = await readyEngine('mlp', `setoption name SyzygyPath value nowhere;${folder}`);
  expect(uci.lines.join('\n')).toContain('"nowhere": there is no such folder');
  for (const [fen, notice] of [
    ['8/8/2qk4/8/8/8/8/KR6 w - - 0 1', 'KQvKR.rtbz is missing'],
    ['8/8/2nk4/8/8/8/8/KR6 w - - 0 1', 'KRvKN.rtbw is missing'],
    ['8/8/3k4/8/8/8/8/KR6 w - - 0 1', 'KRvK.rtbw": it is not a Syzygy'],
  ]) {
    const { move } = await uci.go(`position fen ${fen}`, 'go depth 3');
    expectLegal(move, fen);
    expect(uci.lines.join('\n')).toContain(notice);
  }
});

test('a match is adjudicated by the tables, under the fifty-move rule', async () => {
  const fens = ['8/8/8/3k4/8/8/8/KR6 w - - 0 1', '8/8/8/3k4/8/8/8/KR6 b - - 90 100'];
  const pgn = join(scratchFolder(), 'games.pgn');
  const match = [
    'match',
    'mlp',
    'mlp',
    '--depth',
    1,
    '--games',
    4,
    '--book',
    writeScratch('ends.epd', fens.join('\n')),
  ];
  await rookeryJson([...match, '--syzygy', TABLES, '--pgn', pgn, '--json']);
  const endings = readFileSync(pgn, 'utf8').match(/\{Adjudicated by the tablebases\}\s+\S+/g);
  expect(endings.map((ending) => ending.split(/\s/).at(-1)).sort()).toEqual(['1-0', '1-0', '1/2-1/2', '1/2-1/2']);
  await expectRefusal([...match, '--syzygy', scratchFolder()], /there are no Syzygy tables in/);
});
