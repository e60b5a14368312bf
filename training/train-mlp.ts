import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PIECE_SQUARE_ENCODING, PIECE_SQUARE_FEATURES } from '../core/encoding/piece-square.ts';
import { UserError } from '../core/errors.ts';
import { MAX_FEATURE_WEIGHT, MODEL_FORMAT_VERSION, WIDTH_STEP } from '../engines/mlp/model.ts';
import { rookeryCommand } from '../runtime/child-process.ts';
import { refuseToReplace } from '../runtime/partial-file.ts';
import { countRecords } from './batches/shuffled-records.ts';
import { runTrainer } from './python.ts';

export interface MlpSettings {
  files: readonly string[];
  /** Hidden units for each side's view. */
  hidden: number;
  epochs: number;
  batchSize: number;
  learningRate: number;
  /** The share of games held out. */
  validation: number;
  seed: number;
}

export interface TrainingRun {
  output: string;
  force: boolean;
  threads: number;
  onEvent(event: TrainingEvent): void;
}

export interface TrainingEvent {
  step: number;
  /** Present after each validation. */
  losses?: { training: number | null; validation: number; best: number };
}

export function countSteps({ files, epochs, validation, batchSize }: MlpSettings): number {
  const records = files.reduce((sum, path) => sum + countRecords(path), 0);
  return Math.max(1, Math.round((epochs * records * (1 - validation)) / batchSize));
}

/** Fits a network and writes the best one seen as ONNX. Its checkpoint is `OUT.partial`, from which a rerun goes on. */
export async function trainMlp(settings: MlpSettings, { output, force, threads, onEvent }: TrainingRun): Promise<void> {
  const { hidden, batchSize, learningRate, validation, seed } = settings;
  if (hidden % WIDTH_STEP !== 0) throw new UserError(`--hidden must be a multiple of ${WIDTH_STEP}, not ${hidden}`);
  refuseToReplace(output, force);
  const files = settings.files.map((path) => resolve(path));
  const steps = countSteps(settings);
  const flags = [`--encoding=${PIECE_SQUARE_ENCODING}`, `--batch-size=${batchSize}`, `--validation=${validation}`];
  const stream = rookeryCommand('data', 'batches', ...files, ...flags);
  mkdirSync(dirname(output), { recursive: true });
  const job = {
    output,
    force,
    threads,
    stream: [stream.file, ...stream.args],
    settings: { files, hidden, steps, batch_size: batchSize, learning_rate: learningRate, validation, seed },
    features: PIECE_SQUARE_FEATURES,
    max_feature_weight: MAX_FEATURE_WEIGHT,
    metadata: { encoding: PIECE_SQUARE_ENCODING, format_version: String(MODEL_FORMAT_VERSION) },
  };
  await runTrainer('train_mlp.py', job, onEvent);
}
