/** Turns the float weights of an mlp model file into the integers that the kernels use. */
import { PIECE_SQUARE_ENCODING, PIECE_SQUARE_FEATURES } from '../../core/encoding/piece-square.ts';
import { UserError } from '../../core/errors.ts';
import { checkEncoding, checkFormatVersion } from '../../core/model-file.ts';
import { floatWeights, type OnnxFile } from '../../core/onnx-file.ts';

export const MODEL_FORMAT_VERSION = 1;

/** The kernels take this many units a turn. */
export const WIDTH_STEP = 32;
/** Up to here the output's sums fit 32 bits. */
export const MAX_WIDTH = 1024;
/** With this bound, 32 pieces and the bias sum within 16 bits. */
export const MAX_FEATURE_WEIGHT = 3.75;

/** The integer that stands for an activation of 1. */
export const ACTIVATION_ONE = 255;
/** An activation times an output weight must fit 16 bits. */
const MAX_OUTPUT_WEIGHT = 127;

export interface MlpModel {
  /** Hidden units for each side's view. */
  width: number;
  /** A row of `width` for each feature. */
  featureWeights: Int16Array;
  featureBias: Int16Array;
  /** For the mover's view, then the opponent's. */
  outputWeights: Int16Array;
  /** Centipawns for one unit of the output's integer sum. */
  outputScale: number;
  /** Centipawns. */
  outputBias: number;
}

/** Throws a `UserError` that says what is wrong with the file. */
export function readModel(file: OnnxFile): MlpModel {
  checkEncoding(file, [PIECE_SQUARE_ENCODING]);
  checkFormatVersion(file, MODEL_FORMAT_VERSION);
  const width = file.weights.find(({ name }) => name === 'feature_bias')?.shape[0] ?? 0;
  const featureBias = floatWeights(file, 'feature_bias', [width]);
  if (width === 0 || width > MAX_WIDTH || width % WIDTH_STEP !== 0) {
    throw new UserError(`its width is ${width}, not a multiple of ${WIDTH_STEP} up to ${MAX_WIDTH}`);
  }
  const featureWeights = floatWeights(file, 'feature_weights', [PIECE_SQUARE_FEATURES, width]);
  if (Math.max(largest(featureWeights), largest(featureBias)) > MAX_FEATURE_WEIGHT) {
    throw new UserError(`its first layer has a weight beyond ${MAX_FEATURE_WEIGHT}`);
  }
  const outputWeights = floatWeights(file, 'output_weights', [2 * width, 1]);
  const outputOne = MAX_OUTPUT_WEIGHT / (largest(outputWeights) || 1);
  return {
    width,
    featureWeights: quantise(featureWeights, ACTIVATION_ONE),
    featureBias: quantise(featureBias, ACTIVATION_ONE),
    outputWeights: quantise(outputWeights, outputOne),
    outputScale: 1 / (ACTIVATION_ONE * ACTIVATION_ONE * outputOne),
    outputBias: floatWeights(file, 'output_bias', [1])[0],
  };
}

function largest(values: Float32Array): number {
  return values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

function quantise(values: Float32Array, one: number): Int16Array {
  return new Int16Array(values.map((value) => Math.round(value * one)));
}
