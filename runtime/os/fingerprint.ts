/** Identifies a run's inputs, programs, plugins and models by content, so that a resumed run never mixes two of them. */
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isSea } from 'node:sea';
import type { OptionValues } from '../../core/options.ts';
import { isHubName, pulledPath } from '../node/hub-models.ts';
import type { Command } from './child-process.ts';
import { isFile, isProgram } from './programs.ts';

/** Digests, each under the words that a refusal uses for it, such as `the input` or `engine mlp`. */
export type Fingerprints = Readonly<Record<string, string>>;

/** Reading all of a larger file would hold up a job that needs only its first games. */
const MAX_HASHED_BYTES = 1 << 30;
const MAX_SCRIPT_BYTES = 16 << 20;
const SCRIPT_NAME = /\.([cm]?[jt]s|py)$/i;
const SHELL_SCRIPT_START = /^#!.*sh\b/;
const CODE_OR_MODEL_NAME = /\.([cm]?[jt]s|py|wasm|json|onnx|gguf|nnue|bin|npz|pt|pb|pb\.gz|safetensors)$/i;
/** An engine writes its log, so the log differs at every run. */
const LOG_NAME = /(?<![a-z])[lL]og(?:s|file)?(?![a-z])|Log(?![a-z])/;

/** The digest of any value that survives JSON. */
export function fingerprintValue(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/**
 * One digest for the contents of the files, in order. Their names and dates do not matter, except that a file of over
 * 1 GiB is known by its first MiB, its size and its modification time. A pipe never matches an earlier run.
 */
export async function fingerprintFiles(paths: readonly string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const path of paths) {
    const stats = await stat(path);
    if (!stats.isFile()) return randomUUID();
    const isHuge = stats.size > MAX_HASHED_BYTES;
    hash.update(JSON.stringify([stats.size, isHuge && stats.mtimeMs]));
    const chunks = createReadStream(path, { highWaterMark: 1 << 20, end: isHuge ? 1 << 20 : undefined });
    for await (const chunk of chunks) hash.update(chunk);
  }
  return hash.digest('hex');
}

/** When each file that an engine's arguments and options name was last written, by path. */
export type WriteTimes = ReadonlyMap<string, number>;

export async function writeTimesOf({ args, folder = '.' }: Command, options: OptionValues): Promise<WriteTimes> {
  const settings = [
    ...args.map((arg, at) => (arg.includes('=') ? arg.split(/=(.*)/s) : [args[at - 1]?.match(/^-.*/)?.[0] ?? '', arg])),
    ...Object.entries(options).map(([name, value]) => [name, String(value)]),
  ];
  const paths = settings
    .filter(([name, value]) => !LOG_NAME.test(`${name} ${basename(value)}`))
    .map(([, value]) => (isHubName(value) ? pulledPath(value) : resolve(folder, value)));
  const times = new Map<string, number>();
  for (const path of paths.filter(isFile)) {
    const { size, mtimeMs } = await stat(path);
    // An empty file is a lock or a marker, and holds no code or model.
    if (size > 0) times.set(path, mtimeMs);
  }
  return times;
}

/**
 * The digest of all that an engine is made of: its program, the files that its arguments and options name, and the
 * code and models that any script among those names in turn. That covers a plugin's imports and our shipped models.
 * Given `beforeStart`, a named file that has been written since is left out as the engine's output, unless it is a
 * model that the engine fetched.
 */
export async function fingerprintEngine(
  command: Command,
  options: OptionValues,
  beforeStart?: WriteTimes,
): Promise<string> {
  const named = [...(await writeTimesOf(command, options))]
    .filter(([path, time]) => !beforeStart || beforeStart.get(path) === time || CODE_OR_MODEL_NAME.test(path))
    .map(([path]) => path);
  // Node itself is left out: an update of it changes no engine's play.
  const programs = command.file === process.execPath && !isSea() ? [] : [command.file];
  const files = new Set<string>();
  for (const path of [...programs.filter(isFile), ...named]) files.add(await realpath(path));
  // A set's iterator also visits what is added during the loop.
  for (const path of files) for (const other of await filesNamedIn(path)) files.add(await realpath(other));
  return fingerprintFiles([...files]);
}

/** The programs, modules and models that a script names, beside it or beside its folder. Other files name none. */
async function filesNamedIn(path: string): Promise<string[]> {
  if (!(SCRIPT_NAME.test(path) || isProgram(path)) || (await stat(path)).size > MAX_SCRIPT_BYTES) return [];
  const text = await readFile(path, 'utf8');
  const isShell = SHELL_SCRIPT_START.test(text);
  if (!SCRIPT_NAME.test(path) && !text.startsWith('#!')) return [];
  const quoted = text.match(/(?<=["'`])[^"'`\n]{1,260}(?=["'`])/g) ?? [];
  const words = isShell ? [...quoted, ...text.split(/[\s"'`=;)}]+|\$\w+/)] : quoted;
  const folder = dirname(path);
  return [...new Set(words)]
    .filter((word) => (isShell || CODE_OR_MODEL_NAME.test(word)) && !LOG_NAME.test(basename(word)))
    .flatMap(
      (word) => [...(isAbsolute(word) ? [word] : []), join(folder, word), join(folder, '..', word)].find(isFile) ?? [],
    )
    .filter((other) => other !== process.execPath && (CODE_OR_MODEL_NAME.test(other) || isProgram(other)));
}
