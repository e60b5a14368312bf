import { MAX_WIDTH, WIDTH_STEP } from '../../../engines/mlp/model.ts';
import { planMlp } from '../../../training/train-mlp.ts';
import { defineCommand } from '../../define-command.ts';
import { integerFlag } from '../../flags.ts';
import { runTraining } from './run-training.ts';
import { filesArgument, trainingFlags } from './training-flags.ts';

export const mlpCommand = defineCommand(
  'mlp <files..>',
  "Fit the mlp engine's network to scored positions",
  (parser) =>
    parser.positional('files', filesArgument).options({
      hidden: { ...integerFlag('hidden', "Hidden units for each side's view", WIDTH_STEP, MAX_WIDTH), default: 256 },
      ...trainingFlags({ epochs: 5, batchSize: 2048, learningRate: 0.002 }),
    }),
  (args) => runTraining(args, planMlp(args)),
);
