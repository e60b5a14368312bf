/** The readers take paths, so an upload is a temporary file for as long as it is read. */
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { assetPath } from '../../runtime/paths.ts';
import { type FileContents, MAX_UPLOAD_MIB, TOO_LARGE } from '../api.ts';
import { HttpError } from './guards.ts';
import type { UploadJob } from './upload.worker.ts';

const PATIENCE_MS = 15_000;
/** A small compressed file can unpack for hours without one game or row. */
const DEADLINE_MS = 30_000;
const READER_HEAP_MIB = 1024;
const MAX_NAME_LENGTH = 255;
/** All of the user's name for a file that reaches the disk, such as `.csv.gz`. */
const ENDINGS = /(\.[a-z\d]{1,8}){1,2}$/i;

/** `gone` tells that nobody waits for the answer any more. */
export async function readUpload(
  kind: UploadJob['kind'],
  request: IncomingMessage,
  name: string,
  gone: AbortSignal,
): Promise<FileContents<unknown>> {
  if (name === '' || name.length > MAX_NAME_LENGTH) throw new HttpError(400, "give the file's name as ?name=");
  // Node's parser passes on no more than the stated length.
  const length = request.headers['content-length'];
  if (length === undefined) throw new HttpError(411, 'an upload must state its Content-Length');
  if (Number(length) > MAX_UPLOAD_MIB * 2 ** 20) throw new HttpError(413, TOO_LARGE);

  const folder = await mkdtemp(join(tmpdir(), 'rookery-upload-'));
  const path = join(folder, `file${ENDINGS.exec(name)?.[0] ?? ''}`);
  const named = (text: string): string => text.replaceAll(path, () => name);
  try {
    await writeFile(path, request);
    const contents = await readInThread({ kind, path, patienceMs: PATIENCE_MS }, gone).catch((error) => {
      throw new HttpError(422, named(messageOf(error)));
    });
    return { ...contents, faults: contents.faults.map(named) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function readInThread(job: UploadJob, gone: AbortSignal): Promise<FileContents<unknown>> {
  gone.throwIfAborted();
  const reader = new Worker(assetPath('dist/upload.worker.js'), {
    workerData: job,
    resourceLimits: { maxOldGenerationSizeMb: READER_HEAP_MIB },
  });
  const overdue = new Error(`${job.path} could not be read within ${DEADLINE_MS / 1000} s`);
  const deadline = setTimeout(() => reader.emit('error', overdue), DEADLINE_MS);
  try {
    const [contents] = await once(reader, 'message', { signal: gone });
    return contents;
  } finally {
    clearTimeout(deadline);
    // It may yet fail on its way out.
    await reader.on('error', () => {}).terminate();
  }
}
