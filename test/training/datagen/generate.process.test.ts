import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'vitest';
import { makeFen } from '../../../core/chess/fen.ts';
import { materialBalance } from '../../../core/evaluation/material.ts';
import { readSamples } from '../../../data/formats/registry.ts';
import { findStockfish } from '../../../runtime/os/stockfish.ts';
import { isQuiet } from '../../../training/datagen/generate/quiet.ts';
import { collect, killMidway, randomPgn, scratchFile } from '../../data/support.ts';
import { expectRefusal, rookery, rookeryJson } from '../../support/cli.ts';
import { testWithStockfish } from '../../support/needs.ts';

testWithStockfish('self-play gives as many quiet positions as asked, scored for the mover', async () => {
  const output = scratchFile('a.rkd');
  const summary = await rookeryJson(['data', 'generate', output, '--positions', 1500, '--concurrency', 1, '--json']);
  const samples = await collect(readSamples(output));
  expect([summary.positions, samples.length]).toEqual([1500, 1500]);
  expect(samples.every(({ position }) => isQuiet(position))).toBe(true);
  const agreement = samples.map(
    ({ position, score }) => Math.sign(score) * materialBalance(position.board, position.side),
  );
  expect(agreement.reduce((sum, lead) => sum + lead) / samples.length).toBeGreaterThan(50);
});

testWithStockfish('the bytes depend on neither the concurrency nor a kill, and bad games are reported', async () => {
  const games = scratchFile('a.pgn', `[Event "bad"]\n\n1. e5 *\n\n${randomPgn(250, 16)}`);
  const [whole, resumed] = [scratchFile('a.rkd'), scratchFile('b.rkd')];
  const args = (output, concurrency) => [
    'data',
    'generate',
    output,
    '--games',
    games,
    '--lines',
    8,
    // More roots make for fewer games in a job.
    '--roots-per-game',
    64,
    '--concurrency',
    concurrency,
    '--json',
  ];
  const { stdout, stderr } = await rookery(args(whole, 1));
  expect(stderr).toContain(`skipped ${games}:3: "e5" is illegal`);
  expect(JSON.parse(stdout)).toMatchObject({ games: 251, skippedGames: 1 });
  await killMidway(args(resumed, 1), resumed);
  expect(await rookeryJson(args(resumed, 2))).toEqual(JSON.parse(stdout));
  expect(readFileSync(resumed).equals(readFileSync(whole))).toBe(true);
});

testWithStockfish('self-play from given starts plays one game from each, no longer than asked', async () => {
  const starts = scratchFile('a.epd', '8/5k2/3p4/8/8/2P5/1P3K2/R7 w - -\n4k3/pp6/8/8/8/8/6P1/1N2K3 b - -\n');
  const output = scratchFile('a.rkd');
  const summary = await rookeryJson(['data', 'generate', output, '--starts', starts, '--plies', 3, '--json']);
  expect(summary.games).toBe(2);
  const samples = await collect(readSamples(output));
  expect(new Set(samples.map(({ game }) => game))).toEqual(new Set([0, 1]));
  expect(samples.every(({ position }) => position.board.filter(Boolean).length <= 6)).toBe(true);
  expect(Math.max(...samples.map(({ position }) => position.fullmoveNumber))).toBeLessThanOrEqual(4);
});

testWithStockfish('a missing or useless input leaves nothing behind', async () => {
  const output = scratchFile('a.rkd');
  const args = (games) => ['data', 'generate', output, '--concurrency', 1, '--games', games];
  await expectRefusal(args(scratchFile('a.pgn')), /there is no file/);
  await expectRefusal(args(scratchFile('a.pgn', '1. e4 *')), /no game in .* gave a position/);
  expect(readdirSync(dirname(output))).toEqual([]);
});

testWithStockfish('a bad start is skipped by name, and a bad label costs none', async () => {
  const rows = [
    'fen,best',
    '8/5k2/3p4/8/8/2P5/1P3K2/R7 w - -,Qh5',
    '8/8/8/8/8/8/8/8 w - -,',
    '4k3/pp6/8/8/8/8/6P1/1N2K3 b - -,a5',
  ];
  const starts = scratchFile('a.csv', rows.join('\n'));
  const { stdout, stderr } = await rookery([
    'data',
    'generate',
    scratchFile('a.rkd'),
    '--starts',
    starts,
    '--plies',
    2,
    '--json',
  ]);
  expect(stderr).toContain(`skipped ${starts}:3: `);
  expect(JSON.parse(stdout)).toMatchObject({ games: 3, skippedGames: 1 });
});

/** Stockfish writes out the network that it has inside. */
function exportNetwork() {
  const path = scratchFile('stockfish.nnue');
  execFileSync(findStockfish(), { input: 'export_net stockfish.nnue\nquit\n', cwd: dirname(path) });
  return path;
}

testWithStockfish("a network's labels are Stockfish's own evaluations, whatever the concurrency", async () => {
  const [output, other] = [scratchFile('a.rkd'), scratchFile('b.rkd')];
  const flags = ['--network', exportNetwork(), '--sample', 2, '--plies', 200, '--positions', 45_000, '--json'];
  await rookeryJson(['data', 'generate', output, ...flags, '--concurrency', 1]);
  await rookeryJson(['data', 'generate', other, ...flags, '--concurrency', 2]);
  expect(readFileSync(other).equals(readFileSync(output))).toBe(true);

  const samples = (await collect(readSamples(output))).filter((_, at) => at % 150 === 0);
  const input = `${samples.map(({ position }) => `position fen ${makeFen(position)}\neval\n`).join('')}quit\n`;
  const trace = execFileSync(findStockfish(), { input, maxBuffer: 1 << 26 }).toString();
  const pawns = [...trace.matchAll(/NNUE evaluation +(\S+) \(white/g)].map((match) => Number(match[1]));
  expect(pawns.length).toBe(samples.length);
  for (const [at, { position, score }] of samples.entries()) {
    // The trace is from White's view, in pawns of 361 internal units, and is not yet scaled by the material.
    const material = position.board.reduce((sum, piece) => sum + [0, 0, 320, 330, 500, 900, 0][piece & 7], 0);
    const expected = (position.side ? -361 : 361) * pawns[at] * (0.266 + (0.086 * material) / 6400);
    expect(Math.abs(score - expected), makeFen(position)).toBeLessThan(2);
  }
});

testWithStockfish('a network that is cut short or too long is refused', async () => {
  const bytes = readFileSync(exportNetwork());
  const args = (contents) => [
    'data',
    'generate',
    scratchFile('a.rkd'),
    '--positions',
    9,
    '--network',
    scratchFile('a.nnue', contents),
  ];
  await expectRefusal(args(bytes.subarray(0, -1)), /cannot use the network .*a\.nnue: it is cut short/);
  await expectRefusal(args(Buffer.concat([bytes, Buffer.alloc(4)])), /its layers are not those of/);
});

testWithStockfish('searches that are sent ahead get their own answers, across a change of variant', async () => {
  const starts = scratchFile(
    'a.epd',
    '4k3/pppp4/8/8/8/8/PPPP4/RQ2K3 w - -\nrk4r1/pppppppp/8/8/8/8/PPPPPPPP/5KR1 w Gga -\n'.repeat(60),
  );
  const output = scratchFile('a.rkd');
  await rookeryJson(['data', 'generate', output, '--starts', starts, '--plies', 1, '--sample', 3, '--json']);
  const samples = await collect(readSamples(output));
  expect(samples.length).toBeGreaterThan(300);
  for (const { position, score, game } of samples) {
    expect(position.side ? score < 0 : score > 0).toBe(game % 2 === 0);
  }
});
