/**
 * Gives the address of each file that an engine may fetch, by its path in the package. Bundlers copy a file only if they
 * see its path as a literal in this form. This module is two folders deep in the package, as its bundle is.
 */
function shippedUrls(): Record<string, URL> {
  return {
    'dist/web/worker.js': new URL('../../dist/web/worker.js', import.meta.url),
    'dist/engine-mlp.js': new URL('../../dist/engine-mlp.js', import.meta.url),
    'dist/engine-policy.js': new URL('../../dist/engine-policy.js', import.meta.url),
    'dist/engine-convnet.js': new URL('../../dist/engine-convnet.js', import.meta.url),
    'dist/engine-potato.js': new URL('../../dist/engine-potato.js', import.meta.url),
    'dist/engine-human.js': new URL('../../dist/engine-human.js', import.meta.url),
    'dist/board.wasm': new URL('../../dist/board.wasm', import.meta.url),
    'dist/mlp-kernels.wasm': new URL('../../dist/mlp-kernels.wasm', import.meta.url),
    'dist/web/ort.wasm.bundle.min.mjs': new URL('../../dist/web/ort.wasm.bundle.min.mjs', import.meta.url),
    'dist/web/ort-wasm-simd-threaded.wasm': new URL('../../dist/web/ort-wasm-simd-threaded.wasm', import.meta.url),
    'dist/web/ort.webgpu.bundle.min.mjs': new URL('../../dist/web/ort.webgpu.bundle.min.mjs', import.meta.url),
    'dist/web/ort-wasm-simd-threaded.asyncify.wasm': new URL(
      '../../dist/web/ort-wasm-simd-threaded.asyncify.wasm',
      import.meta.url,
    ),
    'models/mlp.onnx': new URL('../../models/mlp.onnx', import.meta.url),
    'models/policy.onnx': new URL('../../models/policy.onnx', import.meta.url),
    'models/convnet.onnx': new URL('../../models/convnet.onnx', import.meta.url),
    'models/potato-errors.json': new URL('../../models/potato-errors.json', import.meta.url),
  };
}

export type AssetUrls = Readonly<Record<string, string>>;

/** `baseUrl` is the address of a copy of the package's folder. */
export function assetUrls(baseUrl?: string | URL): AssetUrls {
  const folder = baseUrl && new URL(String(baseUrl).replace(/\/?$/, '/'), globalThis.location?.href);
  const entries = Object.entries(shippedUrls()).map(([path, url]) => [
    path,
    (folder ? new URL(path, folder) : url).href,
  ]);
  return Object.fromEntries(entries);
}
