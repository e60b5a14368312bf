import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/** An evaluator that prints does so a million times a move, and a busy thread would hold all that output in memory. */
const MAX_LINES = 50;
const MAX_LINE_LENGTH = 2000;
const STDOUT = 1;

type Write = (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;

/**
 * Passes this thread's stdout to `notify`, line by line, so that the output cannot pass for UCI. Stdout and stderr are
 * cut off after `MAX_LINES` lines. Returns a function that resets the count.
 */
export function captureOutput(notify: (line: string) => void): () => void {
  let linesLeft = MAX_LINES;
  const countLine = (): boolean => {
    if (--linesLeft === -1) notify(`over ${MAX_LINES} lines were printed: the rest is dropped until the next move`);
    return linesLeft >= 0;
  };
  const print = (chunk: string | Uint8Array): void => {
    if (linesLeft < 0) return;
    for (const line of Buffer.from(chunk).toString().split('\n')) {
      if (line.trim() && countLine()) notify(line.slice(0, MAX_LINE_LENGTH));
    }
  };
  const replaceWrite = (stream: NodeJS.WriteStream, take: (chunk: string | Uint8Array) => void): void => {
    const write: Write = (chunk, ...rest) => {
      take(chunk);
      const done = rest.at(-1);
      if (typeof done === 'function' && linesLeft >= 0) queueMicrotask(() => done());
      return true;
    };
    stream.write = write;
  };

  const writeError = process.stderr.write.bind(process.stderr);
  replaceWrite(process.stdout, print);
  replaceWrite(process.stderr, (chunk) => countLine() && writeError(chunk));
  // A thread shares the process's file descriptors, so `fs.writeSync` to stdout would reach the client unchanged.
  const writeSync = fs.writeSync as (descriptor: number, chunk: string | Uint8Array, ...rest: unknown[]) => number;
  fs.writeSync = ((descriptor, chunk, ...rest) => {
    if (descriptor !== STDOUT) return writeSync(descriptor, chunk, ...rest);
    print(chunk);
    return Buffer.byteLength(chunk);
  }) satisfies typeof writeSync as typeof fs.writeSync;
  syncBuiltinESMExports();
  return () => {
    linesLeft = MAX_LINES;
  };
}
