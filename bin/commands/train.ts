import { MAX_WIDTH, WIDTH_STEP } from '../../engines/mlp/model.ts';
import { countSteps, type TrainingEvent, trainMlp } from '../../training/train-mlp.ts';
import { defineCommand, defineGroup } from '../define-command.ts';
import { decimalFlag, forceFlag, integerFlag, jsonFlag, seedFlag, textFlag } from '../flags.ts';
import { withProgress } from '../progress.ts';

const mlpCommand = defineCommand(
  'mlp <files..>',
  "Fit the mlp engine's network to scored positions",
  (parser) =>
    parser.positional('files', { type: 'string', array: true, demandOption: true, describe: '.rkd files' }).options({
      output: { ...textFlag('The ONNX file to write'), demandOption: true },
      hidden: { ...integerFlag('hidden', "Hidden units for each side's view", WIDTH_STEP, MAX_WIDTH), default: 256 },
      epochs: { ...decimalFlag('epochs', 'Passes over the data', 0.001, 100_000), default: 5 },
      'batch-size': { ...integerFlag('batch-size', 'Positions in a batch', 1, 1 << 20), default: 2048 },
      'learning-rate': { ...decimalFlag('learning-rate', 'Peak learning rate', 1e-7, 1), default: 0.002 },
      validation: { ...decimalFlag('validation', 'Share of games held out', 0.0001, 0.9), default: 0.01 },
      threads: { ...integerFlag('threads', 'CPU threads for PyTorch', 1, 1024), default: 1 },
      seed: seedFlag,
      force: forceFlag,
      json: jsonFlag,
    }),
  async ({ files, hidden, epochs, batchSize, learningRate, validation, seed, output, force, threads, json }) => {
    const settings = { files, hidden, epochs, batchSize, learningRate, validation, seed };
    const steps = countSteps(settings);
    let validationLoss = Infinity;
    await withProgress('steps', steps, (progress) => {
      const onEvent = ({ step, losses }: TrainingEvent): void => {
        progress.update(step);
        if (!losses) return;
        validationLoss = losses.best;
        const training = losses.training === null ? '' : `, training loss ${losses.training.toPrecision(4)}`;
        progress.log(`step ${step}: validation loss ${losses.validation.toPrecision(4)}${training}`);
      };
      return trainMlp(settings, { output, force, threads, onEvent });
    });
    const text = `${output}: validation loss ${validationLoss.toPrecision(4)}, the best in ${steps} steps`;
    console.log(json ? JSON.stringify({ output, steps, validationLoss }) : text);
  },
);

export const trainCommand = defineGroup('train', 'Train a model', [mlpCommand]);
