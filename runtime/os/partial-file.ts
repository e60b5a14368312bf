import { existsSync } from 'node:fs';
import { type FileHandle, mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { VERSION } from '../../core/version.ts';
import type { Fingerprints } from './fingerprint.ts';
import { isFile } from './programs.ts';

const PROGRESS_VERSION = 1;
const OUT_OF_ROOM = new Set(['ENOSPC', 'EDQUOT', 'EFBIG']);

interface Progress<State> {
  version: number;
  /** Whatever decides the output. Only a run with the same settings may go on with it. */
  settings: unknown;
  /** Absent in the files of release 0.1.0, which are known by their settings alone. */
  fingerprints?: Fingerprints;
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
  private isOpen = true;

  private constructor(
    readonly path: string,
    private readonly file: FileHandle,
    private readonly progress: Progress<State>,
  ) {}

  /**
   * A rerun goes on only with the same `settings` and `fingerprints`, so the settings should hold no path of an input.
   * `force` allows replacing a finished file, and discarding unfinished work that this run cannot go on with.
   * `'extend'` allows only the first, for a caller that copies the finished file into the new one.
   * `formerSettings` are this run's settings as release 0.1.0 would have saved them.
   */
  static async open<State>(
    path: string,
    settings: unknown,
    initial: State,
    force: boolean | 'extend',
    fingerprints: Fingerprints = {},
    formerSettings = settings,
  ): Promise<PartialFile<State>> {
    // The final rename would replace a device such as /dev/stdout.
    if (existsSync(path) && !isFile(path)) throw new UserError(`cannot write ${path}: it is not a file`);
    refuseToReplace(path, force !== false);
    const saved = await readProgress<State>(path);
    const conflict = conflictWith(saved, saved?.fingerprints ? settings : formerSettings, fingerprints);
    if (conflict && force !== true && saved?.bytes !== 0 && existsSync(`${path}.partial`)) {
      throw new UserError(`${path}.partial is from a run with ${conflict}, or discard it with --force`);
    }
    await mkdir(dirname(path), { recursive: true });
    const file = await open(`${path}.partial`, 'a');
    const isWhole = saved && !conflict && (await file.stat()).size >= saved.bytes;
    const { bytes, state } = isWhole ? saved : { bytes: 0, state: initial };
    const progress = { version: PROGRESS_VERSION, settings, fingerprints, bytes, state };
    const output = new PartialFile(path, file, progress);
    await output.writing(() => output.saveProgress());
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
  async append(data: Uint8Array | AsyncIterable<Uint8Array>, state: State): Promise<void> {
    await this.checkIsOurs();
    await this.writing(async () => {
      let bytes = 0;
      for await (const chunk of data instanceof Uint8Array ? [data] : data) {
        await this.file.appendFile(chunk);
        bytes += chunk.length;
      }
      this.progress.bytes += bytes;
      this.progress.state = state;
      await this.saveProgress();
    });
  }

  /** Empties the file. */
  async restart(state: State): Promise<void> {
    Object.assign(this.progress, { bytes: 0, state });
    await this.writing(() => this.saveProgress());
    await this.file.truncate(0);
  }

  /** Gives the file its final name. `ending` is not recorded as progress, so a rerun never writes it twice. */
  async finish(ending?: Uint8Array): Promise<void> {
    await this.checkIsOurs();
    await this.writing(async () => {
      if (ending) await this.file.appendFile(ending);
      await this.file.sync();
    });
    await this.release();
    await rename(`${this.path}.partial`, this.path);
    await rm(`${this.path}.partial.json`);
  }

  /** Leaves unfinished work, if there is any, for a rerun. Harmless after `finish` or `discard`. */
  async close(): Promise<void> {
    if (this.isOpen) await (this.progress.bytes === 0 ? this.discard() : this.release());
  }

  async discard(): Promise<void> {
    await this.release();
    for (const ending of ['partial', 'partial.json', 'partial.json.new'])
      await rm(`${this.path}.${ending}`, { force: true });
  }

  /** No lock, which a kill would leave behind: of two runs with one output, the one that falls behind stops. */
  private async checkIsOurs(): Promise<void> {
    if ((await this.file.stat()).size === this.progress.bytes) return;
    await this.release();
    throw new UserError(`another program is writing ${this.path}.partial`);
  }

  private async release(): Promise<void> {
    this.isOpen = false;
    await this.file.close();
  }

  private async writing(write: () => Promise<void>): Promise<void> {
    try {
      await write();
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      const advice = OUT_OF_ROOM.has(code) ? '. Make room, and the same command goes on from here' : '';
      throw new UserError(`cannot write ${this.path}.partial: ${message}${advice}`);
    }
  }

  private async saveProgress(): Promise<void> {
    const path = `${this.path}.partial.json`;
    await writeFile(`${path}.new`, JSON.stringify(this.progress));
    await rename(`${path}.new`, path);
  }
}

/** The settings of the unfinished work for `path`, if there is any. */
export async function savedSettings(path: string): Promise<unknown> {
  return (await readProgress(path))?.settings;
}

/** Our engines' names hold the version, and the work that release 0.1.0 began goes on with today's engines. */
function settingsText({ settings, fingerprints }: Progress<unknown>): string {
  const text = JSON.stringify(settings);
  return fingerprints ? text : text.replace(/(?<="Rookery \S+ )0\.1\.0(?=[ "])/g, VERSION);
}

/** Why this run cannot go on with the saved work, and what the user can do about it. */
function conflictWith(
  saved: Progress<unknown> | undefined,
  settings: unknown,
  fingerprints: Fingerprints,
): string | undefined {
  if (saved?.version !== PROGRESS_VERSION || settingsText(saved) !== JSON.stringify(settings)) {
    return 'other settings or inputs: repeat those';
  }
  const before = saved.fingerprints ?? fingerprints;
  const changed = Object.keys({ ...before, ...fingerprints }).filter((name) => before[name] !== fingerprints[name]);
  if (changed.length === 0) return undefined;
  return `other settings or inputs (the content of ${changed.join(' and ')} has changed): restore that`;
}

async function readProgress<State>(path: string): Promise<Progress<State> | undefined> {
  try {
    return JSON.parse(await readFile(`${path}.partial.json`, 'utf8'));
  } catch {
    return undefined;
  }
}
