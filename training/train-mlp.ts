import { PIECE_SQUARE_ENCODING, PIECE_SQUARE_FEATURES } from '../core/encoding/piece-square.ts';
import { UserError } from '../core/errors.ts';
import { MAX_FEATURE_WEIGHT, MODEL_FORMAT_VERSION, WIDTH_STEP } from '../engines/mlp/model.ts';
import type { TrainingPlan } from './trainer.ts';

export interface MlpSettings {
  files: readonly string[];
  /** Hidden units for each side's view. */
  hidden: number;
}

export function planMlp({ files, hidden }: MlpSettings): TrainingPlan {
  if (hidden % WIDTH_STEP !== 0) throw new UserError(`--hidden must be a multiple of ${WIDTH_STEP}, not ${hidden}`);
  return {
    script: 'train_mlp.py',
    streams: { positions: [...files, `--encoding=${PIECE_SQUARE_ENCODING}`] },
    settings: { hidden },
    constants: { features: PIECE_SQUARE_FEATURES, max_feature_weight: MAX_FEATURE_WEIGHT },
    metadata: { encoding: PIECE_SQUARE_ENCODING, format_version: String(MODEL_FORMAT_VERSION) },
    validationPositions: 400_000,
  };
}
