/** Bundles code that was written for Node into a script for a Web Worker. */

import { builtinModules } from 'node:module';
import { build, type Plugin } from 'esbuild';
import { assetPath } from '../../runtime/os/paths.ts';
import { packagesOf } from './notices.ts';

const PORTS = assetPath('node_modules/@jspm/core/nodelibs/browser');

const FS_FUNCTIONS =
  'appendFileSync, closeSync, createReadStream, fstatSync, openSync, promises, readSync, writeFileSync';

/** These modules supply what the readers use and the ports lack. The file system is memfs's, in memory. */
const AMENDED: Record<string, string> = {
  buffer: `export * from './buffer.js'; export const isAscii = (bytes) => bytes.every((byte) => byte < 128);`,
  fs: `import { fs } from 'memfs'; export default fs; export const { ${FS_FUNCTIONS}, open, fstat, read, close } = fs;`,
  'fs/promises': `import { fs } from 'memfs'; export const { open, stat } = fs.promises;`,
  'timers/promises': 'export const setImmediate = async (value) => value;',
  zlib: `import zlib from './zlib.js'; export * from './zlib.js';
    const takingBytes = (unpack) => (bytes, options) => unpack(Buffer.from(bytes), options);
    export const [gunzipSync, inflateSync] = [zlib.gunzipSync, zlib.inflateSync].map(takingBytes);
    export const brotliDecompressSync = () => { throw new Error('only rookery play reads Brotli'); };`,
};

const portedModules: Plugin = {
  name: 'ported-modules',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(node:)?(${builtinModules.join('|')})$`) }, ({ path }) => {
      const name = path.replace('node:', '');
      return name in AMENDED ? { path: name, namespace: 'amended' } : { path: `${PORTS}/${name}.js` };
    });
    onLoad({ filter: /./, namespace: 'amended' }, ({ path }) => ({
      contents: AMENDED[path],
      resolveDir: PORTS,
    }));
    // The worker is itself ended if it hangs, so Parquet needs no thread of its own.
    onResolve({ filter: /parquet-thread\.ts$/ }, () => ({ path: assetPath('data/formats/parquet-groups.ts') }));
  },
};

/** Returns the folders of the packages that were bundled. */
export async function bundleNodeCode(entry: string, outfile: string): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: [assetPath(entry)],
    absWorkingDir: assetPath('.'),
    outfile,
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'neutral',
    mainFields: ['module', 'main'],
    inject: [assetPath('play/site/node-globals.ts')],
    plugins: [portedModules],
    metafile: true,
  });
  return packagesOf(Object.keys(metafile.inputs).map(assetPath));
}
