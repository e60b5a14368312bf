/** The part of `rookery bench` for engines that use ONNX Runtime. */
import { benchNetwork, type NetworkBenchResult, type NetworkSpeed } from '../../arena/bench/network-bench.ts';
import type { EngineDefinition } from '../../core/engine.ts';
import { DEVICE } from '../../core/onnx/load-network.ts';
import { type OptionValues, parseOptionValue } from '../../core/options.ts';
import { libraryFolder, loadLibrary } from '../../runtime/onnx/library.ts';
import { AUTOMATIC_DEVICES, installedDevices } from '../../runtime/onnx/providers.ts';
import { decimalFlag, integerFlag } from '../flags.ts';

const BATCH_SIZES = [1, 8, 32, 128];
const SECONDS = 1;

/** The flag takes a list such as `a,b`, and may be repeated. */
function commaFlag<Item>(describe: string, parse: (text: string) => Item) {
  const coerce = (given: unknown): Item[] => [given].flat().join().split(',').map(parse);
  return { type: 'string', requiresArg: true, describe, coerce } as const;
}

export const networkBenchFlags = {
  device: commaFlag('Devices for a network, such as cpu,cuda; the CPU and what auto tries unless given', (text) =>
    String(parseOptionValue(DEVICE, text)),
  ),
  'batch-size': commaFlag(
    `Batch sizes for a network; ${BATCH_SIZES} unless given`,
    integerFlag('batch-size', '', 1, 4096).coerce,
  ),
  seconds: decimalFlag('seconds', `Time for each figure of a network; ${SECONDS} unless given`, 0.01, 3600),
};

interface NetworkBenchArguments {
  device?: string[];
  batchSize?: number[];
  seconds?: number;
  json: boolean;
}

function defaultDevices(options: OptionValues): string[] {
  if (DEVICE.name in options) return [String(options[DEVICE.name])];
  if (!libraryFolder()) return ['cpu'];
  return installedDevices(loadLibrary()).filter((device) => device === 'cpu' || AUTOMATIC_DEVICES.includes(device));
}

function table(speeds: readonly NetworkSpeed[]): string[] {
  const rows = [
    ['device', 'batch', 'positions/s', 'runtime alone', ...(speeds[0].search === undefined ? [] : ['in search'])],
    ...speeds.map(({ device, batchSize, evaluator, runtime, search }) => [
      ...[device, batchSize, evaluator, runtime].map(String),
      ...(search === undefined ? [] : [`${search} (${Math.round((100 * search) / runtime)}%)`]),
    ]),
  ];
  return rows.map(([device, ...figures]) => device.padEnd(8) + figures.map((text) => text.padStart(15)).join(''));
}

export async function runNetworkBench(
  engine: EngineDefinition,
  options: OptionValues,
  { device: devices = defaultDevices(options), batchSize, seconds = SECONDS, json }: NetworkBenchArguments,
): Promise<void> {
  const batchSizes = batchSize ?? ('BatchSize' in options ? [Number(options.BatchSize)] : BATCH_SIZES);
  const results: NetworkBenchResult[] = [];
  for (const device of devices) {
    const onDevice = { ...options, [DEVICE.name]: device };
    results.push(await benchNetwork(engine, onDevice, batchSizes, 1000 * seconds, console.error));
  }
  const speeds = results.flatMap((result) => result.speeds);
  const nodes = results.reduce((sum, result) => sum + result.positions, 0);
  const timeMs = results.reduce((sum, result) => sum + result.timeMs, 0);
  const nps = Math.round((1000 * nodes) / timeMs);
  if (json) console.log(JSON.stringify({ name: engine.name, nodes, timeMs: Math.round(timeMs), nps, speeds }));
  else console.log([...table(speeds), `${nodes} nodes ${nps} nps`].join('\n'));
}
