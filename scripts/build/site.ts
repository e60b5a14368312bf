/** Writes the static site to site/, or to the folder given. It takes the engines from a finished build. */
import { createHash } from 'node:crypto';
import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { LIBRARY_FOLDER } from '../../play/site/layout.ts';
import { WASM_RUNTIMES } from '../../runtime/onnx/wasm-runtime.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { assetUrls } from '../../runtime/web/asset-urls.ts';
import { bundleNodeCode } from './node-in-browser.ts';
import { buildPage } from './page.ts';

const folder = process.argv[2] ?? assetPath('site');
const READER = 'file-reader.js';
/** The engines' bundles and their runtime hold these packages. */
const ENGINE_PACKAGES = ['onnxruntime-web', 'crc-32', 'pbf', 'valibot'].map((name) => `node_modules/${name}`);

/** The large runtime for WebGPU is not kept for offline use, since the one for CPUs can stand in for it. */
async function buildServiceWorker(own: readonly string[]): Promise<void> {
  const unneeded = Object.values(WASM_RUNTIMES.webgpu).map((path) => `${LIBRARY_FOLDER}/${path}`);
  const hash = createHash('sha256');
  for (const file of own) hash.update(await readFile(join(folder, file)));
  const site = {
    version: hash.digest('hex').slice(0, 16),
    files: ['./', ...own.filter((file) => !unneeded.includes(file))],
  };
  await build({
    entryPoints: [assetPath('play/site/offline.ts')],
    outfile: join(folder, 'offline.js'),
    bundle: true,
    define: { SITE: JSON.stringify(site) },
  });
}

const readerPackages = await bundleNodeCode('play/site/file-reader.ts', join(folder, READER));
const pageFiles = await buildPage(folder, { 'app.js': 'play/site/main.ts' }, [...readerPackages, ...ENGINE_PACKAGES]);
const libraryFiles = Object.keys(assetUrls());
for (const path of libraryFiles) await cp(assetPath(path), join(folder, LIBRARY_FOLDER, path));
await buildServiceWorker([READER, ...pageFiles, ...libraryFiles.map((path) => `${LIBRARY_FOLDER}/${path}`)]);
console.log(folder);
