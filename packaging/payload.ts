/** The files that an executable carries. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import { UserError } from '../core/errors.ts';
import manifest from '../package.json' with { type: 'json' };
import { LLAMA_FOLDER, LLAMA_VERSION, llamaPackage } from '../runtime/node/llama.ts';
import { binariesOf, GPU_PROVIDER, SHIPPED_LIBRARY } from '../runtime/onnx/library.ts';
import { WASM_RUNTIMES } from '../runtime/onnx/wasm-runtime.ts';
import { assetPath, NOTICES_ASSET } from '../runtime/os/paths.ts';
import type { PayloadIndex } from './launcher.ts';
import { nodeNotice } from './node-notice.ts';
import type { Platform } from './target.ts';
import { findPackage } from './tools.ts';

/** The files' contents, keyed by their paths from the package's root. */
export type Files = Map<string, Uint8Array>;

export interface Contents {
  target: Platform;
  withLlama: boolean;
  withCuda: boolean;
}

const LEFT_OUT = /^(\.|__pycache__$|node_modules$)/;
/** An executable needs none of what these folders hold, or takes it for its own target. */
const OTHER_FOLDERS = ['docs', 'dist/types', 'dist/web', `${SHIPPED_LIBRARY}/bin`];
/** A checkout has ONNX Runtime for every platform, and an installation for one. */
const LIBRARIES = [assetPath('node_modules/onnxruntime-node'), assetPath(SHIPPED_LIBRARY)];

/** A file's path in the payload, and its path on this machine. */
type Copy = [path: string, source: string];

function copiesOf(path: string, source = assetPath(path)): Copy[] {
  if (!statSync(source).isDirectory()) return [[path, source]];
  const names = readdirSync(source).filter((name) => !LEFT_OUT.test(name));
  return names.sort().flatMap((name) => copiesOf(posix.join(path, name), join(source, name)));
}

/** Returns the files that `npm pack` would ship on the target, and the build of llama.cpp that npm would install there. */
export function shippedFiles({ target, withLlama, withCuda }: Contents): Files {
  const leftOut = withLlama ? OTHER_FOLDERS : [...OTHER_FOLDERS, LLAMA_FOLDER];
  const ours = ['package.json', 'LICENSE', ...manifest.files].flatMap((path) => copiesOf(path));
  const native = LIBRARIES.map((library) => libraryCopies(library, target)).find((copies) => copies.length > 0);
  const llama = llamaPackage(target.os, target.cpu);
  const copies = [
    ...ours.filter(([path]) => !leftOut.some((folder) => path.startsWith(`${folder}/`))),
    ...(native?.filter(([path]) => !path.includes(GPU_PROVIDER)) ??
      Object.values(WASM_RUNTIMES.cpu).flatMap((path) => copiesOf(path))),
    ...(withCuda ? cudaCopies(target) : []),
    ...(withLlama ? copiesOf(`node_modules/${llama}`, findPackage(llama, LLAMA_VERSION)) : []),
  ];
  const files: Files = new Map(copies.map(([path, source]) => [path, readFileSync(source)]));
  files.set(NOTICES_ASSET, Buffer.from(nodeNotice() + readFileSync(assetPath(NOTICES_ASSET), 'utf8')));
  files.set('import.cjs', Buffer.from('module.exports = (url) => import(url);\n'));
  return files;
}

function libraryCopies(library: string, { os, cpu }: Platform): Copy[] {
  const binaries = binariesOf(os, cpu);
  return existsSync(join(library, binaries)) ? copiesOf(`${SHIPPED_LIBRARY}/${binaries}`, join(library, binaries)) : [];
}

/** A provider works only with the ONNX Runtime that it was built for, so that runtime is copied too. */
function cudaCopies(target: Platform): Copy[] {
  if (target.os !== 'linux' || target.cpu !== 'x64') throw new UserError('the CUDA providers are for Linux x64 alone');
  const library = process.env.ROOKERY_ONNXRUNTIME || LIBRARIES[0];
  const copies = libraryCopies(library, target);
  if (copies.some(([path]) => path.includes(`${GPU_PROVIDER}cuda`))) return copies;
  throw new UserError(`${library} has no CUDA provider: set ROOKERY_ONNXRUNTIME as docs/devices.md says`);
}

export function writePayload(path: string, contents: Files): Omit<PayloadIndex, 'entry'> {
  const payload = Buffer.concat([...contents.values()]);
  writeFileSync(path, gzipSync(payload));
  const files: PayloadIndex['files'] = [...contents].map(([file, bytes]) => [file, bytes.length, crc32(bytes)]);
  return { id: createHash('sha256').update(JSON.stringify(files)).update(payload).digest('hex').slice(0, 16), files };
}
