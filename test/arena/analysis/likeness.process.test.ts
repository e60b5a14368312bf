import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFile } from '../../data/support.ts';
import { expectRefusal, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { linesOf } from '../../support/fake-engine.ts';
import { CLOCKED_GAME } from '../../support/games.ts';
import { testWithStockfish } from '../../support/needs.ts';

testWithStockfish("gives the engine each person's rating and clocks, and writes the rows and a chart", async () => {
  const [chart, output, log] = ['chart.svg', 'rows.jsonl', 'uci.log'].map((name) => join(scratchFolder(), name));
  const games = scratchFile('a.pgn', CLOCKED_GAME);
  const flags = ['--skip-plies', 2, '--judge-depth', 3, '--bands', 1500, '--concurrency', 1, '--match-rating'];
  const files = ['--chart', chart, '--output', output, '--option', `Debug Log File=${log}`];
  const { bands } = await rookeryJson(['likeness', 'human', games, ...flags, ...files, '--json']);
  expect(bands).toMatchObject([
    { band: 'under 1500', positions: 2, meanRating: 1200 },
    { band: '1500 and up', positions: 2, meanRating: 1800 },
  ]);
  const transcript = readFileSync(log, 'utf8');
  expect(transcript).toMatch(/UCI_Elo value 1200\n.*moves e2e4 e7e5 g1f3 b8c6\n.*wtime 177000 btime 160000 winc 2000/);
  const stated = [...transcript.matchAll(/thinktime (\d+)/g)].map(([, ms]) => Number(ms));
  expect(linesOf(output).map((line) => JSON.parse(line).engineMs)).toEqual(stated);
  expect(readFileSync(chart, 'utf8')).toMatch(/^<svg.*Blunders: people/s);
  await expectRefusal(['likeness', 'convnet', games, '--match-rating'], /has no UCI_Elo option/);
});
