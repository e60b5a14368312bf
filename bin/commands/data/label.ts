import { type OptionValues, optionValue, parseAssignments } from '../../../core/options.ts';
import { allOptions } from '../../../core/standard-options.ts';
import { DEFAULT_TEMPERATURE } from '../../../data/dataset/sample.ts';
import { MAX_POLICY_SLOTS } from '../../../data/formats/rkd.ts';
import { policy } from '../../../engines/policy/definition.ts';
import { MODEL } from '../../../engines/policy/options.ts';
import { findEngine } from '../../../engines/registry.ts';
import { label } from '../../../training/datagen/label.ts';
import { isLc0Network, labelByNetwork } from '../../../training/datagen/label-by-network.ts';
import { defineCommand } from '../../define-command.ts';
import { withExecutor } from '../../executor-flags.ts';
import { decimalFlag, defaultConcurrency, integerFlag, optionsOf } from '../../flags.ts';
import { inputsAndOutput, runTransfer, transferFlags } from './dataset-flags.ts';
import { engineFlags } from './engine-flags.ts';

const DEFAULT_DEPTH = 10;

/** Gives the policy engine's options if it is to play an Lc0 network on this machine, which then runs in batches. */
async function networkOptionsOf(args: {
  engine: string;
  option: string[];
  queue?: string;
  concurrency?: number;
}): Promise<OptionValues | undefined> {
  if (args.queue !== undefined || args.engine.trim() !== policy.name || findEngine(policy.name).origin)
    return undefined;
  const options = {
    Threads: args.concurrency ?? defaultConcurrency(1),
    ...parseAssignments(allOptions(policy), args.option),
  };
  return (await isLc0Network(optionValue(options, MODEL))) ? options : undefined;
}

export const labelCommand = defineCommand(
  'label <files..>',
  "Give positions a UCI engine's value, best move and move distribution",
  (parser) =>
    parser.positional('files', inputsAndOutput).options({
      ...engineFlags,
      depth: integerFlag('depth', `Plies to search; ${DEFAULT_DEPTH} if no limit is given`, 1, 245),
      nodes: integerFlag('nodes', 'Nodes to search', 1),
      movetime: integerFlag('movetime', 'Milliseconds to search', 1),
      lines: { ...integerFlag('lines', 'Moves in the distribution; 1 for none', 1, MAX_POLICY_SLOTS), default: 4 },
      temperature: {
        ...decimalFlag('temperature', 'Centipawns that make a move 1/e times as likely', 1, 10_000),
        default: DEFAULT_TEMPERATURE,
      },
      'keep-move': { type: 'boolean', default: false, describe: "Keep the input's move, such as the one played" },
      ...transferFlags,
    }),
  (args) => {
    const { nodes, movetime: moveTimeMs, lines, temperature, keepMove } = args;
    const depth = args.depth ?? ((nodes ?? moveTimeMs) === undefined ? DEFAULT_DEPTH : undefined);
    const teacher = { engine: args.engine, options: optionsOf(args.option) };
    const settings = { teacher, limits: { depth, nodes, moveTimeMs }, lines, temperature, keepMove };
    return runTransfer(
      args,
      async (job) => {
        const network = await networkOptionsOf(args);
        if (network) return labelByNetwork(job, settings, network, console.error);
        const summary = await withExecutor(args, (executor) => label(job, settings, executor));
        if (summary.lines < lines)
          console.error(`${summary.teacher} has no MultiPV option, so it gave no distributions`);
        return summary;
      },
      (summary, output) => `${output}: ${summary.positions} positions, labelled by ${summary.teacher}`,
    );
  },
);
