/**
 * What a standalone executable runs first. Threads and WebAssembly load from real files, so it unpacks the package
 * that it carries, once for each build, and starts that.
 */
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { getAsset, getRawAsset } from 'node:sea';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { cachePath } from '../runtime/cache.ts';

/** The asset `index`. The asset `payload` is these files' bytes, end to end and gzipped. */
export interface PayloadIndex {
  /** A hash of the content. */
  id: string;
  files: [path: string, bytes: number][];
  entry: string;
}

const index: PayloadIndex = JSON.parse(getAsset('index', 'utf8'));

function unpackInto(folder: string): void {
  const payload = gunzipSync(getRawAsset('payload') as ArrayBuffer);
  let start = 0;
  for (const [path, bytes] of index.files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), payload.subarray(start, start + bytes));
    start += bytes;
  }
}

function isWhole(folder: string): boolean {
  return index.files.every(([path, bytes]) => statSync(join(folder, path), { throwIfNoEntry: false })?.size === bytes);
}

/** The folder appears by one rename, so a second start at the same moment never sees half of it. */
function unpackToCache(): string {
  const folder = cachePath(`app-${index.id}`);
  if (isWhole(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    unpackInto(draft);
    if (statSync(folder, { throwIfNoEntry: false }) && !isWhole(folder))
      rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!isWhole(folder)) throw error;
  }
  return folder;
}

/** For a home folder that is missing or read-only. */
function unpackForThisRun(): string {
  const folder = mkdtempSync(join(tmpdir(), 'rookery-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  unpackInto(folder);
  return folder;
}

function unpack(): string {
  try {
    return unpackToCache();
  } catch {
    return unpackForThisRun();
  }
}

/** An executable's own script cannot use import(), but a file on disk can. */
function start(root: string, script: string): void {
  createRequire(script)(join(root, 'import.cjs'))(pathToFileURL(script).href);
}

/** `fork` takes this executable for Node, and gives it a script. It may be any that the parent has unpacked. */
function forkedScript(parentRoot: string): string | undefined {
  const script = process.argv[2];
  return parentRoot && process.send && script?.startsWith(parentRoot + sep) ? script : undefined;
}

try {
  const parentRoot = process.env.ROOKERY_UNPACKED ?? '';
  const forked = forkedScript(parentRoot);
  if (forked) start(parentRoot, forked);
  else {
    // Node gives a module its real path, and so that is what a `fork` will name.
    const root = realpathSync(unpack());
    process.env.ROOKERY_UNPACKED = root;
    start(root, join(root, index.entry));
  }
} catch (error) {
  console.error(`rookery: cannot unpack; set ROOKERY_CACHE to a folder that can be written (${error})`);
  process.exitCode = 1;
}
