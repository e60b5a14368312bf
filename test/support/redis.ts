import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, vi } from 'vitest';
import { scratchFolder, startRookery } from './cli.ts';
import { REDIS } from './needs.ts';

export const untilItSays = (read, pattern) =>
  vi.waitFor(() => expect(read()).toMatch(pattern), { timeout: 100_000, interval: 5 });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A Redis of the test's own, on the loopback interface, which keeps nothing when it stops. */
export async function startRedis({ port = 0, flags = [] } = {}) {
  const chosen = port || (await freePort());
  const args = ['--bind', '127.0.0.1', '--port', String(chosen), '--save', '', ...flags];
  const child = spawn(REDIS, args, { cwd: scratchFolder() });
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stdout.on('data', (text) => {
    log += text;
  });
  await untilItSays(() => log, /Ready to accept connections/);
  const stop = () => child.kill('SIGKILL') && once(child, 'exit');
  return { url: `redis://127.0.0.1:${chosen}`, port: chosen, stop };
}

export async function startWorker(url, ...allowed) {
  const worker = startRookery(['worker', '--queue', url, '--concurrency', 1, '--lease', 2, '--allow', ...allowed]);
  const until = (pattern) => untilItSays(() => worker.output.stderr, pattern);
  await until(/ready for/);
  return { ...worker, until };
}
