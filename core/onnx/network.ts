/** The contract between an engine and the runtime that runs its ONNX network. */

/** The devices are ONNX Runtime's execution providers. */
export const DEVICES = ['cpu', 'cuda', 'tensorrt', 'dml', 'coreml', 'webgpu'] as const;
export type Device = (typeof DEVICES)[number];

export type TensorData = Float32Array | Int32Array | BigInt64Array | Int8Array | Uint8Array;

export interface Tensor<Data extends TensorData = TensorData> {
  /** The data is exactly as long as the shape says, and may be a view of a larger array. */
  data: Data;
  shape: readonly number[];
}

export interface NetworkSettings {
  device: Device | 'auto';
  /** This many threads share the work of one run on the CPU. */
  threads: number;
  /** A run usually has this many positions. The default is 1. */
  batchSize?: number;
}

export interface Network {
  /** The device in use need not be the one that was asked for. */
  readonly device: Device;
  /**
   * Gives the outputs named, or else all of them; they must be float32. Runs must not overlap, and a run's inputs
   * must not change until it settles.
   */
  run(
    inputs: Readonly<Record<string, Tensor>>,
    outputs?: readonly string[],
  ): Promise<Record<string, Tensor<Float32Array>>>;
  /** Frees the network at once. The end of its thread also frees it. */
  close(): Promise<void>;
}
