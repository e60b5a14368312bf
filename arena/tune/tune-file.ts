import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import * as v from 'valibot';
import { UserError } from '../../core/errors.ts';
import { count } from '../../jobs/schemas.ts';
import type { Fingerprints } from '../../runtime/os/fingerprint.ts';
import { writeWholeFile } from '../../runtime/os/output.ts';
import { PartialFile } from '../../runtime/os/partial-file.ts';
import type { PairResult } from './spsa.ts';

/** The format's version is saved among the settings, so that no other version resumes the run. */
const FORMAT_VERSION = 1;

export interface PairRecord extends PairResult {
  /** The pair had this many drawn games. */
  draws: number;
  forfeits: number;
}

const lineSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ pair: count, pairs: count, lead: v.picklist([-2, -1, 0, 1, 2]), draws: count, forfeits: count }),
);

/**
 * While a tune runs, `OUT.partial` gets a line of JSON as each pair ends. The values are not saved, since applying the
 * lines in order gives them again.
 */
export class TuneFile {
  private readonly inTurn = pLimit(1);

  private constructor(
    private readonly path: string,
    private readonly file: PartialFile<null>,
    readonly records: PairRecord[],
  ) {}

  static async open(path: string, settings: object, engine: Fingerprints, force: boolean): Promise<TuneFile> {
    const file = await PartialFile.open(path, { tuneFormat: FORMAT_VERSION, ...settings }, null, force, engine);
    const lines = (await readFile(`${path}.partial`, 'utf8')).split('\n').filter(Boolean);
    const { success, output } = v.safeParse(v.array(lineSchema), lines);
    if (success) return new TuneFile(path, file, output);
    await file.close();
    throw new UserError(`${path}.partial is damaged: delete it to start again`);
  }

  /** Writes are queued. `onSaved` is called after this record's write, and before the next record's. */
  add(record: PairRecord, onSaved: () => void): Promise<void> {
    return this.inTurn(async () => {
      await this.file.append(Buffer.from(`${JSON.stringify(record)}\n`), null);
      this.records.push(record);
      onSaved();
    });
  }

  /** The records are removed only once the result is whole. */
  async finish(result: string): Promise<void> {
    writeWholeFile(this.path, result);
    await this.inTurn(() => this.file.discard());
  }

  /** Keeps any unfinished work, so that a rerun can resume. */
  close(): Promise<void> {
    return this.inTurn(() => this.file.close());
  }
}
