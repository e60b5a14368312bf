/** Reads the user's games, puzzles and datasets on the static site, each in a Web Worker of its own. */
import { UserError } from '../../core/errors.ts';
import { type FileContents, MAX_UPLOAD_MIB, type Puzzle, TOO_LARGE } from '../api.ts';
import { DATASET_ROUTES, type Output } from '../dataset-api.ts';
import { STALL_MS } from '../files/limits.ts';

export type FileJob = { name: string; file: Blob } & (
  | { kind: 'puzzles' }
  | { kind: 'text' }
  | { kind: 'rows' }
  | { kind: 'download'; edits: string; output: Output }
);

export type FileAnswer =
  { type: 'ready' } | { type: 'progress' } | { type: 'done'; body: Blob } | { type: 'failed'; reason: string };

async function run(job: FileJob): Promise<Response> {
  if (job.file.size > MAX_UPLOAD_MIB * 2 ** 20) throw new UserError(TOO_LARGE);
  const stallMs = job.kind === 'puzzles' || job.kind === 'text' ? STALL_MS.upload : STALL_MS.dataset;
  const worker = new Worker('file-reader.js', { type: 'module' });
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const fail = (reason: string): void => reject(new UserError(reason));
      const watch = (): void => {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => fail(`${job.name} could not be read within ${stallMs / 1000} s`), stallMs);
      };
      worker.onmessage = ({ data }: MessageEvent<FileAnswer>) => {
        if (data.type === 'ready') worker.postMessage(job);
        else if (data.type === 'progress') watch();
        else if (data.type === 'done') resolve(new Response(data.body));
        else fail(data.reason);
      };
      worker.onerror = ({ message }) => fail(message ?? 'the file reader could not be loaded');
      watch();
    });
  } finally {
    clearTimeout(watchdog);
    worker.terminate();
  }
}

export async function readPuzzles(file: File): Promise<FileContents<Puzzle>> {
  return (await run({ kind: 'puzzles', name: file.name, file })).json();
}

export async function readText(file: File): Promise<string> {
  return (await run({ kind: 'text', name: file.name, file })).text();
}

export async function postDataset(
  route: string,
  { name, fileBytes, output }: Record<string, string>,
  body: Blob,
): Promise<Response> {
  if (route === DATASET_ROUTES.rows) return run({ kind: 'rows', name, file: body });
  const [file, edits] = [body.slice(0, Number(fileBytes)), await body.slice(Number(fileBytes)).text()];
  return run({ kind: 'download', name, file, edits, output: output as Output });
}
