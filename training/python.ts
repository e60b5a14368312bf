/** Runs the trainers in training/torch, in a Python environment of Rookery's own. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { UserError } from '../core/errors.ts';
import { cachePath } from '../runtime/os/cache.ts';
import { startChild } from '../runtime/os/child-process.ts';
import { assetPath } from '../runtime/os/paths.ts';
import { RANKS } from './ranks.ts';

const IS_WINDOWS = process.platform === 'win32';
const REQUIREMENTS = assetPath('training/torch/requirements.txt');

function runSetUpStep(file: string, args: string[]): void {
  if (spawnSync(file, args, { stdio: ['ignore', 2, 2] }).status === 0) return;
  throw new UserError(`"${file} ${args.join(' ')}" failed: training needs Python 3.11 or later, with venv and pip`);
}

/**
 * Returns `ROOKERY_PYTHON` if it is set. Otherwise this creates a virtual environment on first use, and a new one
 * whenever requirements.txt changes.
 */
function preparePython(): string {
  if (process.env.ROOKERY_PYTHON) return process.env.ROOKERY_PYTHON;
  const folder = cachePath(
    `python-${createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 12)}`,
  );
  const python = join(folder, IS_WINDOWS ? 'Scripts/python.exe' : 'bin/python');
  const doneMark = join(folder, 'installed');
  if (existsSync(doneMark) && existsSync(python)) return python;
  // The ranks would all install into one folder at once.
  if (RANKS > 1) throw new UserError('under torchrun, set ROOKERY_PYTHON to the Python that has PyTorch');
  console.error(`Installing PyTorch into ${folder}. This happens once.`);
  runSetUpStep(IS_WINDOWS ? 'python' : 'python3', ['-m', 'venv', folder]);
  runSetUpStep(python, ['-m', 'pip', 'install', '--quiet', '--requirement', REQUIREMENTS]);
  writeFileSync(doneMark, '');
  return python;
}

/** A trainer takes its job as JSON, and prints one event on each line. An `error` event is thrown as a `UserError`. */
export async function runTrainer<Event extends object>(
  script: string,
  job: object,
  onEvent: (event: Event) => void,
): Promise<void> {
  const python = preparePython();
  const args = ['-B', assetPath(`training/torch/${script}`), JSON.stringify(job)];
  // By default glibc maps each large tensor afresh, and the page faults take a third of the time.
  process.env.MALLOC_MMAP_THRESHOLD_ ??= String(2 ** 30);
  process.env.MALLOC_TRIM_THRESHOLD_ ??= String(2 ** 30);
  // Numba would otherwise keep its compiled code inside our installation.
  process.env.NUMBA_CACHE_DIR ??= cachePath('numba');
  const child = startChild({ file: python, args }, ['ignore', 'pipe', 'inherit']);
  let failure: string | undefined;
  createInterface({ input: child.stdout as Readable }).on('line', (line) => {
    const event: Event | { error: string } = JSON.parse(line);
    if ('error' in event) failure = event.error;
    else onEvent(event);
  });
  const [code, signal] = await once(child, 'close');
  if (code !== 0) throw new UserError(failure ?? `the trainer ended with ${signal ?? `code ${code}`}`);
}
