import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, vi } from 'vitest';
import { JOB_VERSION, QUEUE_NAME } from '../../jobs/queue/redis.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { randomPgn, scratchFile } from '../data/support.ts';
import { expectRefusal, rookery, rookeryJson, scratchFolder, startRookery } from '../support/cli.ts';
import { testWithRedis, testWithRedisAndStockfish } from '../support/needs.ts';
import { startRedis, startWorker, untilItSays } from '../support/redis.ts';

const ourCommand = (engine) => `"${process.execPath}" "${assetPath(`dist/rookery-${engine}.js`)}"`;
const countOf = (text, kind) => text.split(`took "${kind}"`).length - 1;

/** Each game's round, result and moves, in the order of the rounds. */
function gamesIn(path) {
  const games = readFileSync(path, 'utf8').split('[Event ').slice(1);
  return games.map((game) => game.replace(/\{[^}]*\}|\[Date .*/g, '').replace(/\s+/g, ' ')).sort();
}

/** Runs a command on two workers, and kills one of them as it takes its second job of this kind. */
async function runAndKillOne(args, kind, ...allowed) {
  const { url } = await startRedis();
  const [doomed, survivor] = await Promise.all([startWorker(url, ...allowed), startWorker(url, ...allowed)]);
  doomed.child.stderr.on('data', () => countOf(doomed.output.stderr, kind) >= 2 && doomed.child.kill('SIGKILL'));
  const summary = await rookeryJson([...args, '--queue', url, '--json']);
  expect(doomed.child.killed).toBe(true);
  return { summary, taken: countOf(doomed.output.stderr, kind) + countOf(survivor.output.stderr, kind) };
}

testWithRedis('a match on two workers, one of them killed, has the games of a local one, each once', async () => {
  const [local, queued] = ['local.pgn', 'queued.pgn'].map((name) => join(scratchFolder(), name));
  const match = (pgn) => ['match', 'mlp', 'mlp', '--depth-a', 6, '--depth-b', 2, '--games', 10, '--pgn', pgn];
  const expected = await rookeryJson([...match(local), '--concurrency', 1, '--json']);
  const { summary, taken } = await runAndKillOne(match(queued), 'game', 'mlp');
  expect(taken).toBeGreaterThan(10);
  expect(summary).toEqual(expected);
  expect(gamesIn(queued)).toHaveLength(10);
  expect(gamesIn(queued)).toEqual(gamesIn(local));
});

testWithRedis('labels from two workers, one of them killed, are those of a local run', async () => {
  const games = scratchFile('a.pgn', randomPgn(12, 32));
  const [local, queued] = [scratchFile('local.rkd'), scratchFile('queued.rkd')];
  const label = (output) => ['data', 'label', games, output, '--engine', 'mlp', '--depth', 5];
  const expected = await rookeryJson([...label(local), '--concurrency', 1, '--json']);
  const { summary, taken } = await runAndKillOne(label(queued), 'label', 'mlp');
  expect(taken).toBeGreaterThan(12);
  expect(summary).toEqual(expected);
  expect(readFileSync(queued).equals(readFileSync(local))).toBe(true);
});

testWithRedisAndStockfish('generated positions are those of a local run too', async () => {
  const games = scratchFile('a.pgn', randomPgn(600, 14));
  const [local, queued] = [scratchFile('local.rkd'), scratchFile('queued.rkd')];
  const generate = (output) => ['data', 'generate', output, '--games', games, '--lines', 8, '--roots-per-game', 64];
  const expected = await rookeryJson([...generate(local), '--concurrency', 1, '--json']);
  const { summary } = await runAndKillOne(generate(queued), 'generate', 'stockfish');
  expect(summary).toEqual(expected);
  expect(readFileSync(queued).equals(readFileSync(local))).toBe(true);
});

testWithRedis('a worker starts only what its operator allowed, and takes no local option from the queue', async () => {
  const { url } = await startRedis();
  await startWorker(url, 'mlp', `mine=${ourCommand('mlp')}`);
  const folder = scratchFolder();
  const [script, mark] = [join(folder, 'mark.cjs'), join(folder, 'mark')];
  writeFileSync(script, `require('fs').writeFileSync(${JSON.stringify(mark)}, '')`);
  const match = (a, ...flags) => ['match', a, 'mlp', '--depth', 1, '--games', 2, '--queue', url, ...flags];
  await expectRefusal(match(`"${process.execPath}" "${script}"`), /it allows mlp, mine, and not/);
  await expectRefusal(match('policy'), /it allows mlp, mine, and not "policy"/);
  await expectRefusal(match('mlp', '--option-a', `plugin=${script}`), /option Plugin of mlp is local/);
  await expectRefusal(match('mine', '--option-a', `Debug Log File=${mark}`), /option Debug Log File of mine is local/);
  expect(existsSync(mark)).toBe(false);
  expect(await rookeryJson(match('mine', '--option-a', 'Hash=1', '--json'))).toMatchObject({ games: 2 });
});

testWithRedis('a worker refuses a job that it cannot read, checks a game like any job, and goes on', async () => {
  const { url } = await startRedis();
  const worker = await startWorker(url, 'mlp');
  const connection = new Redis(url, { maxRetriesPerRequest: null });
  onTestFinished(() => connection.disconnect());
  const queue = new Queue(QUEUE_NAME, { connection }).on('error', () => {});
  const failureOf = async (name, job, version = JOB_VERSION) => {
    const { id } = await queue.add(name, { version, job });
    await vi.waitFor(async () => expect(await queue.getJobState(id)).toBe('failed'), { timeout: 60_000 });
    return (await queue.getJob(id)).failedReason;
  };
  const player = (name, options = {}) => ({ engine: 'mlp', name, options, limits: { depth: 1 } });
  const game = {
    index: 0,
    opening: { fen: '4k3/8/8/8/8/8/8/R3K3 w - - 0 1', moves: [], chess960: false },
    players: [player('a', { Model: 'x.onnx' }), player('b')],
    rules: { maxPlies: 2, timeMarginMs: 0, adjudication: {} },
  };
  expect(await failureOf('game', game, JOB_VERSION + 1)).toMatch(/another version/);
  expect(await failureOf('laundry', game)).toMatch(/no job named "laundry"/);
  expect(await failureOf('game', { ...game, index: 'first' })).toMatch(/malformed at "index"/);
  expect(await failureOf('game', game)).toMatch(/option Model of mlp is local/);
  worker.child.kill('SIGINT');
  expect((await worker.done).code).toBe(130);
});

testWithRedis('a run outlives a Redis that restarts empty, and one that is interrupted leaves no job', async () => {
  const redis = await startRedis();
  const match = (games) => ['match', 'mlp', 'mlp', '--depth', 4, '--games', games, '--queue', redis.url, '--json'];
  const worker = await startWorker(redis.url, 'mlp');
  const run = startRookery(match(6));
  await worker.until(/took "game"/);
  await redis.stop();
  await untilItSays(() => run.output.stderr, /lost the Redis/);
  await startRedis({ port: redis.port });
  expect(JSON.parse((await run.done).stdout)).toMatchObject({ games: 6, complete: true });

  const long = startRookery([...match(1000), '--pgn', join(scratchFolder(), 'a.pgn')]);
  const before = countOf(worker.output.stderr, 'game');
  await vi.waitFor(() => expect(countOf(worker.output.stderr, 'game')).toBeGreaterThan(before + 1), {
    timeout: 60_000,
  });
  long.child.kill('SIGINT');
  expect(JSON.parse((await long.done).stdout)).toMatchObject({ complete: false });
  const connection = new Redis(redis.url);
  onTestFinished(() => connection.disconnect());
  expect(await new Queue(QUEUE_NAME, { connection }).on('error', () => {}).getWaitingCount()).toBe(0);
});

/** A worker that has been told to end while it plays a game of this many seconds. */
async function interruptedWorker(seconds) {
  const redis = await startRedis();
  const worker = await startWorker(redis.url, 'mlp');
  const limits = ['--movetime', 100 * seconds, '--book-plies', 2, '--max-plies', 12, '--games', 2];
  const run = startRookery(['match', 'mlp', 'mlp', ...limits, '--queue', redis.url]);
  onTestFinished(() => void run.child.kill('SIGKILL'));
  await worker.until(/took "game"/);
  worker.child.kill('SIGINT');
  await worker.until(/finishing the jobs in hand: 1/);
  return { redis, worker, run };
}

testWithRedis('a worker that is told to end hands in its game, and takes no other', async () => {
  const { redis, worker, run } = await interruptedWorker(1);
  expect((await worker.done).code).toBe(130);
  expect(countOf(worker.output.stderr, 'game')).toBe(1);
  const next = await startWorker(redis.url, 'mlp');
  expect((await run.done).code).toBe(0);
  expect(countOf(next.output.stderr, 'game')).toBe(1);
});

testWithRedis('a worker that is told to end does not wait for a Redis that goes meanwhile', async () => {
  const { redis, worker } = await interruptedWorker(2);
  await redis.stop();
  expect((await worker.done).code).toBe(130);
});

testWithRedis('a Redis that cannot be used is named, without the password', async () => {
  const { url, stop } = await startRedis({ flags: ['--requirepass', 'right'] });
  const match = (password) => ['match', 'mlp', 'mlp', '--queue', url.replace('//', `//:${password}@`)];
  await expectRefusal(match('mistaken'), /^rookery: cannot use the Redis at 127.0.0.1:\d+: WRONGPASS/);
  await stop();
  const { stderr, code } = await rookery(match('mistaken'));
  expect([code, stderr.includes('ECONNREFUSED'), stderr.includes('mistaken')]).toEqual([1, true, false]);
});
