/** This module reads an mlp model file into the integers that the kernels use. */
import {
  MAX_PIECES,
  PIECE_SQUARE_ENCODINGS,
  PIECE_SQUARE_FEATURES,
  type PieceSquareEncoding,
} from '../../core/encoding/piece-square.ts';
import { UserError } from '../../core/errors.ts';
import { checkEncoding, checkFormatVersion } from '../../core/onnx/model-file.ts';
import { floatWeights, int16Weights, type OnnxFile } from '../../core/onnx/reader.ts';

export const MODEL_FORMAT_VERSION = 3;
/** Files before this version store the first layer as floats. */
const FIRST_QUANTISED_VERSION = 3;
export const ENCODING_NAMES = PIECE_SQUARE_ENCODINGS.map(({ name }) => name);

/** The kernels handle this many units in each iteration. */
export const WIDTH_STEP = 32;
/** Up to this width, the output layer's sums fit in 32 bits. */
export const MAX_WIDTH = 1024;
export const MAX_BUCKETS = MAX_PIECES;
/** With this bound, the weights of 32 pieces and the bias sum within 16 bits. */
export const MAX_FEATURE_WEIGHT = 3.75;

/** This integer stands for an activation of 1 (QA in other NNUE engines). */
export const ACTIVATION_ONE = 255;
/** An activation times an output weight must fit in 16 bits. */
const MAX_OUTPUT_WEIGHT = 127;

export interface MlpModel {
  encoding: PieceSquareEncoding;
  /** Each perspective has this many hidden units. */
  width: number;
  /** Each feature has a row of `width` weights. */
  featureWeights: Int16Array;
  featureBias: Int16Array;
  /** The output buckets run from the fewest pieces to the most: see `bucketOf`. */
  outputs: OutputLayer[];
}

export interface OutputLayer {
  /** The weights for the mover's perspective come first, then those for the opponent's. */
  weights: Int16Array;
  /** One unit of the integer sum is worth this many centipawns. */
  scale: number;
  /** The bias is in centipawns. */
  bias: number;
}

/** Returns the output bucket for a board with this many pieces, kings and pawns included. */
export function bucketOf(pieces: number, buckets: number): number {
  return Math.floor(((pieces - 1) * buckets) / MAX_PIECES);
}

/** Throws a `UserError` that says what is wrong with the file. */
export function readModel(file: OnnxFile): MlpModel {
  const encoding = PIECE_SQUARE_ENCODINGS[ENCODING_NAMES.indexOf(checkEncoding(file, ENCODING_NAMES))];
  checkFormatVersion(file, MODEL_FORMAT_VERSION);
  const width = lengthOf(file, 'feature_bias');
  const featureBias = quantiseFirstLayer(floatWeights(file, 'feature_bias', [width]));
  if (width === 0 || width > MAX_WIDTH || width % WIDTH_STEP !== 0) {
    throw new UserError(`its width is ${width}, not a multiple of ${WIDTH_STEP} up to ${MAX_WIDTH}`);
  }
  const shape = [encoding.zones * PIECE_SQUARE_FEATURES, width];
  const featureWeights =
    Number(file.metadata.get('format_version')) < FIRST_QUANTISED_VERSION
      ? quantiseFirstLayer(floatWeights(file, 'feature_weights', shape))
      : checkFirstLayer(int16Weights(file, 'feature_weights', shape), ACTIVATION_ONE);
  return { encoding, width, featureWeights, featureBias, outputs: readOutputs(file, 2 * width) };
}

function quantiseFirstLayer(weights: Float32Array): Int16Array {
  return quantise(checkFirstLayer(weights, 1), ACTIVATION_ONE);
}

/** `one` is the value that stands for a weight of 1. */
function checkFirstLayer<Weights extends Int16Array | Float32Array>(weights: Weights, one: number): Weights {
  if (largest(weights) <= MAX_FEATURE_WEIGHT * one) return weights;
  throw new UserError(`its first layer has a weight beyond ${MAX_FEATURE_WEIGHT}`);
}

function readOutputs(file: OnnxFile, inputs: number): OutputLayer[] {
  const buckets = lengthOf(file, 'output_bias');
  const biases = floatWeights(file, 'output_bias', [buckets]);
  if (buckets === 0 || buckets > MAX_BUCKETS) {
    throw new UserError(`it has ${buckets} output layers, not 1 to ${MAX_BUCKETS}`);
  }
  const columns = floatWeights(file, 'output_weights', [inputs, buckets]);
  return Array.from(biases, (bias, bucket) => {
    const weights = columns.filter((_, at) => at % buckets === bucket);
    const one = MAX_OUTPUT_WEIGHT / (largest(weights) || 1);
    return { weights: quantise(weights, one), scale: 1 / (ACTIVATION_ONE * ACTIVATION_ONE * one), bias };
  });
}

function lengthOf(file: OnnxFile, name: string): number {
  return file.weights.find((tensor) => tensor.name === name)?.shape[0] ?? 0;
}

function largest(values: Int16Array | Float32Array): number {
  let most = 0;
  for (let at = 0; at < values.length; at++) most = Math.max(most, Math.abs(values[at]));
  return most;
}

function quantise(values: Float32Array, one: number): Int16Array {
  return new Int16Array(values.map((value) => Math.round(value * one)));
}
