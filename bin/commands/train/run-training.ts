import type { Measurement } from '../../../training/measurement.ts';
import { IS_FIRST_RANK } from '../../../training/ranks.ts';
import {
  lengthOf,
  prepareOutputs,
  type TrainingPlan,
  type TrainingResult,
  type TrainingSettings,
  train,
  trainAsSecondaryRank,
} from '../../../training/trainer.ts';
import { withProgress } from '../../progress.ts';
import { readingOf } from '../data/dataset-flags.ts';

function describe({ training, validation: { loss, ...others } }: Measurement): string {
  return Object.entries({ 'validation loss': loss, ...others, ...(training && { 'training loss': training.loss }) })
    .map(([name, value]) => `${name} ${value.toPrecision(4)}`)
    .join(', ');
}

/** A kind of training may add a line to the printed result, and fields to its JSON. */
export interface Epilogue {
  text: string;
  fields: object;
}

/** Trains under a progress bar, and prints the result. */
export async function runTraining(
  settings: TrainingSettings & { json: boolean },
  plan: TrainingPlan,
  epilogueOf?: (result: TrainingResult) => Epilogue,
): Promise<void> {
  prepareOutputs(settings);
  const length = await lengthOf(
    settings,
    plan,
    readingOf({ seed: settings.seed }, IS_FIRST_RANK ? console.error : () => {}),
  );
  if (!IS_FIRST_RANK) return trainAsSecondaryRank(settings, plan, length);
  const [unit, total] = 'steps' in length ? ['steps', length.steps] : ['CPU seconds', Math.ceil(60 * length.minutes)];
  const result = await withProgress(unit, total, (progress) =>
    train(settings, plan, length, {
      onProgress: ({ step, seconds }) => progress.update('steps' in length ? step : Math.floor(seconds)),
      onMeasurement: (measurement) => progress.log(`step ${measurement.step}: ${describe(measurement)}`),
    }),
  );
  const { output } = settings;
  const { step: steps, seconds, best, chart } = result;
  const summary = { output, steps, seconds, validationLoss: best.validation.loss, validation: best.validation, chart };
  const text = `${output}: ${describe({ ...best, training: null })}, the best in ${steps} steps`;
  const epilogue = epilogueOf?.(result);
  if (settings.json) console.log(JSON.stringify({ ...summary, ...epilogue?.fields }));
  else console.log(epilogue ? `${text}\n${epilogue.text}` : text);
}
