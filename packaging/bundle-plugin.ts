import { resolve } from 'node:path';
import type { BuildFailure } from 'esbuild';
import { cannotLoad } from '../core/plugin/plugin.ts';
import { requireTool } from './tools.ts';

/** CommonJS packages inside an ES module bundle still call `require` for Node's own modules. */
export const REQUIRE_BANNER = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

/** Bundles the plugin and all its imports into one file. */
export async function bundlePlugin(path: string): Promise<Uint8Array> {
  const { build } = requireTool('esbuild') as typeof import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [resolve(path)],
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['rookery'],
    banner: { js: REQUIRE_BANNER },
    write: false,
    logLevel: 'silent',
  }).catch((failure: BuildFailure) => {
    throw cannotLoad(path, failure.errors?.[0]?.text ?? failure);
  });
  return outputFiles[0].contents;
}
