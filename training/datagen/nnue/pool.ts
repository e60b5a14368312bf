/** Runs one of Stockfish's networks as the teacher, on threads of this process. */
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, UserError } from '../../../core/errors.ts';
import { checkIsFile } from '../../../data/io/compression.ts';
import { fingerprintFiles } from '../../../runtime/os/fingerprint.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import type { TeacherPool } from '../generate/teacher-pool.ts';
import { type NnueFile, readNnue } from './file.ts';

const QUESTIONS_PER_JOB = 20_000;

export async function withNnuePool<Result>(
  path: string,
  size: number,
  work: (pool: TeacherPool) => Promise<Result>,
): Promise<Result> {
  const workerData = await loadNnue(path);
  const workers = Array.from({ length: size }, () => new Worker(assetPath('dist/nnue.worker.js'), { workerData }));
  const idle = [...workers];
  try {
    return await work({
      name: basename(path),
      size,
      questionsPerJob: QUESTIONS_PER_JOB,
      settings: 'nnue',
      fingerprints: { 'the network': await fingerprintFiles([path]) },
      async label(job) {
        const worker = idle.pop() as Worker;
        worker.postMessage(job);
        const [records] = await once(worker, 'message');
        idle.push(worker);
        return records;
      },
    });
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

async function loadNnue(path: string): Promise<NnueFile> {
  await checkIsFile(path);
  try {
    return readNnue(await readFile(path));
  } catch (error) {
    throw new UserError(`cannot use the network ${path}: ${messageOf(error)}`);
  }
}
