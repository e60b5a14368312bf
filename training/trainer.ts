/** Starts and monitors `torch/trainer.py`, the training loop for every kind of network. */

import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { type DatasetOptions, readDataset } from '../data/dataset/reader.ts';
import { formatOf } from '../data/formats/registry.ts';
import { checkIsFile } from '../data/io/compression.ts';
import type { Label } from '../data/io/entries.ts';
import { rookeryCommand } from '../runtime/os/child-process.ts';
import { type Fingerprints, fingerprintFiles } from '../runtime/os/fingerprint.ts';
import { writeWholeFile } from '../runtime/os/output.ts';
import { refuseToReplace } from '../runtime/os/partial-file.ts';
import { isFile } from '../runtime/os/programs.ts';
import { countRecords } from './loader/shuffled-records.ts';
import type { Measurement, TrainingProgress } from './measurement.ts';
import { runTrainer } from './python.ts';
import { IS_FIRST_RANK, RANKS } from './ranks.ts';

/** The files of a model's folder that Transformers reads. Our own outputs may lie beside them. */
const MODEL_FILE = /\.(safetensors|bin|json|model|jinja)$/;

/** The settings that all kinds of training share. */
export interface TrainingSettings {
  files: readonly string[];
  epochs: number;
  /** If given, the steps set the length of the run in place of `epochs`. */
  steps?: number;
  /** Minutes of CPU time. If given, they set the length of the run in place of `epochs`. */
  minutes?: number;
  batchSize: number;
  learningRate: number;
  /** The share of games held out. */
  validation: number;
  seed: number;
  bf16?: boolean;
  /** The number of processes that encode each stream. */
  loaders?: number;
  /** How many times each encoded batch is trained on. */
  reuse?: number;
  /** The initial weights, in a file that `saveWeights` wrote. */
  startFrom?: string;
  saveWeights?: string;
  output: string;
  force: boolean;
  threads: number;
}

/** Everything that is specific to one kind of training. */
export interface TrainingPlan {
  /** The name of a script in training/torch. */
  script: string;
  /**
   * The arguments of `rookery data batches` for each stream, by the script's name for the stream. Each step takes a
   * batch from every stream. The arguments may override the batch size and the validation share.
   */
  streams: Record<string, readonly string[]>;
  /** These are added to the script's `job["settings"]`. A checkpoint is resumed only if they are all unchanged. */
  settings: Record<string, unknown>;
  /** These are added to the script's `job`, and are not compared on resuming. */
  constants?: Record<string, unknown>;
  /** The metadata to store in the model file. */
  metadata: Record<string, string>;
  /** The most held-out positions to measure on. They stay in memory. */
  validationPositions: number;
  /** The number of positions in an epoch. By default the positions in the files are counted. */
  positions?: number;
  /** The labels that the network learns from. By default all are read. */
  labels?: readonly Label[];
  /** A model to build on: a folder, or a name on the Hugging Face Hub. */
  baseModel?: string;
}

export type RunLength = { steps: number } | { minutes: number };

export interface TrainingListener {
  onProgress(progress: TrainingProgress): void;
  onMeasurement(measurement: Measurement): void;
}

export interface TrainingResult extends TrainingProgress {
  /** The measurement of the weights that the run began with. */
  first: Measurement;
  /** The measurement of the weights that were written, which had the lowest validation loss. */
  best: Measurement;
  /** The path of the loss chart. */
  chart: string;
}

export async function countPositions(files: readonly string[], reading: DatasetOptions): Promise<number> {
  let count = 0;
  for (const path of files) {
    if ((await formatOf(path)) === 'rkd') count += countRecords(path);
    else for await (const { samples } of readDataset([path], reading)) for (const _ of samples) count++;
  }
  return count;
}

/** The trainer shows the messages of its streams only if they fail, so `reading` reports what is skipped or ignored. */
export async function lengthOf(
  settings: TrainingSettings,
  plan: TrainingPlan,
  reading: DatasetOptions,
): Promise<RunLength> {
  const { files, epochs, steps, minutes, validation, batchSize } = settings;
  // The stream itself refuses an ambiguous column that it needs.
  const options: DatasetOptions = { ...reading, labels: plan.labels, optionalLabels: ['score', 'result'] };
  const fixedLength = minutes === undefined ? steps && { steps } : { minutes };
  if (fixedLength) {
    // Reading the first row of a table is enough to name its ignored columns.
    if (plan.positions === undefined)
      for (const path of files) for await (const _ of readDataset([path], options)) break;
    return fixedLength;
  }
  const positions = plan.positions ?? (await countPositions(files, options));
  return { steps: Math.max(1, Math.round((epochs * positions * (1 - validation)) / (batchSize * RANKS))) };
}

/** Checks the output paths and creates their folders, so that a mistake in a name is found before training. */
export function prepareOutputs({ output, saveWeights, force }: TrainingSettings): void {
  if (saveWeights && resolve(saveWeights) === resolve(output)) {
    throw new UserError('--save-weights and --output must be different files');
  }
  for (const path of saveWeights ? [output, saveWeights] : [output]) {
    if (IS_FIRST_RANK) refuseToReplace(path, force);
    mkdirSync(dirname(path), { recursive: true });
  }
}

async function fingerprintsOf(
  { files, startFrom }: TrainingSettings,
  { baseModel }: TrainingPlan,
): Promise<Fingerprints> {
  const weights = startFrom ? [startFrom] : [];
  for (const path of [...files, ...weights]) await checkIsFile(path);
  if (baseModel && existsSync(baseModel) && !isFile(baseModel)) {
    weights.push(
      ...readdirSync(baseModel)
        .sort()
        .map((name) => join(baseModel, name))
        .filter((path) => isFile(path) && MODEL_FILE.test(path)),
    );
  }
  return { 'the input': await fingerprintFiles(files), 'the starting model': await fingerprintFiles(weights) };
}

async function jobFor(settings: TrainingSettings, plan: TrainingPlan, length: RunLength): Promise<object> {
  const { files, batchSize, learningRate, validation, seed, bf16, reuse, startFrom } = settings;
  const streams = Object.entries(plan.streams).map(([name, own]) => {
    const shared = [`--batch-size=${batchSize}`, `--validation=${validation}`];
    const { file, args } = rookeryCommand('data', 'batches', ...shared, ...own);
    return [name, [file, ...args]];
  });
  return {
    output: settings.output,
    save_weights: settings.saveWeights,
    force: settings.force,
    threads: settings.threads,
    loaders: settings.loaders ?? 1,
    streams: Object.fromEntries(streams),
    validation_positions: plan.validationPositions,
    metadata: plan.metadata,
    fingerprints: await fingerprintsOf(settings, plan),
    settings: {
      files: files.map((path) => resolve(path)),
      ...length,
      batch_size: batchSize,
      learning_rate: learningRate,
      validation,
      seed,
      bf16: bf16 || undefined,
      reuse,
      start_from: startFrom && resolve(startFrom),
      ...plan.settings,
    },
    ...plan.constants,
  };
}

/** Runs a rank other than the first, which contributes gradients and reports nothing. */
export async function trainAsSecondaryRank(
  settings: TrainingSettings,
  plan: TrainingPlan,
  length: RunLength,
): Promise<void> {
  return runTrainer(plan.script, await jobFor(settings, plan, length), () => {});
}

/** Fits a network and writes the best one seen as ONNX. Its checkpoint is `OUT.partial`, from which a rerun goes on. */
export async function train(
  settings: TrainingSettings,
  plan: TrainingPlan,
  length: RunLength,
  { onProgress, onMeasurement }: TrainingListener,
): Promise<TrainingResult> {
  let history: Measurement[] = [];
  const job = await jobFor(settings, plan, length);
  await runTrainer(
    plan.script,
    job,
    (event: TrainingProgress | Measurement | (TrainingProgress & { history: Measurement[] })) => {
      onProgress(event);
      if ('validation' in event) onMeasurement(event);
      if ('history' in event) history = event.history;
    },
  );
  const { drawLossChart } = await import('./loss-chart.ts');
  const chart = `${settings.output.replace(/\.(onnx|gguf)$/i, '')}.loss.svg`;
  writeWholeFile(chart, drawLossChart(history));
  const best = history.reduce((best, next) => (next.validation.loss < best.validation.loss ? next : best));
  const { step, seconds } = history[history.length - 1];
  return { step, seconds, first: history[0], best, chart };
}
