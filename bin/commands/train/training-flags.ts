/** The flags of every kind of training. They parse to a `TrainingSettings`. */
import type { TrainingSettings } from '../../../training/trainer.ts';
import { decimalFlag, forceFlag, integerFlag, jsonFlag, seedFlag, textFlag } from '../../flags.ts';

export const filesArgument = { type: 'string', array: true, demandOption: true, describe: 'Datasets' } as const;

export const bf16Flag = {
  type: 'boolean',
  default: false,
  describe: 'Compute in bfloat16: faster on hardware that has it, and much slower elsewhere',
} as const;

/** A GPU trains faster than one core encodes batches. */
export const loaderFlags = {
  loaders: {
    ...integerFlag('loaders', 'Processes that encode batches, to keep a GPU busy', 1, 256),
    defaultDescription: '1',
  },
  reuse: {
    ...integerFlag('reuse', 'Times to train on each batch, if the loaders are too slow', 1, 8),
    defaultDescription: '1',
  },
};

export const learningRateFlag = decimalFlag('learning-rate', 'Peak learning rate', 1e-7, 1);

type Defaults = Pick<TrainingSettings, 'epochs' | 'batchSize' | 'learningRate' | 'validation'>;

/** Gives the flags of a command that has other defaults in one case. `withDefaults` fills in the flags left out. */
export function trainingFlagsByCase(usual: Defaults, special: Defaults, when: string) {
  const flags = trainingFlags(usual);
  const byCase = <Flag extends { default: number }>({ default: _, ...flag }: Flag, key: keyof Defaults) => ({
    ...flag,
    defaultDescription: `${usual[key]}; ${special[key]} ${when}`,
  });
  return {
    ...flags,
    epochs: byCase(flags.epochs, 'epochs'),
    'batch-size': byCase(flags['batch-size'], 'batchSize'),
    'learning-rate': byCase(flags['learning-rate'], 'learningRate'),
    validation: byCase(flags.validation, 'validation'),
  };
}

export function withDefaults<Args extends Partial<Defaults>>(args: Args, defaults: Defaults): Args & Defaults {
  const { epochs = defaults.epochs, batchSize = defaults.batchSize, learningRate = defaults.learningRate } = args;
  return { ...args, epochs, batchSize, learningRate, validation: args.validation ?? defaults.validation };
}

export function trainingFlags(defaults: Pick<TrainingSettings, 'epochs' | 'batchSize' | 'learningRate'>) {
  return {
    output: { ...textFlag('The ONNX file to write'), demandOption: true as const },
    epochs: { ...decimalFlag('epochs', 'Passes over the data', 0.001, 100_000), default: defaults.epochs },
    steps: { ...integerFlag('steps', 'Steps to train for, in place of --epochs', 1), conflicts: 'minutes' },
    minutes: decimalFlag('minutes', 'Minutes of CPU time to train for, in place of --epochs', 0.001, 1e6),
    'batch-size': { ...integerFlag('batch-size', 'Positions in a batch', 1, 1 << 20), default: defaults.batchSize },
    'learning-rate': { ...learningRateFlag, default: defaults.learningRate },
    validation: { ...decimalFlag('validation', 'Share of games held out', 0.0001, 0.9), default: 0.01 },
    'save-weights': textFlag('Also write the weights to this PyTorch file, for --start-from'),
    'start-from': textFlag('Begin with the weights that --save-weights wrote'),
    threads: { ...integerFlag('threads', 'CPU threads for PyTorch', 1, 1024), default: 1 },
    seed: seedFlag,
    force: forceFlag,
    json: jsonFlag,
  };
}
