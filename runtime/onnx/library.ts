/** Finds and loads ONNX Runtime. */

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type * as OnnxRuntime from 'onnxruntime-node';
import { quote, UserError } from '../../core/errors.ts';
import { assetPath } from '../os/paths.ts';
import { reasonOf } from './session.ts';

const require = createRequire(import.meta.url);

export type Library = typeof OnnxRuntime;

/** Rookery's copy of ONNX Runtime has the layout of the package onnxruntime-node. */
export const SHIPPED_LIBRARY = 'dist/onnxruntime';
export const SHIPPED_ENTRY = 'dist/index.cjs';
export const BINARIES = binariesOf(process.platform, process.arch);
/** The file names of the CUDA and TensorRT providers start with this prefix. The files take hundreds of megabytes. */
export const GPU_PROVIDER = 'libonnxruntime_providers_';

export function binariesOf(os: string, cpu: string): string {
  return `bin/napi-v6/${os}/${cpu}`;
}

/**
 * `ROOKERY_ONNXRUNTIME` names the folder of the user's own onnxruntime-node, such as one that has CUDA. Rookery's copy is
 * for the platform that packed it. On another, a copy in the user's project serves, if there is one.
 */
export function libraryFolder(): string | undefined {
  if (process.env.ROOKERY_ONNXRUNTIME) return resolve(process.env.ROOKERY_ONNXRUNTIME);
  const inProject = (require.resolve.paths('onnxruntime-node') ?? []).map((folder) => join(folder, 'onnxruntime-node'));
  return [assetPath(SHIPPED_LIBRARY), ...inProject].find((folder) => existsSync(join(folder, BINARIES)));
}

export const NO_NATIVE_LIBRARY = `this copy has no ONNX Runtime for ${process.platform}-${process.arch} (npm install onnxruntime-node)`;

export function loadLibrary(): Library {
  const folder = libraryFolder();
  if (!folder) throw new UserError(NO_NATIVE_LIBRARY);
  try {
    return require(folder === assetPath(SHIPPED_LIBRARY) ? join(folder, SHIPPED_ENTRY) : folder);
  } catch (error) {
    throw new UserError(`ONNX Runtime does not load from ${quote(folder, 400)}: ${reasonOf(error)}`);
  }
}
