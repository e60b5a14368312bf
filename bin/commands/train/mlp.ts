import { UserError } from '../../../core/errors.ts';
import { MAX_BUCKETS, MAX_WIDTH, WIDTH_STEP } from '../../../engines/mlp/model.ts';
import { planChesslm } from '../../../training/recipes/chesslm.ts';
import { DEFAULT_SHAPE, planMlp } from '../../../training/recipes/mlp.ts';
import { defineCommand } from '../../define-command.ts';
import { decimalFlag, integerFlag } from '../../flags.ts';
import { runTraining } from './run-training.ts';
import { filesArgument, trainingFlagsByCase, withDefaults } from './training-flags.ts';

const DEFAULTS = {
  rookery: { epochs: 5, batchSize: 2048, learningRate: 0.002, validation: 0.01 },
  chesslm: { epochs: 20, batchSize: 256, learningRate: 0.001, validation: 0.1 },
};
const ARCHITECTURES = ['rookery', 'chesslm'] as const;

const flags = trainingFlagsByCase(DEFAULTS.rookery, DEFAULTS.chesslm, 'for chesslm');

export const mlpCommand = defineCommand(
  'mlp <files..>',
  "Fit the mlp engine's network to scored positions",
  (parser) =>
    parser.positional('files', filesArgument).options({
      arch: { choices: ARCHITECTURES, default: ARCHITECTURES[0], describe: 'The design of the network' },
      hidden: {
        ...integerFlag('hidden', "Hidden units for each side's view", WIDTH_STEP, MAX_WIDTH),
        defaultDescription: String(DEFAULT_SHAPE.hidden),
      },
      'king-zones': {
        type: 'boolean',
        describe: 'Give the first layer its own weights for each zone that the king may stand in',
        defaultDescription: String(DEFAULT_SHAPE.kingZones),
      },
      buckets: {
        ...integerFlag('buckets', 'Output layers, chosen by the number of pieces', 1, MAX_BUCKETS),
        defaultDescription: String(DEFAULT_SHAPE.buckets),
      },
      'result-weight': {
        ...decimalFlag('result-weight', "The game result's share of the target, beside the score", 0, 1),
        default: 0,
      },
      ...flags,
      'start-from': { ...flags['start-from'], describe: 'Begin with an .onnx model, or what --save-weights wrote' },
    }),
  async (args) => {
    const { arch, files } = args;
    if (arch === 'chesslm' && args.resultWeight > 0) {
      throw new UserError("chesslm's network learns from scores alone: leave --result-weight out");
    }
    if (arch === 'chesslm' && (args.hidden ?? args.kingZones ?? args.buckets) !== undefined) {
      throw new UserError("chesslm's network has one size: leave --hidden, --king-zones and --buckets out");
    }
    const plan = arch === 'chesslm' ? planChesslm(files) : await planMlp(args);
    return runTraining(withDefaults(args, DEFAULTS[arch]), plan);
  },
);
