import { existsSync } from 'node:fs';
import { type FileHandle, mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UserError } from '../core/errors.ts';

const PROGRESS_VERSION = 1;

interface Progress<State> {
  version: number;
  /** Whatever decides the output. Only a run with the same settings may go on with it. */
  settings: unknown;
  /** How much of the partial file is finished work. */
  bytes: number;
  state: State;
}

export function refuseToReplace(path: string, force: boolean): void {
  if (!force && existsSync(path))
    throw new UserError(`${path} exists: choose another name, or replace it with --force`);
}

/**
 * The output of long work. It grows as `OUT.partial`, and `OUT.partial.json` records how much of that is whole,
 * with the caller's own state at that point. A rerun cuts off the rest and goes on from there.
 */
export class PartialFile<State> {
  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    private readonly progress: Progress<State>,
  ) {}

  /** `force` allows replacing a finished file, and discarding unfinished work that this run cannot go on with. */
  static async open<State>(
    path: string,
    settings: unknown,
    initial: State,
    force: boolean,
  ): Promise<PartialFile<State>> {
    refuseToReplace(path, force);
    const saved = await readProgress<State>(path);
    const resumes = saved?.version === PROGRESS_VERSION && JSON.stringify(saved.settings) === JSON.stringify(settings);
    if (!resumes && !force && existsSync(`${path}.partial`)) {
      throw new UserError(
        `${path}.partial is from a run with other settings: repeat those, or discard it with --force`,
      );
    }
    await mkdir(dirname(path), { recursive: true });
    const file = await open(`${path}.partial`, 'a');
    const isWhole = resumes && (await file.stat()).size >= saved.bytes;
    const progress = isWhole ? saved : { version: PROGRESS_VERSION, settings, bytes: 0, state: initial };
    const output = new PartialFile(path, file, progress);
    await output.saveProgress();
    await file.truncate(progress.bytes);
    return output;
  }

  /** As of the last `append`, in this run or an earlier one. */
  get state(): State {
    return this.progress.state;
  }

  get bytes(): number {
    return this.progress.bytes;
  }

  /** Adds finished work, and the state from which to go on after it. One call at a time. */
  async append(data: Uint8Array, state: State): Promise<void> {
    await this.file.appendFile(data);
    this.progress.bytes += data.length;
    this.progress.state = state;
    await this.saveProgress();
  }

  /** Gives the file its final name. */
  async finish(): Promise<void> {
    await this.file.sync();
    await this.close();
    await rename(`${this.path}.partial`, this.path);
    await rm(`${this.path}.partial.json`);
  }

  /** Leaves unfinished work for a rerun. */
  async close(): Promise<void> {
    await this.file.close();
  }

  private async saveProgress(): Promise<void> {
    const path = `${this.path}.partial.json`;
    await writeFile(`${path}.new`, JSON.stringify(this.progress));
    await rename(`${path}.new`, path);
  }
}

async function readProgress<State>(path: string): Promise<Progress<State> | undefined> {
  try {
    return JSON.parse(await readFile(`${path}.partial.json`, 'utf8'));
  } catch {
    return undefined;
  }
}
