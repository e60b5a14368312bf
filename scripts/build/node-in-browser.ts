/** Bundles code that was written for Node into a script for a Web Worker. */

import { builtinModules } from 'node:module';
import { build, type Plugin } from 'esbuild';
import { assetPath } from '../../runtime/os/paths.ts';
import { packagesOf } from './notices.ts';

const PORTS = assetPath('node_modules/@jspm/core/nodelibs/browser');

/** These additions supply what the readers use and the ported modules lack. */
const ADDITIONS: Record<string, string> = {
  buffer: 'export const isAscii = (bytes) => bytes.every((byte) => byte < 128);',
  'timers/promises': 'export const setImmediate = async (value) => value;',
  zlib: "export const brotliDecompressSync = () => { throw new Error('only rookery play reads Brotli'); };",
};

const portedModules: Plugin = {
  name: 'ported-modules',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(node:)?(${builtinModules.join('|')})$`) }, ({ path }) => {
      const name = path.replace('node:', '');
      return name in ADDITIONS ? { path: name, namespace: 'extended' } : { path: `${PORTS}/${name}.js` };
    });
    onLoad({ filter: /./, namespace: 'extended' }, ({ path }) => ({
      contents: `export * from './${path}.js'; ${ADDITIONS[path]}`,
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
