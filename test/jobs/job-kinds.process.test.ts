/** Suites, judging and curating give the same results through a queue as locally, under the worker's allowlist. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { NEW_GAME } from '../../core/chess/game.ts';
import { queueExecutor } from '../../jobs/queue/queue-executor.ts';
import { GAMES } from '../arena/analysis/errors.support.ts';
import { fixture } from '../arena/suite/suite.support.ts';
import { randomPgn, scratchFile } from '../data/support.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder, startRookery } from '../support/cli.ts';
import { eventually, fakePlayer, linesOf } from '../support/fake-engine.ts';
import { testWithRedis, testWithRedisAndStockfish } from '../support/needs.ts';
import { startRedis, startWorker } from '../support/redis.ts';

async function startQueue(...allowed) {
  const { url } = await startRedis();
  return { url, worker: await startWorker(url, ...allowed) };
}

/** Runs a command in an empty folder, and returns its result with the files that it wrote there. */
async function outputOf(args, env = {}) {
  const cwd = scratchFolder();
  const result = await rookeryJson([...args, '--json'], { cwd, env: { ...process.env, ...env } });
  return {
    result,
    files: Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')])),
  };
}

/** The queued command can find no Stockfish of its own, so only the worker can have done the searches. */
async function expectSameOnQueue(args, { url, worker }, kind) {
  const local = await outputOf([...args, '--concurrency', 2]);
  expect(await outputOf([...args, '--queue', url], { STOCKFISH_PATH: 'nonesuch' })).toEqual(local);
  await worker.until(new RegExp(`took "${kind}"`));
  return local;
}

testWithRedisAndStockfish('suites of every kind, and the test sets, are the same through a queue', async () => {
  const queue = await startQueue('mlp', 'stockfish');
  for (const file of ['positions.epd', 'puzzles.csv', 'games.pgn']) {
    const args = ['suite', 'mlp', fixture(file), '--depth', 3, '--judge', '--judge-depth', 3, '--output', 'out'];
    const { result } = await expectSameOnQueue(args, queue, 'attempt');
    expect(result.judge.totals.moves).toBeGreaterThan(1);
  }
  const make = ['suite', 'make', '.', '--games', fixture('games.pgn'), '--positions', 4, '--depth', 3];
  const { files } = await expectSameOnQueue(make, queue, 'best-move');
  expect(files['openings.csv'].trim().split('\n')).toHaveLength(5);
});

testWithRedisAndStockfish('a report and an error study are the same through a queue', async () => {
  const queue = await startQueue('mlp', 'potato', 'stockfish');
  const report = ['--report', 'a.html', '--humans', fixture('games.pgn'), '--report-moves', 5, '--judge-depth', 3];
  const match = ['match', 'mlp', 'mlp', '--depth', 2, '--games', 2, '--max-plies', 30, ...report];
  expect((await expectSameOnQueue(match, queue, 'judge')).files['a.html']).toContain('Humans');
  const players = ['--players', 'potato,model,nollm,random'];
  const errors = ['errors', GAMES, '--skip-plies', 1, '--positions', 5, '--depth', 4, ...players, '--output', 'out'];
  expect((await expectSameOnQueue(errors, queue, 'errors')).result.positions).toBe(5);
});

testWithRedisAndStockfish('a curated dataset is the same through a queue', async () => {
  const rules = ['--disagree-with', 'policy', '--min-shift', 0.02, '--depth', 4, '--validation', 0.3];
  const args = ['data', 'curate', scratchFile('a.pgn', randomPgn(8, 20)), 'out.csv', ...rules];
  const { result } = await expectSameOnQueue(args, await startQueue('policy', 'stockfish'), 'curate');
  expect(Object.keys(result.dropped)).toEqual(expect.arrayContaining(['the model agrees', 'stable with depth']));
});

testWithRedis('a suite that is interrupted on a queue resumes on another worker', async () => {
  const [log, mended, output] = ['log', 'mended', 'out'].map((name) => join(scratchFolder(), name));
  const allowed = `mine=${fakePlayer({ fault: 'hang', from: 3, unless: mended, log })}`;
  const { url, worker } = await startQueue(allowed);
  const args = ['suite', 'mine', fixture('positions.epd'), '--queue', url, '--concurrency', 1, '--json'];
  const run = startRookery([...args, '--output', output]);
  await eventually(() => linesOf(`${output}.partial`)).toHaveLength(2);
  run.child.kill('SIGINT');
  expect(JSON.parse((await run.done).stdout)).toMatchObject({ positions: 2, complete: false });
  worker.child.kill('SIGHUP');
  await worker.done;
  writeFileSync(mended, '');
  await startWorker(url, allowed);
  expect(await rookeryJson([...args, '--output', output])).toEqual(await rookeryJson(args));
  expect(linesOf(output).length).toBeGreaterThan(2);
});

testWithRedis("a level that one suite sets on a worker's engine does not reach the next suite", async () => {
  const { url } = await startQueue(`mine=${fakePlayer({ fault: 'illegal', below: 1000 })}`);
  const args = ['suite', 'mine', fixture('puzzles.csv'), '--queue', url, '--json'];
  expect(await rookeryJson([...args, '--match-rating'])).toMatchObject({ failures: 0 });
  const { failures, positions } = await rookeryJson(args);
  expect(failures).toBe(positions);
});

testWithRedis('a worker without Stockfish does no judging, and a report then says so', async () => {
  const { url } = await startQueue('mlp');
  const cwd = scratchFolder();
  const refused = (...args) => expectRefusal([...args, '--queue', url], /it allows mlp, and not "stockfish"/, { cwd });
  await refused('suite', 'mlp', fixture('positions.epd'), '--judge');
  await refused('suite', 'make', 'sets', '--games', fixture('games.pgn'));
  await refused('errors', GAMES);
  await refused('data', 'curate', GAMES, 'out.csv', '--min-shift', 0.1);
  const match = ['match', 'mlp', 'mlp', '--depth', 1, '--games', 2, '--report', 'a.html'];
  await refused(...match, '--humans', fixture('games.pgn'));
  const { code, stderr } = await rookery([...match, '--queue', url], { cwd });
  expect(stderr).toMatch(/the report will judge no moves: .* not "stockfish"/);
  expect([code, existsSync(join(cwd, 'a.html'))]).toEqual([0, true]);
});

testWithRedisAndStockfish('each kind of job is held to the allowlist and to its schema', async () => {
  const { url } = await startQueue('mlp', 'stockfish');
  const executor = await queueExecutor(url, 1, () => {});
  onTestFinished(() => executor.close());
  const run = (name, job) => executor.run({ name }, job);
  const { name } = await run('introduction', { engine: 'stockfish', options: {} });
  const [game, judge, limits] = [NEW_GAME, { name, depth: 1 }, { depth: 1 }];
  const jobsWith = (spec) => ({
    attempt: { player: { ...spec, limits }, level: {}, game, goal: { kind: 'judge' } },
    errors: { game, move: 'e2e4', contenders: [{ name: 'potato', player: { ...spec, limits } }], judge, seed: 1 },
    likeness: { player: { ...spec, limits }, level: {}, game, move: 'e2e4', judge },
    curate: {
      rules: [{ kind: 'disagreement', engine: spec, limits, minGap: 0 }],
      positions: [{ position: game, value: 0 }],
    },
  });
  const mlp = { engine: 'mlp', name: 'any', options: {} };
  for (const [change, cause] of [
    [{ engine: fakePlayer() }, /it allows mlp, stockfish, and not/],
    [{ options: { Plugin: 'a.mjs' } }, /option Plugin of mlp is local/],
    [{ engine: 'stockfish', options: { EvalFile: 'a.nnue' } }, /option EvalFile of stockfish is local/],
    [{ localOptions: { Plugin: 'a.mjs' } }, /malformed at ".*localOptions"/],
    [{}, /mlp is now .*, and the run began with any/],
  ]) {
    for (const [kind, job] of Object.entries(jobsWith({ ...mlp, ...change }))) {
      await expect(run(kind, job), kind).rejects.toThrow(cause);
    }
  }
  const { attempt, errors } = jobsWith(mlp);
  await expect(run('attempt', { ...attempt, level: { Plugin: 'a.mjs' } })).rejects.toThrow(/at "level.Plugin"/);
  await expect(run('errors', { ...errors, move: 'e2e4\nquit' })).rejects.toThrow(/malformed at "move"/);
  await expect(run('judge', { judge, game, move: 'e2e4\nquit' })).rejects.toThrow(/malformed at "move"/);
  await expect(run('best-move', { judge: { ...judge, engine: 'mlp' }, game })).rejects.toThrow(/at "judge.engine"/);
});
