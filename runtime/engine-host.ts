import { readFile, stat } from 'node:fs/promises';
import type { EngineHost } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { NativeGate } from './native-gate.ts';
import { assetPath } from './paths.ts';

/** Checked first, since reading a device or a pipe might never end. */
async function readRegularFile(path: string): Promise<Uint8Array> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new UserError('there is no such file') : error;
  });
  if (!stats.isFile()) throw new UserError('it is not a file');
  return readFile(path);
}

/** `gate` matters only on a thread that another may end. */
export function nodeHost(notify: (text: string) => void, gate = new NativeGate()): Required<EngineHost> {
  return {
    readAsset: (path) => readRegularFile(assetPath(path)),
    readFile: readRegularFile,
    allocate: (bytes) => new SharedArrayBuffer(bytes),
    notify,
    loadNetwork: async (bytes, settings) =>
      (await import('./onnx/network.ts')).openNetwork(bytes, settings, gate, notify),
    runNative: (work) => gate.pass(work),
  };
}
