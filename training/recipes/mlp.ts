import { readFile } from 'node:fs/promises';
import { KING_ZONES, PIECE_SQUARE_FEATURES, PIECE_SQUARES } from '../../core/encoding/piece-square.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { readOnnx } from '../../core/onnx/reader.ts';
import { checkIsFile } from '../../data/io/compression.ts';
import { MAX_FEATURE_WEIGHT, MODEL_FORMAT_VERSION, readModel, WIDTH_STEP } from '../../engines/mlp/model.ts';
import type { TrainingPlan } from '../trainer.ts';

export interface MlpShape {
  /** The size of the accumulator for each perspective. */
  hidden: number;
  /** Whether the first layer has king buckets: weights that depend on where the perspective's king stands. */
  kingZones: boolean;
  /** The number of output buckets. The piece count selects one of them. */
  buckets: number;
}

export const DEFAULT_SHAPE: MlpShape = { hidden: 256, kingZones: true, buckets: 8 };

export interface MlpSettings extends Partial<MlpShape> {
  files: readonly string[];
  /** A model file to start from also sets the shape, except that the network may be wider. */
  startFrom?: string;
  /** The share of the target that the game's result has, in positions that come with one. */
  resultWeight: number;
}

export async function planMlp(settings: MlpSettings): Promise<TrainingPlan> {
  const { files, resultWeight } = settings;
  const { hidden, kingZones, buckets } = await shapeFor(settings);
  if (hidden % WIDTH_STEP !== 0) throw new UserError(`--hidden must be a multiple of ${WIDTH_STEP}, not ${hidden}`);
  const { name, zones } = kingZones ? KING_ZONES : PIECE_SQUARES;
  const usesResults = resultWeight > 0;
  return {
    script: 'train_mlp.py',
    streams: { positions: [...files, `--encoding=${name}`, ...(usesResults ? ['--results'] : [])] },
    settings: { hidden, zones, buckets, result_weight: usesResults ? resultWeight : undefined },
    constants: { features: PIECE_SQUARE_FEATURES, max_feature_weight: MAX_FEATURE_WEIGHT },
    metadata: { encoding: name, format_version: String(MODEL_FORMAT_VERSION) },
    labels: usesResults ? ['score', 'result'] : ['score'],
    validationPositions: 400_000,
  };
}

async function shapeFor({ startFrom = '', ...wanted }: MlpSettings): Promise<MlpShape> {
  const start = /\.onnx$/i.test(startFrom) ? await shapeOfModel(startFrom) : undefined;
  const usual = start ?? DEFAULT_SHAPE;
  const { hidden = usual.hidden, kingZones = usual.kingZones, buckets = usual.buckets } = wanted;
  if (start && (hidden < start.hidden || kingZones !== start.kingZones || buckets !== start.buckets)) {
    const flags = `--hidden ${start.hidden} or more, --${start.kingZones ? '' : 'no-'}king-zones and --buckets ${start.buckets}`;
    throw new UserError(`a network that starts from ${startFrom} needs ${flags}`);
  }
  return { hidden, kingZones, buckets };
}

async function shapeOfModel(path: string): Promise<MlpShape> {
  await checkIsFile(path);
  try {
    const { width, encoding, outputs } = readModel(readOnnx(await readFile(path)));
    return { hidden: width, kingZones: encoding === KING_ZONES, buckets: outputs.length };
  } catch (error) {
    throw new UserError(`cannot start from ${path}: ${messageOf(error)}`);
  }
}
