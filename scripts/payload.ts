/** The files that an executable carries. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { gzipSync } from 'node:zlib';
import manifest from '../package.json' with { type: 'json' };
import { assetPath, NOTICES_ASSET } from '../runtime/paths.ts';
import { UNBUNDLED_PACKAGES, withDependencies } from './installed-packages.ts';
import type { PayloadIndex } from './launcher.ts';
import { nodeNotice } from './notices.ts';

/** By path from the package's root. */
export type Files = Map<string, Uint8Array>;

const LEFT_OUT = /^(\.|__pycache__$|node_modules$)/;
/** Types, source maps, manuals, and llama.cpp's source, which is only for building it. */
const NEVER_RUN = /\.(d\.[cm]?ts|map|md)$|\/gitRelease\.bundle$/;

function filesUnder(path: string): string[] {
  if (!statSync(assetPath(path)).isDirectory()) return [path];
  const names = readdirSync(assetPath(path)).filter((name) => !LEFT_OUT.test(name));
  return names.sort().flatMap((name) => filesUnder(posix.join(path, name)));
}

/** What `npm pack` would ship, with the packages that npm would install for it. */
export function shippedFiles({ withUnbundled }: { withUnbundled: boolean }): Files {
  const packages = withDependencies(withUnbundled ? UNBUNDLED_PACKAGES : []);
  const paths = [
    ...['package.json', 'LICENSE', ...manifest.files].flatMap(filesUnder),
    ...packages.flatMap(({ folder }) => filesUnder(folder)).filter((path) => !NEVER_RUN.test(path)),
  ];
  const files: Files = new Map(paths.map((path) => [path, readFileSync(assetPath(path))]));
  files.set(NOTICES_ASSET, Buffer.from(nodeNotice() + readFileSync(assetPath(NOTICES_ASSET), 'utf8')));
  files.set('import.cjs', Buffer.from('module.exports = (url) => import(url);\n'));
  return files;
}

export function writePayload(path: string, contents: Files): Omit<PayloadIndex, 'entry'> {
  const payload = Buffer.concat([...contents.values()]);
  writeFileSync(path, gzipSync(payload));
  const files = [...contents].map(([file, bytes]): [string, number] => [file, bytes.length]);
  return { id: createHash('sha256').update(JSON.stringify(files)).update(payload).digest('hex').slice(0, 16), files };
}
