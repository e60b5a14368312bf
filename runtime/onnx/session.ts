/** Runs a network on either build of ONNX Runtime. If a device fails, in loading or in a run, the CPU takes over. */
import type * as OnnxRuntime from 'onnxruntime-node';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import type { Device, Network, Tensor } from '../../core/onnx/network.ts';

/** ONNX Runtime logs only fatal errors. It also throws every other error, which Rookery then reports itself. */
const LOG_SEVERITY = 4;

/** The native build and the WebAssembly build share this interface. */
export type Runtime = Pick<typeof OnnxRuntime, 'InferenceSession' | 'Tensor' | 'env'>;
type Session = OnnxRuntime.InferenceSession;

export class OnnxNetwork implements Network {
  device: Device = 'cpu';
  private session!: Session;

  constructor(
    private readonly runtime: Runtime,
    private readonly bytes: Uint8Array,
    private readonly threads: number,
    private readonly notify: (text: string) => void,
  ) {}

  async run(
    inputs: Readonly<Record<string, Tensor>>,
    outputs: readonly string[] = this.session.outputNames,
  ): Promise<Record<string, Tensor<Float32Array>>> {
    const feeds: Record<string, OnnxRuntime.Tensor> = {};
    for (const name in inputs)
      feeds[name] = new this.runtime.Tensor(inputs[name].data as Float32Array, inputs[name].shape);
    const results = await this.runWithFallback(feeds, outputs);
    const tensors: Record<string, Tensor<Float32Array>> = {};
    for (const name in results) {
      const { type, data, dims } = results[name];
      if (type !== 'float32') throw new UserError(`the network's output ${quote(name)} is ${type}, not float32`);
      tensors[name] = { data: data as Float32Array, shape: dims };
    }
    return tensors;
  }

  close(): Promise<void> {
    return this.session.release();
  }

  fallBackFrom(device: Device, error: unknown): Promise<void> {
    return this.moveTo('cpu', `${device} failed: ${reasonOf(error)}`);
  }

  /** Loads the network on a device, and tells the user why it is there. */
  async moveTo(device: Device, why: string): Promise<void> {
    try {
      this.session = await this.runtime.InferenceSession.create(this.bytes, this.sessionOptions(device));
    } catch (error) {
      if (device !== 'cpu') return this.fallBackFrom(device, error);
      throw new UserError(`ONNX Runtime refuses it: ${reasonOf(error)}`);
    }
    this.device = device;
    this.notify(`the network runs on ${device}, since ${why}`);
  }

  private async runWithFallback(
    feeds: OnnxRuntime.InferenceSession.FeedsType,
    outputs: readonly string[],
  ): Promise<OnnxRuntime.InferenceSession.ReturnType> {
    try {
      return await this.session.run(feeds, outputs);
    } catch (error) {
      if (this.device === 'cpu') throw new UserError(`the network failed: ${reasonOf(error)}`);
      await this.session.release().catch(() => {});
      await this.fallBackFrom(this.device, error);
      return this.runWithFallback(feeds, outputs);
    }
  }

  private sessionOptions(device: Device): OnnxRuntime.InferenceSession.SessionOptions {
    return {
      // CUDA runs the operators that TensorRT cannot compile better than the CPU does.
      executionProviders: device === 'tensorrt' ? ['tensorrt', 'cuda'] : [device],
      intraOpNumThreads: this.threads,
      interOpNumThreads: 1,
      // DirectML does not support memory pattern optimisation.
      enableMemPattern: device !== 'dml',
      logSeverityLevel: LOG_SEVERITY,
    };
  }
}

/** Returns ONNX Runtime's error message on one line, without the source location that precedes it. */
export function reasonOf(error: unknown): string {
  const [line] = messageOf(error).trim().split('\n');
  return line
    .replace(/\S+\.(?:cc|h):\d+ .*?\)(?: const)? /g, '')
    .replace(/\[ONNXRuntimeError\] : \d+ : \w+ : /g, '')
    .slice(0, 400);
}
