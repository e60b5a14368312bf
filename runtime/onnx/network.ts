/** Opens a network in Node, on the device that is asked for. */
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { Network, NetworkSettings } from '../../core/onnx/network.ts';
import type { NativeGate } from '../node/native-gate.ts';
import { assetPath } from '../os/paths.ts';
import { libraryFolder, loadLibrary, NO_NATIVE_LIBRARY } from './library.ts';
import { AUTOMATIC_DEVICES, tryInChild, whyUnavailable } from './providers.ts';
import { OnnxNetwork } from './session.ts';
import { loadWasmRuntime } from './wasm-runtime.ts';

type Notify = (text: string) => void;

export async function openNetwork(
  bytes: Uint8Array,
  settings: NetworkSettings,
  gate: NativeGate,
  notify: Notify,
): Promise<Network> {
  if (!libraryFolder()) return openOnWasm(bytes, notify);
  const network = await gate.pass(() => openNative(bytes, settings, notify));
  return {
    get device() {
      return network.device;
    },
    run: (inputs, outputs) => gate.pass(() => network.run(inputs, outputs)),
    close: () => gate.pass(() => network.close()),
  };
}

async function openNative(
  bytes: Uint8Array,
  { device: wanted, threads }: NetworkSettings,
  notify: Notify,
): Promise<Network> {
  const library = loadLibrary();
  // ONNX Runtime's threads spin while they wait, so more threads than cores only slow each other down.
  const network = new OnnxNetwork(library, bytes, Math.min(threads, availableParallelism()), notify);
  const device = wanted === 'auto' ? AUTOMATIC_DEVICES.find((gpu) => !whyUnavailable(library, gpu)) : wanted;
  let obstacle = device && device !== 'cpu' ? whyUnavailable(library, device) : undefined;
  if (device === 'webgpu') obstacle ??= await tryInChild({ bytes, device });
  if (!device) await network.moveTo('cpu', 'no GPU provider that auto tries is installed');
  else if (obstacle) await network.fallBackFrom(device, obstacle);
  else await network.moveTo(device, wanted === 'auto' ? 'auto found it' : 'Device asks for it');
  return network;
}

async function openOnWasm(bytes: Uint8Array, notify: Notify): Promise<Network> {
  const runtime = await loadWasmRuntime('cpu', {
    read: (path) => readFile(assetPath(path)),
    import: (path) => import(pathToFileURL(assetPath(path)).href),
  });
  const network = new OnnxNetwork(runtime, bytes, 1, notify);
  await network.moveTo('cpu', `${NO_NATIVE_LIBRARY}, so it runs in WebAssembly, which is slower`);
  return network;
}
