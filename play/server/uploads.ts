/** The readers take paths, so an upload is a temporary file until its request has been answered. */
import { on } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { type FileContents, MAX_UPLOAD_MIB, TOO_LARGE } from '../api.ts';
import { OUTPUTS } from '../dataset-api.ts';
import { STALL_MS, safeName } from '../files/limits.ts';
import type { DatasetJob } from './dataset.worker.ts';
import { HttpError } from './guards.ts';

/** A heap of this size holds a Parquet row group of a million rows, which is pyarrow's default. */
const READER_HEAP_MIB = 2048;
/** A download's request may exceed the limit on files by this much, for the edits. */
const MAX_EDITS_MIB = 32;
const MAX_NAME_LENGTH = 255;

export interface Upload {
  /** The temporary file, in a folder of its own. */
  path: string;
  /** The user's name for the file. */
  name: string;
  query: URLSearchParams;
  /** Aborts when the client no longer waits for the answer. */
  signal: AbortSignal;
}

/** Saves a request's body, and deletes it and everything beside it once `use` has settled. */
export async function withUpload(
  request: IncomingMessage,
  query: URLSearchParams,
  signal: AbortSignal,
  use: (upload: Upload) => Promise<void>,
): Promise<void> {
  const name = query.get('name') ?? '';
  if (name === '' || name.length > MAX_NAME_LENGTH) throw new HttpError(400, "give the file's name as ?name=");
  // Node's parser passes on no more than the stated length.
  const length = request.headers['content-length'];
  if (length === undefined) throw new HttpError(411, 'an upload must state its Content-Length');
  const maxMib = MAX_UPLOAD_MIB + (query.has('fileBytes') ? MAX_EDITS_MIB : 0);
  if (Number(length) > maxMib * 2 ** 20) throw new HttpError(413, TOO_LARGE);

  const folder = await mkdtemp(join(tmpdir(), 'rookery-upload-'));
  const path = join(folder, safeName(name));
  try {
    await writeFile(path, request);
    await use({ path, name, query, signal });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function readPuzzles(upload: Upload): Promise<FileContents<unknown>> {
  const contents = (await runWorker('upload', { path: upload.path }, upload)) as FileContents<unknown>;
  return { ...contents, faults: contents.faults.map((fault) => withUserName(fault, upload)) };
}

export async function readGameText(upload: Upload): Promise<string> {
  return ((await runWorker('upload', { path: upload.path, asText: true }, upload)) as { text: string }).text;
}

/** Returns the path of a file that holds the dataset's rows. */
export function listDatasetRows(upload: Upload): Promise<string> {
  return runDatasetJob(upload);
}

/** Returns the path of the edited dataset. */
export function editDataset(upload: Upload): Promise<string> {
  const output = OUTPUTS.find((each) => each === upload.query.get('output'));
  const fileBytes = upload.query.get('fileBytes') ?? '';
  if (!output || !/^\d{1,10}$/.test(fileBytes)) {
    throw new HttpError(400, `give the file's length as &fileBytes=, and &output= as one of ${OUTPUTS.join(', ')}`);
  }
  return runDatasetJob(upload, { output, fileBytes: Number(fileBytes) });
}

async function runDatasetJob(upload: Upload, download?: DatasetJob['download']): Promise<string> {
  const job: DatasetJob = { path: upload.path, name: upload.name, outputPath: `${upload.path}.out`, download };
  await runWorker('dataset', job, upload);
  return job.outputPath;
}

function withUserName(message: string, { path, name }: Upload): string {
  return message.replaceAll(path, () => name);
}

/** Returns the worker's first message other than `progress`. */
async function runWorker(kind: keyof typeof STALL_MS, workerData: object, upload: Upload): Promise<unknown> {
  const { signal } = upload;
  signal.throwIfAborted();
  const worker = new Worker(assetPath(`dist/${kind}.worker.js`), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: READER_HEAP_MIB },
  });
  const stalled = new Error(`${upload.path} could not be read within ${STALL_MS[kind] / 1000} s`);
  const watchdog = setTimeout(() => worker.emit('error', stalled), STALL_MS[kind]);
  try {
    for await (const [message] of on(worker, 'message', { signal })) {
      if (message !== 'progress') return message;
      watchdog.refresh();
    }
    return undefined;
  } catch (error) {
    throw new HttpError(422, withUserName(messageOf(error), upload));
  } finally {
    clearTimeout(watchdog);
    // The worker may still fail while it is being terminated.
    await worker.on('error', () => {}).terminate();
  }
}
