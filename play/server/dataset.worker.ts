/**
 * Reads or edits an uploaded dataset. It runs in a thread, so that the server can end it if a bad file makes it hang.
 */
import { createReadStream } from 'node:fs';
import { truncate, writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { parentPort, workerData } from 'node:worker_threads';
import type { Output } from '../dataset-api.ts';
import { editedFile, rowLines } from '../files/dataset/answers.ts';

export interface DatasetJob {
  path: string;
  /** The user's name for the file, for messages. */
  name: string;
  /** Where the answer is written. */
  outputPath: string;
  /** Without this, the job is to list the rows. With it, the upload holds the edits after `fileBytes` of the file. */
  download?: { output: Output; fileBytes: number };
}

const { path, name, outputPath, download } = workerData as DatasetJob;
const reportProgress = (): void => parentPort?.postMessage('progress');
if (download) {
  const edits = await text(createReadStream(path, { start: download.fileBytes }));
  // Without the edits, the upload is the user's file.
  if (edits) await truncate(path, download.fileBytes);
  await writeFile(outputPath, editedFile(path, edits, download.output, reportProgress));
} else await writeFile(outputPath, rowLines(path, name, reportProgress));
parentPort?.postMessage({});
