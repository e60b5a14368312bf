/** Runs networks on ONNX Runtime. A device that fails, in loading or in a run, gives way to the CPU. */
import { availableParallelism } from 'node:os';
import type { InferenceSession, Tensor as NativeTensor } from 'onnxruntime-node';
import { quote, UserError } from '../../core/errors.ts';
import type { Device, Network, NetworkSettings, Tensor } from '../../core/network.ts';
import type { NativeGate } from '../native-gate.ts';
import { type Library, loadLibrary, reasonOf } from './library.ts';
import { AUTOMATIC_DEVICES, tryInChild, whyUnavailable } from './providers.ts';

/** Only what is fatal is logged: every other failure is thrown as well, and told in our own words. */
const LOG_SEVERITY = 4;

export function openNetwork(
  bytes: Uint8Array,
  { device, threads }: NetworkSettings,
  gate: NativeGate,
  notify: (text: string) => void,
): Promise<Network> {
  return gate.pass(async () => {
    const network = new OnnxNetwork(loadLibrary(), bytes, threads, gate, notify);
    await network.open(device);
    return network;
  });
}

class OnnxNetwork implements Network {
  device: Device = 'cpu';
  private session!: InferenceSession;

  constructor(
    private readonly library: Library,
    private readonly bytes: Uint8Array,
    private readonly threads: number,
    private readonly gate: NativeGate,
    private readonly notify: (text: string) => void,
  ) {}

  async open(wanted: Device | 'auto'): Promise<void> {
    const device = wanted === 'auto' ? AUTOMATIC_DEVICES.find((gpu) => !whyUnavailable(this.library, gpu)) : wanted;
    if (!device) return this.moveTo('cpu', 'no GPU provider that auto tries is installed');
    if (device === 'cpu') return this.moveTo('cpu', 'Device asks for it');
    try {
      let obstacle = whyUnavailable(this.library, device);
      if (device === 'webgpu') obstacle ??= await tryInChild({ bytes: this.bytes, device });
      if (obstacle) throw new Error(obstacle);
      await this.moveTo(device, wanted === 'auto' ? 'auto found it' : 'Device asks for it');
    } catch (error) {
      await this.fallBackFrom(device, error);
    }
  }

  run(
    inputs: Readonly<Record<string, Tensor>>,
    outputs?: readonly string[],
  ): Promise<Record<string, Tensor<Float32Array>>> {
    return this.gate.pass(async () => {
      const feeds: Record<string, NativeTensor> = {};
      for (const name in inputs)
        feeds[name] = new this.library.Tensor(inputs[name].data as Float32Array, inputs[name].shape);
      const results = await this.runAnywhere(feeds, outputs ?? this.session.outputNames);
      const tensors: Record<string, Tensor<Float32Array>> = {};
      for (const name in results) {
        const { type, data, dims } = results[name];
        if (type !== 'float32') throw new UserError(`the network's output ${quote(name)} is ${type}, not float32`);
        tensors[name] = { data: data as Float32Array, shape: dims };
      }
      return tensors;
    });
  }

  close(): Promise<void> {
    return this.gate.pass(() => this.session.release());
  }

  private async runAnywhere(
    feeds: InferenceSession.FeedsType,
    outputs: readonly string[],
  ): Promise<InferenceSession.ReturnType> {
    try {
      return await this.session.run(feeds, outputs);
    } catch (error) {
      if (this.device === 'cpu') throw new UserError(`the network failed: ${reasonOf(error)}`);
      await this.session.release().catch(() => {});
      await this.fallBackFrom(this.device, error);
      return this.runAnywhere(feeds, outputs);
    }
  }

  private fallBackFrom(device: Device, error: unknown): Promise<void> {
    return this.moveTo('cpu', `${device} failed: ${reasonOf(error)}`);
  }

  private async moveTo(device: Device, why: string): Promise<void> {
    try {
      this.session = await this.library.InferenceSession.create(this.bytes, this.sessionOptions(device));
    } catch (error) {
      if (device !== 'cpu') throw error;
      throw new UserError(`ONNX Runtime refuses it: ${reasonOf(error)}`);
    }
    this.device = device;
    this.notify(`the network runs on ${device}, since ${why}`);
  }

  private sessionOptions(device: Device): InferenceSession.SessionOptions {
    return {
      // What TensorRT cannot compile is still better run by CUDA than by the CPU.
      executionProviders: device === 'tensorrt' ? ['tensorrt', 'cuda'] : [device],
      // Its threads spin while they wait, so more of them than cores only slow each other.
      intraOpNumThreads: Math.min(this.threads, availableParallelism()),
      interOpNumThreads: 1,
      // DirectML forbids planning memory ahead.
      enableMemPattern: device !== 'dml',
      logSeverityLevel: LOG_SEVERITY,
    };
  }
}
