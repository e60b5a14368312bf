import { type BenchResult, bench } from '../../arena/bench/search-bench.ts';
import { UserError } from '../../core/errors.ts';
import { DEVICE } from '../../core/onnx/load-network.ts';
import { parseAssignments } from '../../core/options.ts';
import { BENCH_POSITIONS } from '../../core/search/bench-positions.ts';
import { allOptions } from '../../core/standard-options.ts';
import { findEngine } from '../../engines/registry.ts';
import { resolveCommand } from '../../engines/resolve-command.ts';
import { UciClient } from '../../protocol/client/client.ts';
import { type Command, defineCommand } from '../define-command.ts';
import { integerFlag, jsonFlag, optionFlag, textFlag } from '../flags.ts';
import { withProgress } from '../progress.ts';
import { networkBenchFlags, runNetworkBench } from './bench-network.ts';

const DEPTH = 13;

/** The output ends with the line that OpenBench reads, which always describes Rookery's engine and not a peer. */
function describe(ours: BenchResult, peers: readonly BenchResult[]): string {
  const lastLine = `${ours.nodes} nodes ${ours.nps} nps`;
  if (peers.length === 0) return lastLine;
  const ratios = peers.map(({ name, nps }) => `speed ratio ${(ours.nps / nps).toFixed(2)} to ${name}`);
  const rows = [...peers, ours].map(
    ({ name, nodes, timeMs, nps }) => `${name}: ${nodes} in ${timeMs} ms, ${nps} a second`,
  );
  return [...rows, ...ratios, lastLine].join('\n');
}

export const benchCommand = (defaultEngine: string): Command =>
  defineCommand(
    'bench',
    "Measure the speed of a search, or of an engine's network",
    (parser) =>
      parser.options({
        engine: { ...textFlag('The engine'), default: defaultEngine },
        depth: integerFlag(
          'depth',
          `Plies to search in each position; ${DEPTH} for an engine that does not use ONNX Runtime`,
          1,
          100,
        ),
        peer: { ...optionFlag, describe: 'A UCI command to run in turn on the same positions; may be repeated' },
        ...networkBenchFlags,
        option: optionFlag,
        json: jsonFlag,
      }),
    async (args) => {
      const { engine, depth = DEPTH, peer: commands, option, json } = args;
      const definition = findEngine(engine);
      const options = parseAssignments(allOptions(definition), option);
      const isNetworkBench = definition.options.includes(DEVICE) && args.depth === undefined;
      if (isNetworkBench && commands.length > 0) throw new UserError(`--peer needs a --depth for ${engine}`);
      if (isNetworkBench) return runNetworkBench(definition, options, args);
      if (args.device || args.batchSize || args.seconds) {
        throw new UserError(
          '--device, --batch-size and --seconds are for an engine that uses ONNX Runtime, and without --depth',
        );
      }
      const engines = [await UciClient.start(resolveCommand(engine), options)];
      try {
        for (const command of commands) engines.push(await UciClient.start(resolveCommand(command)));
        // A peer may not have warmed its compiler as our engines do, so a comparison times only a second pass.
        const passes = commands.length > 0 ? 2 : 1;
        const [ours, ...peers] = await withProgress(
          'searches',
          passes * engines.length * BENCH_POSITIONS.length,
          async (progress) => {
            let searches = 0;
            const runPass = (): Promise<BenchResult[]> => bench(engines, depth, () => progress.update(++searches));
            if (passes > 1) await runPass();
            return runPass();
          },
        );
        console.log(json ? JSON.stringify({ ...ours, peer: peers[0], peers }) : describe(ours, peers));
      } finally {
        await Promise.all(engines.map((client) => client.close()));
      }
    },
  );
