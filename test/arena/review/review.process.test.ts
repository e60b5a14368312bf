import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chess } from 'chess.js';
import { expect, test } from 'vitest';
import { readPuzzleFile } from '../../../play/files/read-puzzles.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder, startRookery } from '../../support/cli.ts';
import { eventually, fakePlayer, linesOf } from '../../support/fake-engine.ts';
import { testWithRedis } from '../../support/needs.ts';
import { startRedis, startWorker } from '../../support/redis.ts';
import { ANNOTATED, MARKUP, SCHOLAR } from './support.ts';

const QUICK = ['--nodes', 3000, '--concurrency', 1];

function folderWith(pgn) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'in.pgn'), pgn);
  return { cwd, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

test('marks the errors, keeps all that the file had, and passes a bad game through', async () => {
  const bad = '[Event "Bad"]\n\n1.e4   e5 2.Ke3 {kept} *\n';
  const { cwd, read } = folderWith(
    Buffer.from(`My games\n\n${bad}\n${ANNOTATED}\nThe end\n`.replaceAll('\n', '\r\n'), 'latin1'),
  );
  const outputs = ['--output', 'out.pgn', '--report', 'r.html', '--puzzles', 'p.pgn'];
  const { code, stdout, stderr } = await rookery(['review', 'in.pgn', ...outputs, ...QUICK, '--json'], { cwd });
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/in.pgn, line 5: game 1 is not reviewed: "Ke3" is illegal/),
  ]);
  expect(readdirSync(cwd).sort()).toEqual(['in.pgn', 'out.pgn', 'p.pgn', 'r.html']);

  const [game] = JSON.parse(stdout).games;
  expect(game).toMatchObject({ number: 2, opening: "Bishop's Opening", black: { name: 'Réti, Richard', blunders: 1 } });
  expect(game.white.accuracy).toBeGreaterThan(game.black.accuracy + 20);
  const [error, mate] = game.moves.slice(-2);
  expect(error).toMatchObject({ san: 'Nf6', mark: 'blunder', score: { mate: 1 }, people: { rating: 1100 } });
  expect(error.people.best).toBeGreaterThan(0.05);
  expect(mate).toMatchObject({ score: { mate: 0 }, loss: 0, best: { san: 'Qxf7#' } });

  const pgn = read('out.pgn');
  expect(pgn.startsWith(`My games\n\n${bad}\n${ANNOTATED.split('\n\n')[0]}\n\n{Round one.}`)).toBe(true);
  expect(pgn.endsWith('1-0\n\nThe end\n')).toBe(true);
  const flat = pgn.replaceAll('\n', ' ');
  expect(flat).toMatch(/1\. e4 \{\[%clk 0:05:00\] \[%eval -?\d\.\d\d\]\}/);
  expect(flat).toContain(`( 1... c5 {Sicilian ${MARKUP}} 2. Nf3 ( 2. c3 ) ) 2. Bc4 $1`);
  expect(flat).toMatch(/Qh5 (\$6 )?\{\[%eval -0.3\][^[]*\}/);
  expect(flat).toContain(`Nf6 $4 {Oops [%eval #1] Blunder. It allows a mate; ${error.best.san} was better. At 1100,`);
  expect(flat).toContain(`( 3... ${error.best.san} 4.`);
  expect(() => new Chess().loadPgn(pgn.slice(pgn.indexOf('[Event "Club'), -'The end\n'.length))).not.toThrow();

  expect(read('r.html')).not.toContain('<img');
  expect(read('r.html')).toContain(`aria-label="${error.fen}"`);
  expect((await readPuzzleFile(join(cwd, 'p.pgn'))).items.at(-1)).toMatchObject({
    game: { fen: error.fen },
    solution: [error.best.move],
  });

  await rookery(['review', 'out.pgn', '--output', 'again.pgn', ...QUICK], { cwd });
  expect(read('again.pgn')).toBe(pgn);
});

test("sums one player's games up by phase and opening, and leaves the others alone", async () => {
  const game = (white, black, moves) => `[White "${white}"]\n[Black "${black}"]\n\n${moves}\n\n`;
  const others = game('A', 'B', '1.f3 e5 2.g4 Qh4# 0-1');
  const { cwd, read } = folderWith(game('A', 'Lee, Ann', SCHOLAR) + others + game('ann lee', 'B', SCHOLAR));
  const { summary, games } = await rookeryJson(
    ['review', 'in.pgn', '--player', 'Ann Lee', '--output', 'out.pgn', ...QUICK, '--json'],
    { cwd },
  );
  expect(games.map(({ number, sides }) => [number, ...sides])).toEqual([
    [1, 'black'],
    [3, 'white'],
  ]);
  expect(summary).toMatchObject({
    games: 2,
    moves: 7,
    blunders: 1,
    score: 0.5,
    estimate: { rating: expect.any(Number) },
  });
  expect(summary.phases.map(({ moves }) => moves)).toEqual([7, 0, 0]);
  expect(summary.openings.map(({ side, score }) => [side, score])).toEqual([
    ['black', 0],
    ['white', 1],
  ]);
  expect(read('out.pgn')).toContain(others);
  expect(read('out.pgn').match(/\$4/g)).toHaveLength(1);
});

test('reviews Chess960, a start from a FEN, and play past a draw that could be claimed', async () => {
  const { cwd } =
    folderWith(`[Variant "Chess960"]\n[FEN "1rk4r/pppppppp/8/8/8/8/PPPPPPPP/1RK4R b HBhb - 0 9"]\n\n9... O-O 10. O-O-O *\n
1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *\n
[FEN "4k3/8/8/8/8/8/4q3/4K3 w - - 0 1"]\n\n1. Kxe2 Kd7 2. Kd3 1/2-1/2`);
  const { games } = await rookeryJson(['review', 'in.pgn', ...QUICK, '--json'], { cwd });
  expect(games[0].moves).toMatchObject([{ number: 9, side: 'black', move: 'c8h8' }, { move: 'c1b1' }]);
  expect(games[1].moves.at(-1).people.played).toBeGreaterThan(0.05);
  expect(games[2].moves.map(({ score, loss }) => [score.cp, loss])).toEqual(Array(3).fill([0, 0]));
});

const MANY = Array.from({ length: 6 }, (_, at) => `[Round "${at}"]\n\n${SCHOLAR}\n\n`).join('');

test('a killed review resumes, and gives the same file on any number of cores', async () => {
  const { cwd, read } = folderWith(MANY);
  const args = ['review', 'in.pgn', '--nodes', 20_000, '--output'];
  const run = startRookery([...args, 'out.pgn', '--concurrency', 1], { cwd });
  await eventually(() => linesOf(join(cwd, 'out.pgn.reviews.partial')).length).toBeGreaterThan(1);
  run.child.kill('SIGKILL');
  await run.done;
  expect(existsSync(join(cwd, 'out.pgn'))).toBe(false);
  await expectRefusal([...args, 'out.pgn', '--rating', 900], /is from a run with other settings/, { cwd });
  expect((await rookery([...args, 'out.pgn'], { cwd })).stderr).toMatch(/resuming after \d games/);
  await rookery([...args, 'whole.pgn', '--concurrency', 2], { cwd });
  expect(read('out.pgn')).toBe(read('whole.pgn'));
});

test('a journal of version 1 resumes', async () => {
  const { cwd, read } = folderWith(`${SCHOLAR}\n`);
  for (const ending of ['partial', 'partial.json']) {
    copyFileSync(assetPath(`test/arena/fixtures/review-v1.${ending}.txt`), join(cwd, `out.pgn.reviews.${ending}`));
  }
  const { stderr } = await rookery(['review', 'in.pgn', '--output', 'out.pgn', ...QUICK], { cwd });
  expect(stderr).toMatch('resuming after 1 games');
  expect(read('out.pgn')).toContain('1. e4 {[%eval 9.99]}');
});

testWithRedis('a review runs on a queue', async () => {
  const { cwd } = folderWith(SCHOLAR);
  const { url } = await startRedis();
  await startWorker(url, 'mlp', 'policy');
  const { games } = await rookeryJson(['review', 'in.pgn', '--nodes', 3000, '--queue', url, '--json'], { cwd });
  expect(games[0].black.blunders).toBe(1);
});

test.each([
  [SCHOLAR, ['--output', 'in.pgn', '--force'], /in.pgn is named twice/],
  [`[White "Ann"]\n\n${SCHOLAR}`, ['--player', 'Bob'], /no move in in.pgn is by "Bob": the commonest names are "Ann"/],
  ['', [], /in.pgn/],
  ['1. e4 *\n\n'.repeat(5001), [], /up to 5000 games/],
  [SCHOLAR, ['--engine', fakePlayer({ fault: 'illegal' })], /the judge gave no legal move|cannot review/],
])('refusal %#', async (pgn, flags, cause) => {
  await expectRefusal(['review', 'in.pgn', ...flags], cause, { cwd: folderWith(pgn).cwd });
});
