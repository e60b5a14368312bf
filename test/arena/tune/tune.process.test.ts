import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { START_FEN } from '../../../core/chess/fen.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder, startRookery } from '../../support/cli.ts';
import { eventually, fakePlayer, linesOf } from '../../support/fake-engine.ts';
import { REDIS } from '../../support/needs.ts';
import { startRedis, startWorker } from '../../support/redis.ts';

/** The saved tune of version 1 holds the engine's command line and the digest of its file, so neither may change. */
function setUp(engine = 'node engine.mjs') {
  const cwd = scratchFolder();
  copyFileSync(assetPath('test/arena/fixtures/tunable-engine.mjs'), join(cwd, 'engine.mjs'));
  writeFileSync(join(cwd, 'book.epd'), `${START_FEN}\n`);
  const tune = (...flags) => ['tune', engine, '--book', 'book.epd', '--nodes', 1, '--r-end', 0.03, ...flags];
  return { cwd, tune, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

const SHORT_RUN = ['--games', 40, '--concurrency', 1, '--json'];

test('the values move to the optimum, in processes that are never restarted', async () => {
  const { cwd, tune, read } = setUp('node engine.mjs engine.log');
  const result = await rookeryJson(tune('--games', 160, '--r-end', 0.06, '--concurrency', 1, '--json'), { cwd });
  const [margin, bonus] = result.parameters;
  expect(result).toMatchObject({
    games: 160,
    complete: true,
    parameters: [{ name: 'Margin' }, { name: 'Bonus Size' }],
  });
  expect(Math.abs(margin.value - 70)).toBeLessThan(10);
  expect(Math.abs(bonus.value + 30)).toBeLessThan(10);
  expect(read('tuned.csv')).toBe(
    `Margin, int, ${margin.value}, 0, 100, 5, 0.06\nBonus Size, int, ${bonus.value}, -50, 50, 5, 0.06\n`,
  );
  expect(read('tuned.svg')).toMatch(/^<svg.*>Bonus Size</s);
  expect(readdirSync(cwd).filter((name) => name.includes('partial'))).toEqual([]);

  const log = read('engine.log');
  // One process is the probe, and two play.
  expect(log.match(/ uci$/gm)).toHaveLength(3);
  expect(log.match(/setoption name Margin/g)).toHaveLength(2 * 160);
  expect(log).not.toMatch(/Hash|Threads/);
  await expectRefusal(tune(), /tuned.csv exists/, { cwd });
});

test.each(['SIGKILL', 'SIGINT'])('a run ended by %s resumes to the result of an unbroken run', async (signal) => {
  const { cwd, tune, read } = setUp();
  const whole = await rookeryJson(tune(...SHORT_RUN, '--output', 'whole.csv'), { cwd });
  const run = startRookery(tune(...SHORT_RUN), { cwd });
  await eventually(() => linesOf(join(cwd, 'tuned.csv.partial')).length).toBeGreaterThan(1);
  run.child.kill(signal);
  const { stdout } = await run.done;
  if (signal === 'SIGINT' && process.platform !== 'win32') expect(JSON.parse(stdout).complete).toBe(false);
  expect(existsSync(join(cwd, 'tuned.csv'))).toBe(false);
  // A kill can leave half a line.
  writeFileSync(join(cwd, 'tuned.csv.partial'), '{"pair":', { flag: 'a' });

  await expectRefusal(tune(...SHORT_RUN, '--seed', 2), /other settings/, { cwd });
  const resumed = await rookery(tune(...SHORT_RUN), { cwd });
  expect(resumed.stderr).toMatch(/resuming after \d+ games/);
  expect(JSON.parse(resumed.stdout)).toEqual(whole);
  expect(read('tuned.csv')).toBe(read('whole.csv'));
});

test('an unfinished tune of version 1 resumes, and can be cut short', async () => {
  const { cwd, tune } = setUp();
  for (const name of ['partial', 'partial.json']) {
    copyFileSync(assetPath(`test/arena/fixtures/tune-v1.csv.${name}.txt`), join(cwd, `tuned.csv.${name}`));
  }
  const { games, parameters } = await rookeryJson(tune('--games', 2, '--json'), { cwd });
  expect([games, ...parameters.map(({ value }) => value)]).toEqual([8, 31, 9]);
});

test('--print-input gives the start in the format that --input reads', async () => {
  const { cwd, tune } = setUp();
  const { stdout } = await rookery(tune('--print-input', '--param', 'bonus*'), { cwd });
  expect(stdout).toBe('Bonus Size, int, 10, -50, 50, 5, 0.03\n');
  writeFileSync(join(cwd, 'in.csv'), stdout.replace('10', '-7'));
  const { parameters } = await rookeryJson(tune('--print-input', '--input', 'in.csv', '--json'), { cwd });
  expect(parameters).toEqual([{ name: 'Bonus Size', start: -7, min: -50, max: 50, cEnd: 5, rEnd: 0.03 }]);
});

test('a mistake gets one line', async () => {
  const { cwd, tune } = setUp();
  await expectRefusal(['tune', fakePlayer()], /no spin option that looks like.*Skill Level/, { cwd });
  await expectRefusal(tune('--input', 'none.csv'), /none.csv/, { cwd });
  await expectRefusal(tune('--output', 'book.epd', '--force'), /named twice/, { cwd });
});

test.skipIf(!REDIS)('a queue gives the same result, and only for engines that the worker allows', async () => {
  const { cwd, tune } = setUp();
  const { url } = await startRedis();
  await startWorker(url, `tunable=node "${join(cwd, 'engine.mjs')}"`);
  const flags = ['--games', 12, '--concurrency', 1, '--json'];
  const local = await rookeryJson(tune(...flags, '--output', 'local.csv'), { cwd });
  await expectRefusal(tune(...flags, '--queue', url), /it allows tunable/, { cwd });
  const queued = await rookeryJson(tune(...flags, '--queue', url).with(1, 'tunable'), { cwd });
  expect(queued.parameters).toEqual(local.parameters);
  expect(queued.parameters[0].exact).toBeGreaterThan(30);
});
