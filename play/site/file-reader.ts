/**
 * This Web Worker does what the server does with an upload. The build gives the readers a browser's versions of Node's
 * modules, with a file system in memory.
 */
import { writeFileSync } from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import { editedFile, rowLines } from '../files/dataset/answers.ts';
import { safeName } from '../files/limits.ts';
import { readGameText } from '../files/read-game-text.ts';
import { readPuzzleFile } from '../files/read-puzzles.ts';
import type { FileAnswer, FileJob } from './files.ts';

const send = (answer: FileAnswer): void => postMessage(answer);
const reportProgress = (): void => send({ type: 'progress' });

async function answerTo(job: FileJob, path: string, withUserName: (text: string) => string): Promise<Blob> {
  writeFileSync(path, Buffer.from(await job.file.arrayBuffer()));
  if (job.kind === 'text') return new Blob([await readGameText(path)]);
  if (job.kind === 'puzzles') {
    const contents = await readPuzzleFile(path);
    return new Blob([JSON.stringify({ ...contents, faults: contents.faults.map(withUserName) })]);
  }
  const chunks =
    job.kind === 'rows'
      ? rowLines(path, job.name, reportProgress)
      : editedFile(path, job.edits, job.output, reportProgress);
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(typeof chunk === 'string' ? chunk : new Uint8Array(chunk));
  return new Blob(parts);
}

addEventListener('message', async ({ data: job }: MessageEvent<FileJob>) => {
  const path = `/${safeName(job.name)}`;
  const withUserName = (text: string): string => text.replaceAll(path, () => job.name);
  try {
    send({ type: 'done', body: await answerTo(job, path, withUserName) });
  } catch (error) {
    send({ type: 'failed', reason: withUserName(messageOf(error)) });
  }
});
// A library's top-level await delays this module, and a message that came sooner would be lost.
send({ type: 'ready' });
