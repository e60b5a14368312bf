/** Which execution providers this installation has. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Device } from '../../core/network.ts';
import { BINARIES, type Library, libraryFolder } from './library.ts';

/** What `auto` tries. TensorRT takes minutes to start, and WebGPU can crash a process that has no adapter. */
export const AUTOMATIC_DEVICES: readonly Device[] = ['cuda', 'dml', 'coreml'];

/** Why a device cannot be used, as far as that shows without trying it. */
export function whyUnavailable(library: Library, device: Device): string | undefined {
  const provider = library.listSupportedBackends().find(({ name }) => name === device);
  if (!provider) return `ONNX Runtime has no such provider for ${process.platform}-${process.arch}`;
  const isInstalled =
    provider.bundled || existsSync(join(libraryFolder(), BINARIES, `libonnxruntime_providers_${device}.so`));
  return isInstalled ? undefined : 'its provider is not installed';
}
