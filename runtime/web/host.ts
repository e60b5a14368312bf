import type { EngineHost } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import type { Network, NetworkSettings } from '../../core/onnx/network.ts';
import { OnnxNetwork } from '../onnx/session.ts';
import { type Assets, loadWasmRuntime } from '../onnx/wasm-runtime.ts';
import type { AssetUrls } from './asset-urls.ts';
import { type Download, download } from './download.ts';

/** A single position gains too little from a GPU to pay for the larger download, and for the delay of each run. */
const SMALLEST_BATCHED_RUN = 2;

export function importUrl(url: string): Promise<Record<string, unknown>> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ url);
}

export function webAssets(urls: AssetUrls, onProgress?: (progress: Download) => void): Assets {
  const urlOf = (path: string): string => {
    if (!urls[path]) throw new UserError(`${path} is not among the files for a browser`);
    return urls[path];
  };
  return { read: async (path) => download(urlOf(path), onProgress), import: async (path) => importUrl(urlOf(path)) };
}

/** The files that a user names are URLs here. */
export function webHost(
  assets: Assets,
  notify: (text: string) => void,
  onProgress?: (progress: Download) => void,
): EngineHost {
  return {
    readAsset: assets.read,
    readFile: (url) => download(url, onProgress),
    allocate: (bytes) => (globalThis.crossOriginIsolated ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes)),
    notify,
    loadNetwork: (bytes, settings) => openNetwork(bytes, settings, assets, notify),
    importPlugin: async (url) => (await importUrl(url)).default,
  };
}

/** A software adapter is slower than WebAssembly, so only a request by name gets it. */
async function hasWebGpu(takesSoftware: boolean): Promise<boolean> {
  type Gpu = { requestAdapter(): Promise<{ info?: { isFallbackAdapter?: boolean } } | null> };
  const adapter = await (navigator as { gpu?: Gpu }).gpu?.requestAdapter().catch(() => null);
  return Boolean(adapter) && (takesSoftware || !adapter?.info?.isFallbackAdapter);
}

async function openNetwork(
  bytes: Uint8Array,
  { device, batchSize = 1 }: NetworkSettings,
  assets: Assets,
  notify: (text: string) => void,
): Promise<Network> {
  const wantsGpu = device === 'webgpu' || (device === 'auto' && batchSize >= SMALLEST_BATCHED_RUN);
  // Offline, the runtime for WebGPU may be missing where the smaller one is cached.
  const onGpu =
    wantsGpu &&
    (await hasWebGpu(device === 'webgpu')) &&
    (await loadWasmRuntime('webgpu', assets).catch(() => false as const));
  const network = new OnnxNetwork(onGpu || (await loadWasmRuntime('cpu', assets)), bytes, 1, notify);
  if (onGpu) await network.moveTo('webgpu', device === 'auto' ? 'auto found it' : 'Device asks for it');
  else if (device === 'cpu') await network.moveTo('cpu', 'Device asks for it');
  else if (device === 'auto' && !wantsGpu) await network.moveTo('cpu', 'it evaluates one position at a time');
  else await network.moveTo('cpu', `this browser has no ${device === 'auto' ? 'webgpu' : device}`);
  return network;
}
