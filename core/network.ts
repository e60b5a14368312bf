/** The contract between an engine and the runtime that runs its ONNX network. */
import type { EngineHost } from './engine.ts';
import { UserError } from './errors.ts';
import { type ComboOption, type OptionValues, optionValue } from './options.ts';
import { THREADS } from './standard-options.ts';

/** ONNX Runtime's execution providers. */
export const DEVICES = ['cpu', 'cuda', 'tensorrt', 'dml', 'coreml', 'webgpu'] as const;
export type Device = (typeof DEVICES)[number];

export const DEVICE: ComboOption = {
  name: 'Device',
  description: 'Where the network runs. One that fails gives way to the CPU.',
  type: 'combo',
  default: 'auto',
  choices: ['auto', ...DEVICES],
  restarts: true,
};

export type TensorData = Float32Array | Int32Array | BigInt64Array | Int8Array | Uint8Array;

export interface Tensor<Data extends TensorData = TensorData> {
  /** Exactly as long as the shape says. It may be a view of a larger array. */
  data: Data;
  shape: readonly number[];
}

export interface NetworkSettings {
  device: Device | 'auto';
  /** That share the work of one run on the CPU. */
  threads: number;
}

export interface Network {
  /** The one in use, which need not be the one asked for. */
  readonly device: Device;
  /**
   * Gives the outputs named, or else all of them; they must be float32. One run at a time, and its inputs must stay as
   * they are until it settles.
   */
  run(
    inputs: Readonly<Record<string, Tensor>>,
    outputs?: readonly string[],
  ): Promise<Record<string, Tensor<Float32Array>>>;
  /** Frees it at once. The end of its thread frees it too. */
  close(): Promise<void>;
}

/** Loads a network as `Device` and `Threads` say. Its first run is slow, so an engine makes one before it is ready. */
export function loadNetwork(host: EngineHost, bytes: Uint8Array, options: OptionValues): Promise<Network> {
  if (!host.loadNetwork) throw new UserError('there is no ONNX runtime here');
  const device = optionValue(options, DEVICE) as NetworkSettings['device'];
  return host.loadNetwork(bytes, { device, threads: optionValue(options, THREADS) });
}
