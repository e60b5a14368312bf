import { assetPath } from '../../../runtime/os/paths.ts';
import { ARCHITECTURES, DEFAULT_WIDTH, planPolicy } from '../../../training/recipes/policy.ts';
import type { TrainingResult } from '../../../training/trainer.ts';
import { defineCommand } from '../../define-command.ts';
import { integerFlag, textFlag, weightsFlag } from '../../flags.ts';
import { softLabelsFlag } from '../data/dataset-flags.ts';
import { type Epilogue, runTraining } from './run-training.ts';
import { bf16Flag, filesArgument, loaderFlags, trainingFlagsByCase, withDefaults } from './training-flags.ts';

const DEFAULTS = { epochs: 1, batchSize: 1024, learningRate: 0.004, validation: 0.01 };
/** A few hundred games need small steps, and a large share of them held out to measure on. */
const PLAYER_DEFAULTS = { epochs: 4, batchSize: 256, learningRate: 0.0005, validation: 0.15 };

const flags = trainingFlagsByCase(DEFAULTS, PLAYER_DEFAULTS, 'with --player');

function playerGain({ first, best }: TrainingResult): Epilogue {
  const [before, after] = [first, best].map(({ validation }) => validation['rated top-1']);
  const [from, to, gain] = [before, after, after - before].map((share) => (100 * share).toFixed(1));
  const text = `In held-out games it plays the player's move ${to}% of the time, from ${from}%: a gain of ${gain} points.`;
  return { text, fields: { player: { before, after } } };
}

export const policyCommand = defineCommand(
  'policy <files..>',
  "Fit the policy engine's network to played moves, and to an engine's",
  (parser) =>
    parser
      .positional('files', { ...filesArgument, describe: 'Games or datasets whose moves are to be imitated' })
      .options({
        player: textFlag("Tune a network to the moves of the player with this name in the games' tags"),
        best: {
          type: 'string',
          array: true,
          requiresArg: true,
          describe: 'Datasets whose distributions or moves are best play',
        },
        weights: weightsFlag('The shares of the files and then of --best, such as 3,1'),
        'soft-labels': softLabelsFlag,
        'only-clocks': { type: 'boolean', describe: 'Learn only the effect of the clocks, and the times of moves' },
        arch: { choices: ARCHITECTURES, default: ARCHITECTURES[0], describe: 'The design of the network' },
        width: {
          ...integerFlag('width', "Units that study a move, or blundernet's channels", 8, 1024),
          defaultDescription: String(DEFAULT_WIDTH),
        },
        blocks: {
          ...integerFlag('blocks', "Transformer blocks, or blundernet's residual blocks", 0, 64),
          defaultDescription: '0; 10 for blundernet',
        },
        channels: {
          ...integerFlag('channels', "Units that see the pieces around each of a move's two squares", 0, 256),
          defaultDescription: '0',
        },
        hidden: {
          ...integerFlag('hidden', 'Units before the outputs, for blundernet', 1, 8192),
          defaultDescription: '1024',
        },
        ...flags,
        ...loaderFlags,
        bf16: bf16Flag,
        compile: { type: 'boolean', describe: 'Compile the transformer first, which pays in a long run on a GPU' },
        output: { ...flags.output, demandOption: false, defaultDescription: 'player.onnx with --player' },
        'start-from': {
          ...flags['start-from'],
          describe: 'Begin with an .onnx model, or what --save-weights wrote',
          defaultDescription: 'the shipped model with --player',
        },
      })
      .check(({ output, player }) => (output ?? player) !== undefined || 'Missing required argument: output'),
  async (args) => {
    const isPlayer = args.player !== undefined;
    const startFrom = args.startFrom ?? (isPlayer ? assetPath('models/policy.onnx') : undefined);
    const plan = await planPolicy({ ...args, startFrom });
    const files = [...args.files, ...(args.best ?? [])];
    const settings = withDefaults({ ...args, files, startFrom }, isPlayer ? PLAYER_DEFAULTS : DEFAULTS);
    return runTraining({ ...settings, output: args.output ?? 'player.onnx' }, plan, isPlayer ? playerGain : undefined);
  },
);
