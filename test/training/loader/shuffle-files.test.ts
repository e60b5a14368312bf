import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeHeader } from '../../../data/formats/rkd.ts';
import { shuffleFiles } from '../../../training/loader/shuffle-files.ts';
import { converted, fixture, randomPgn, rowsOf, scratchFile } from '../../data/support.ts';
import { expectRefusal, rookeryJson } from '../../support/cli.ts';

const games = (count) => converted([scratchFile('games.pgn', randomPgn(count, 40))], 'games.rkd');

async function shuffled(inputs, job = {}) {
  const { output = scratchFile('mixed.rkd') } = job;
  await shuffleFiles({ inputs, output, seed: 1, force: false, onProgress() {}, ...job }, 256);
  return output;
}

test('every position comes out once with its labels, from records of different widths', async () => {
  const inputs = [await games(20), fixture('version-1-policy.rkd')];
  const output = scratchFile('mixed.rkd');
  const { positions } = await rookeryJson(['data', 'shuffle', ...inputs, output, '--json']);
  const sorted = async (paths) =>
    (await Promise.all(paths.map((path) => rowsOf(path)))).flat().map(JSON.stringify).sort();
  expect(await sorted([output])).toEqual(await sorted(inputs));
  expect(positions).toBe((await sorted(inputs)).length);
});

test('neighbours are seldom from one game, and the seed sets the order', async () => {
  const input = await games(40);
  const [first, same, other] = [await shuffled([input]), await shuffled([input]), await shuffled([input], { seed: 2 })];
  const ids = (await rowsOf(first)).map(({ game }) => game);
  expect(new Set(ids).size).toBe(40);
  expect(ids.filter((game, at) => game === ids[at - 1]).length).toBeLessThan(0.15 * ids.length);
  expect(readFileSync(same)).toEqual(readFileSync(first));
  expect(readFileSync(other)).not.toEqual(readFileSync(first));
});

test('a run that was interrupted ends with the same file', async () => {
  const [input, output] = [await games(40), scratchFile('mixed.rkd')];
  const onProgress = (positions) => {
    if (positions > 600) throw new Error('interrupted');
  };
  await expect(shuffled([input], { output, onProgress })).rejects.toThrow('interrupted');
  expect(readFileSync(`${output}.partial`).length).toBeGreaterThan(600 * 40);
  expect(readFileSync(await shuffled([input], { output }))).toEqual(readFileSync(await shuffled([input])));
});

test('other formats, an empty file and an existing output are refused', async () => {
  const [input, output] = [await games(1), scratchFile('mixed.rkd')];
  await expectRefusal(['data', 'shuffle', scratchFile('a.pgn', randomPgn(1)), output], /not an \.rkd file/);
  await expectRefusal(['data', 'shuffle', input, scratchFile('mixed.csv')], /must end in \.rkd/);
  await expectRefusal(['data', 'shuffle', scratchFile('empty.rkd', makeHeader()), output], /has no position/);
  await expectRefusal(['data', 'shuffle', input, input], /exists/);
});
