import type { EngineHost } from '../../core/engine.ts';
import { assetPath } from '../os/paths.ts';
import { readRegularFile } from '../os/regular-file.ts';
import { nodeFiles } from './files.ts';
import { NativeGate } from './native-gate.ts';
import { importPlugin } from './plugin-import.ts';

/** `gate` matters only on a thread that another thread may terminate. */
export function nodeHost(
  notify: (text: string) => void,
  gate = new NativeGate(),
): Required<Omit<EngineHost, 'startHelpers' | 'helping'>> {
  return {
    readAsset: (path) => readRegularFile(assetPath(path)),
    readFile: readRegularFile,
    files: nodeFiles,
    allocate: (bytes) => new SharedArrayBuffer(bytes),
    notify,
    loadNetwork: async (bytes, settings) =>
      (await import('../onnx/network.ts')).openNetwork(bytes, settings, gate, notify),
    runNative: (work) => gate.pass(work),
    importPlugin,
  };
}
