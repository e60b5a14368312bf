/** This module finds which execution providers this installation has. */

import { fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEVICES, type Device } from '../../core/onnx/network.ts';
import { assetPath } from '../os/paths.ts';
import { BINARIES, type Library, libraryFolder } from './library.ts';

/** `auto` tries these devices. TensorRT takes minutes to start, and WebGPU can crash a process that has no adapter. */
export const AUTOMATIC_DEVICES: readonly Device[] = ['cuda', 'dml', 'coreml'];

const TRIAL_TIMEOUT_MS = 30_000;

/** Returns the reason why a device cannot be used, if that is known without trying the device. */
export function whyUnavailable(library: Library, device: Device): string | undefined {
  const provider = library.listSupportedBackends().find(({ name }) => name === device);
  if (!provider) return `ONNX Runtime has no such provider for ${process.platform}-${process.arch}`;
  const isInstalled =
    provider.bundled || existsSync(join(libraryFolder() ?? '', BINARIES, `libonnxruntime_providers_${device}.so`));
  return isInstalled ? undefined : 'its provider is not installed (docs/devices.md says how to add it)';
}

export function installedDevices(library: Library): Device[] {
  return DEVICES.filter((device) => !whyUnavailable(library, device));
}

export interface Trial {
  bytes: Uint8Array;
  device: Device;
}

/**
 * Returns the reason why a network does not load on a device, or `undefined` if it loads. The trial runs in a child,
 * because a process in which WebGPU has failed crashes at exit.
 */
export function tryInChild(trial: Trial): Promise<string | undefined> {
  const child = fork(assetPath('dist/device-trial.worker.js'), {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: TRIAL_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  return new Promise<string | undefined>((resolve) => {
    child.on('message', (failure) => resolve(String(failure) || undefined));
    child.on('error', (error) => resolve(error.message));
    child.on('exit', () => resolve('a trial of it crashed or hung'));
    child.send(trial);
  }).finally(() => child.kill('SIGKILL'));
}
