/** Loads a WebAssembly build of ONNX Runtime, for a browser or for a platform that has no native build. */
import type { Runtime } from './session.ts';

/** The build copies each file from the package onnxruntime-web, where it has the same name. */
export const WASM_RUNTIMES = {
  cpu: { script: 'dist/web/ort.wasm.bundle.min.mjs', binary: 'dist/web/ort-wasm-simd-threaded.wasm' },
  webgpu: { script: 'dist/web/ort.webgpu.bundle.min.mjs', binary: 'dist/web/ort-wasm-simd-threaded.asyncify.wasm' },
} as const;

export interface Assets {
  read(path: string): Promise<Uint8Array>;
  import(path: string): Promise<unknown>;
}

export async function loadWasmRuntime(kind: keyof typeof WASM_RUNTIMES, assets: Assets): Promise<Runtime> {
  const { script, binary } = WASM_RUNTIMES[kind];
  const [runtime, wasmBinary] = await Promise.all([assets.import(script) as Promise<Runtime>, assets.read(binary)]);
  // The runtime's own threads would need more files, and our networks are too small to gain from them.
  Object.assign(runtime.env.wasm, { wasmBinary, numThreads: 1 });
  runtime.env.logLevel = 'fatal';
  return runtime;
}
