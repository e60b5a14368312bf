/** Reads `.rkd` files from disk. `training-format.ts` has the layout. */
import { type FileHandle, open } from 'node:fs/promises';
import { isLegal } from '../core/chess/legality.ts';
import { Position } from '../core/chess/position.ts';
import { emptySetup } from '../core/chess/setup.ts';
import { UserError } from '../core/errors.ts';
import { checkIsFile } from './compression.ts';
import type { Entry } from './entries.ts';
import type { Sample } from './sample.ts';
import { checkHeader, HEADER_BYTES, readLabels, readPolicy, readSetup, recordBytesOf } from './training-format.ts';

const RECORDS_PER_READ = 4096;

export class TrainingFile {
  private constructor(
    private readonly file: FileHandle,
    readonly path: string,
    readonly records: number,
    readonly recordBytes: number,
  ) {}

  static async open(path: string): Promise<TrainingFile> {
    await checkIsFile(path);
    const file = await open(path);
    try {
      const { buffer: header } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0);
      return new TrainingFile(file, path, checkHeader(header, (await file.stat()).size, path), recordBytesOf(header));
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  /** Up to `count` records, from the one numbered `first`. */
  async read(first: number, count: number): Promise<DataView> {
    const view = new DataView(new ArrayBuffer(Math.min(count, this.records - first) * this.recordBytes));
    const { bytesRead } = await this.file.read(view, 0, view.byteLength, HEADER_BYTES + first * this.recordBytes);
    if (bytesRead < view.byteLength) throw new UserError(`${this.path} was cut short while it was being read`);
    return view;
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

const setup = emptySetup();

/** Throws a `UserError` for a damaged record. */
export function readSample(view: DataView, at: number, recordBytes: number, into = new Position()): Sample {
  const position = into.load(readSetup(view, at, setup));
  const sample: Sample = { position, ...readLabels(view, at), policy: readPolicy(view, at, recordBytes) };
  const { move, policy = [] } = sample;
  if ((move !== undefined && !isLegal(position, move)) || policy.some((entry) => !isLegal(position, entry.move))) {
    throw new UserError('the record holds an illegal move');
  }
  return sample;
}

export async function* recordEntries(path: string): AsyncGenerator<Entry<Sample[]>> {
  const file = await TrainingFile.open(path);
  const { records, recordBytes } = file;
  try {
    for (let first = 0; first < records; first += RECORDS_PER_READ) {
      const view = await file.read(first, RECORDS_PER_READ);
      for (let at = 0; at < view.byteLength; at += recordBytes) {
        yield { line: first + at / recordBytes + 1, read: () => [readSample(view, at, recordBytes)] };
      }
    }
  } finally {
    await file.close();
  }
}
