import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { BENCH_POSITIONS } from '../../core/search/bench-positions.ts';
import { resolveCommand } from '../../engines/resolve-command.ts';
import { UciClient } from '../../protocol/client/client.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { buildTuningCopy } from '../../scripts/build/programs.ts';
import { findTunables } from '../../scripts/build/tunables.ts';
import { rookeryJson } from '../support/cli.ts';

const TUNABLES = findTunables(assetPath('core'));
const folder = mkdtempSync(join(tmpdir(), 'rookery tuning '));
const TUNING_BUILD = `node "${join(folder, 'dist/rookery-mlp.js')}"`;
beforeAll(() => buildTuningCopy(folder));
afterAll(() => rmSync(folder, { recursive: true }));

async function start(engine) {
  const client = await UciClient.start(resolveCommand(engine));
  onTestFinished(() => client.close());
  return client;
}

async function benchCount(client) {
  let count = 0;
  for (const fen of BENCH_POSITIONS) {
    await client.newGame();
    count += (await client.search({ fen, moves: [], chess960: false }, { depth: 8 })).nodes;
  }
  return count;
}

test('the tuning build searches as the normal one does, until an option is set', async () => {
  const [normal, tuning] = [await start('mlp'), await start(TUNING_BUILD)];
  const added = tuning.options.filter(({ name }) => !normal.hasOption(name)).map(({ name }) => name);
  expect(added).toEqual([...TUNABLES.map(({ name }) => name), 'TuningSteps']);
  const count = await benchCount(normal);
  expect(await benchCount(tuning)).toBe(count);
  for (const { name, max } of TUNABLES) tuning.setOption(name, max);
  expect(await benchCount(tuning)).not.toBe(count);
  for (const { name, value } of TUNABLES) tuning.setOption(name, value);
  expect(await benchCount(tuning)).toBe(count);
});

test('rookery tune learns the parameters and their steps from the build', async () => {
  const flags = ['--games', 2, '--nodes', 200, '--max-plies', 30, '--output', join(folder, 'tuned.csv'), '--json'];
  const { parameters, forfeits } = await rookeryJson(['tune', TUNING_BUILD, ...flags]);
  expect(parameters).toMatchObject(TUNABLES.map(({ name, value, step }) => ({ name, start: value, cEnd: step })));
  expect(forfeits).toBe(0);
});
