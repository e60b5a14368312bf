import type { EngineHost } from '../engine.ts';
import { UserError } from '../errors.ts';
import { type ComboOption, type OptionValues, optionValue } from '../options.ts';
import { THREADS } from '../standard-options.ts';
import { DEVICES, type Network, type NetworkSettings } from './network.ts';

export const DEVICE: ComboOption = {
  name: 'Device',
  description: 'Where the network runs. One that fails gives way to the CPU.',
  type: 'combo',
  default: 'auto',
  choices: ['auto', ...DEVICES],
  restarts: true,
};

/** Loads a network as `Device`, `Threads` and any `BatchSize` say. An engine makes the slow first run before it is ready. */
export function loadNetwork(host: EngineHost, bytes: Uint8Array, options: OptionValues): Promise<Network> {
  if (!host.loadNetwork) throw new UserError('there is no ONNX runtime here');
  const device = optionValue(options, DEVICE) as NetworkSettings['device'];
  return host.loadNetwork(bytes, {
    device,
    threads: optionValue(options, THREADS),
    batchSize: Number(options.BatchSize ?? 1),
  });
}
