/**
 * Copies onnxruntime-node into dist/. As a dependency it would download CUDA libraries on every Linux install, and fail
 * the install where it cannot.
 */
import { constants, existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { BINARIES, GPU_PROVIDER, SHIPPED_ENTRY, SHIPPED_LIBRARY } from '../../runtime/onnx/library.ts';
import { assetPath } from '../../runtime/os/paths.ts';

const PACKAGES = ['node_modules/onnxruntime-node', 'node_modules/onnxruntime-common'];

/** Returns the folders of the packages that were copied. */
export async function vendorOnnxRuntime(): Promise<string[]> {
  const source = dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));
  const target = assetPath(SHIPPED_LIBRARY);
  // One file, with onnxruntime-common inside, since an executable has no node_modules.
  await build({
    entryPoints: [join(source, 'dist/index.js')],
    outfile: join(target, SHIPPED_ENTRY),
    bundle: true,
    platform: 'node',
    external: ['*.node'],
  });
  if (!existsSync(join(source, BINARIES))) {
    console.error(
      `ONNX Runtime has no build for ${process.platform}-${process.arch}: networks will run in WebAssembly`,
    );
    return PACKAGES;
  }
  await cp(join(source, BINARIES), join(target, BINARIES), {
    recursive: true,
    mode: constants.COPYFILE_FICLONE,
    filter: (path) => !path.includes(GPU_PROVIDER),
  });
  return PACKAGES;
}
