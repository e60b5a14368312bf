import { execFileSync, spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { assetPath } from '../../runtime/os/paths.ts';
import { scratchFolder } from '../support/cli.ts';
import { PYTHON, testWithPython } from '../support/needs.ts';

const LOOPBACK = process.platform === 'darwin' ? 'lo0' : 'lo';

export const testWithTorch = testWithPython('torch', 'onnx', 'numpy', 'numba');

/** Runs a script of test/training/torch beside the trainers' modules, and parses the JSON that it prints. */
export function runCheck(script, ...args) {
  // A script may change a constant that Numba compiles in, so it gets a cache of its own.
  const env = { ...process.env, PYTHONPATH: assetPath('training/torch'), NUMBA_CACHE_DIR: scratchFolder() };
  return JSON.parse(
    execFileSync(PYTHON, ['-B', assetPath(`test/training/torch/${script}`), ...args], { env, encoding: 'utf8' }),
  );
}

/** Runs a command as two ranks that meet on the loopback interface. */
export function torchrun(...command) {
  const flags = ['--nproc-per-node=2', '--rdzv-backend=c10d', '--rdzv-endpoint=127.0.0.1:0', '--local-addr=127.0.0.1'];
  const env = { ...process.env, PYTHONPATH: assetPath('training/torch'), GLOO_SOCKET_IFNAME: LOOPBACK };
  const args = ['-B', '-m', 'torch.distributed.run', ...flags, ...command.map(String)];
  const { status, stdout, stderr } = spawnSync(PYTHON, args, { env, encoding: 'utf8', timeout: 100_000 });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}
