/**
 * The entry point of a standalone executable. Threads and WebAssembly need real files, so it unpacks the package that
 * it carries, once for each build, and starts the unpacked copy.
 */
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFile, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { uptime } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { getAsset, getRawAsset } from 'node:sea';
import { pathToFileURL } from 'node:url';
import { crc32, gunzipSync } from 'node:zlib';
import { cachePath } from '../runtime/os/cache.ts';
import { makeRunFolder, removeAbandonedRunFolders } from './run-folder.ts';

/** The content of the asset `index`. The asset `payload` holds these files' bytes, concatenated and gzipped. */
export interface PayloadIndex {
  /** A hash of the content. */
  id: string;
  files: [path: string, bytes: number, crc32: number][];
  entry: string;
}

const index: PayloadIndex = JSON.parse(getAsset('index', 'utf8'));

/** This empty file is written once every unpacked file has been read and found intact. */
const CHECKED_MARK = 'checked';

/** Reading all the files would be most of the time to `uciok`, so one that has not changed since `checkedAt` is trusted. */
function isIntact(path: string, bytes: number, checksum: number, checkedAt = 0): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.size === bytes && (stats.ctimeMs < checkedAt || crc32(readFileSync(path)) === checksum);
}

/** A check from before the machine last started does not count, since a power cut can damage a file and keep its date. */
function lastCheckOf(folder: string): number {
  const checkedAt = statSync(join(folder, CHECKED_MARK), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const age = Date.now() - checkedAt;
  return age >= 0 && age < 1000 * uptime() ? checkedAt : 0;
}

/**
 * Writes each file that is missing or damaged. Files appear by a rename and are never removed, so neither a concurrent
 * start nor a running engine sees a partial file.
 */
function unpackInto(folder: string): string {
  let payload: Buffer | undefined;
  let end = 0;
  const checkedAt = lastCheckOf(folder);
  for (const [name, bytes, checksum] of index.files) {
    const path = join(folder, name);
    end += bytes;
    if (isIntact(path, bytes, checksum, checkedAt)) continue;
    payload ??= gunzipSync(getRawAsset('payload') as ArrayBuffer);
    const draft = `${path}.${randomUUID()}`;
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, payload.subarray(end - bytes, end));
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      // Windows refuses to replace a file that another start has just written and opened.
      if (!isIntact(path, bytes, checksum)) throw error;
    }
  }
  // The error is ignored, since a folder that is read-only still serves.
  if (checkedAt === 0) writeFile(join(folder, CHECKED_MARK), '', () => {});
  return folder;
}

function unpack(): string {
  removeAbandonedRunFolders();
  try {
    return unpackInto(cachePath(`app-${index.id}`));
  } catch {
    // The home folder is missing or read-only.
    return unpackInto(makeRunFolder());
  }
}

/** An executable's own script cannot use import(), but a file on disk can. */
function start(root: string, script: string): void {
  createRequire(script)(join(root, 'import.cjs'))(pathToFileURL(script).href);
}

/** `fork` runs this executable as if it were Node, with a script. Any script that the parent unpacked is allowed. */
function forkedScript(parentRoot: string): string | undefined {
  const script = process.argv[2];
  return parentRoot && process.send && script?.startsWith(parentRoot + sep) ? script : undefined;
}

try {
  const parentRoot = process.env.ROOKERY_UNPACKED ?? '';
  const forked = forkedScript(parentRoot);
  if (forked) start(parentRoot, forked);
  else {
    // Node resolves a module to its real path, so a `fork` will name the script by that path.
    const root = realpathSync(unpack());
    process.env.ROOKERY_UNPACKED = root;
    start(root, join(root, index.entry));
  }
} catch (error) {
  console.error(`rookery: cannot unpack; set ROOKERY_CACHE to a folder that can be written (${error})`);
  process.exitCode = 1;
}
