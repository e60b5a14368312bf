import { type BenchResult, bench } from '../../arena/bench.ts';
import { parseAssignments } from '../../core/options.ts';
import { BENCH_POSITIONS } from '../../core/search/bench-positions.ts';
import { allOptions } from '../../core/standard-options.ts';
import { findEngine } from '../../engines/registry.ts';
import { resolveCommand } from '../../engines/resolve-command.ts';
import { UciClient } from '../../protocol/client.ts';
import { type Command, defineCommand } from '../define-command.ts';
import { integerFlag, jsonFlag, optionFlag, textFlag } from '../flags.ts';
import { withProgress } from '../progress.ts';

/** It ends in the line that OpenBench reads, which is always our own engine's. */
function describe(ours: BenchResult, peer?: BenchResult): string {
  const lastLine = `${ours.nodes} nodes ${ours.nps} nps`;
  if (!peer) return lastLine;
  const rows = [peer, ours].map(({ name, nodes, timeMs, nps }) => `${name}: ${nodes} in ${timeMs} ms, ${nps} a second`);
  return [...rows, `speed ratio ${(ours.nps / peer.nps).toFixed(2)}`, lastLine].join('\n');
}

export const benchCommand = (defaultEngine: string): Command =>
  defineCommand(
    'bench',
    'Measure search speed on fixed positions',
    (parser) =>
      parser.options({
        engine: { ...textFlag('The engine'), default: defaultEngine },
        depth: { ...integerFlag('depth', 'Plies to search in each position', 1, 100), default: 13 },
        peer: textFlag('A UCI command to run in turn on the same positions'),
        option: optionFlag,
        json: jsonFlag,
      }),
    async ({ engine, depth, peer, option, json }) => {
      const options = parseAssignments(allOptions(findEngine(engine)), option);
      const engines = [await UciClient.start(resolveCommand(engine), options)];
      try {
        if (peer !== undefined) engines.push(await UciClient.start(resolveCommand(peer)));
        // A peer may not have warmed its compiler as our engines do, so a comparison times only a second pass.
        const passes = engines.length;
        const [ours, theirs] = await withProgress(
          'searches',
          passes * engines.length * BENCH_POSITIONS.length,
          async (progress) => {
            let searches = 0;
            const runPass = (): Promise<BenchResult[]> => bench(engines, depth, () => progress.update(++searches));
            if (passes > 1) await runPass();
            return runPass();
          },
        );
        console.log(json ? JSON.stringify({ ...ours, peer: theirs }) : describe(ours, theirs));
      } finally {
        await Promise.all(engines.map((client) => client.close()));
      }
    },
  );
