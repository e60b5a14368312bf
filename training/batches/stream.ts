import { INPUT_ENCODINGS } from '../../core/encoding/inputs.ts';
import { MOVE_ENCODINGS } from '../../core/encoding/move-index.ts';
import { PIECE_SQUARE_ENCODING } from '../../core/encoding/piece-square.ts';
import { UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import type { DatasetOptions } from '../../data/dataset.ts';
import { formatOf } from '../../data/formats.ts';
import { filterFor } from '../../data/selection.ts';
import { readGame, readLabels, readPolicy, readScore } from '../../data/training-format.ts';
import { makeFrame } from './frames.ts';
import { sampledRecords } from './sampled-records.ts';
import { isHeldOut, type PoolSettings, type RecordPool, type Shard, shuffledRecords } from './shuffled-records.ts';
import { type BatchEncoder, denseEncoder, pieceSquareEncoder } from './tensors.ts';

export const ENCODING_NAMES = [PIECE_SQUARE_ENCODING, ...INPUT_ENCODINGS.map(({ name }) => name)];

const MAX_BATCH_VALUES = 2 ** 28;

const HAS_LABEL = {
  score: (view, at) => readScore(view, at) !== undefined,
  move: (view, at) => readLabels(view, at).move !== undefined,
  result: (view, at) => readLabels(view, at).result !== undefined,
  policy: (view, at, recordBytes) => readPolicy(view, at, recordBytes) !== undefined,
} satisfies Record<string, PoolSettings['keep']>;

export type Label = keyof typeof HAS_LABEL;
export const LABELS = Object.keys(HAS_LABEL) as Label[];

export interface StreamSettings {
  files: readonly string[];
  encoding: string;
  /** The name of a move encoding. */
  moves?: string;
  /** How many moves of a distribution a batch holds. */
  policyMoves: number;
  /** Positions that lack one of these are left out. */
  required: readonly Label[];
  split: 'train' | 'validation';
  /** The share of games held out. */
  validation: number;
  batchSize: number;
  /** Passes over the data, each in a new order and with a new draw from each game. May be `Infinity`. */
  epochs: number;
  /** How many positions are shuffled together. */
  poolSize: number;
  shard: Shard;
  reading: DatasetOptions & { seed: number };
}

function encoderFor({ encoding, moves, policyMoves, batchSize, required, reading }: StreamSettings): BatchEncoder {
  if (policyMoves > 0 ? !moves : required.includes('policy')) {
    throw new UserError('a batch with distributions needs both --moves and --policy-moves');
  }
  const input = INPUT_ENCODINGS.find(({ name }) => name === encoding);
  if (!input) {
    if (moves || reading.mirror) throw new UserError(`${encoding} takes neither --moves nor --mirror`);
    return pieceSquareEncoder(batchSize);
  }
  if (batchSize * input.size > MAX_BATCH_VALUES) {
    throw new UserError(`a batch of ${encoding} holds at most ${Math.floor(MAX_BATCH_VALUES / input.size)} positions`);
  }
  const moveEncoding = MOVE_ENCODINGS.find(({ name }) => name === moves);
  return denseEncoder(batchSize, { input, moves: moveEncoding, policyMoves, mirror: reading.mirror ?? false });
}

/** The pools of one pass. Unfiltered `.rkd` files are read in random order, and anything else from start to end. */
async function poolsFor(
  settings: StreamSettings,
  required: readonly Label[],
): Promise<(epoch: number) => Iterable<RecordPool> | AsyncIterable<RecordPool>> {
  const { files, split, validation, shard, reading } = settings;
  const isInSplit = (game: number): boolean => isHeldOut(game, validation) === (split === 'validation');
  const tests: PoolSettings['keep'][] = required.map((label) => HAS_LABEL[label]);
  const keep: PoolSettings['keep'] = (view, at, recordBytes) => {
    for (const hasLabel of tests) if (!hasLabel(view, at, recordBytes)) return false;
    return isInSplit(readGame(view, at));
  };
  const pool = { capacity: settings.poolSize, keep };
  const formats = await Promise.all(files.map(formatOf));
  if (formats.every((format) => format === 'rkd') && !filterFor(reading) && !reading.positionsPerGame) {
    return (epoch) => shuffledRecords(files, new Random(reading.seed, epoch), pool, shard);
  }
  return (epoch) => {
    const random = new Random(reading.seed, epoch);
    const options: DatasetOptions = {
      ...reading,
      seed: random.uint32(),
      mirror: false,
      wantsGame: (game) => isInSplit(game) && new Random(game).below(shard.count) === shard.index,
      // Every pass meets the same bad rows.
      onSkip: epoch > 0 && reading.onSkip ? () => {} : reading.onSkip,
    };
    return sampledRecords(files, random, pool, options, settings.policyMoves);
  };
}

/** Yields a frame for each batch. Only the last may be short. */
export async function* streamBatches(settings: StreamSettings): AsyncGenerator<Buffer> {
  const { encoding, split, batchSize, epochs, shard } = settings;
  const { tensors, encode } = encoderFor(settings);
  const required = new Set(settings.required);
  if (encoding === PIECE_SQUARE_ENCODING) required.add('score');
  const poolsOf = await poolsFor(settings, [...required]);
  let rows = 0;
  let total = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for await (const { view, offsets, recordBytes } of poolsOf(epoch)) {
      for (let next = 0; next < offsets.length; next++) {
        encode(rows, view, offsets[next], recordBytes);
        if (++rows < batchSize) continue;
        yield makeFrame(tensors, rows);
        rows = 0;
      }
      total += offsets.length;
    }
    if (total > 0) continue;
    const kind = [...required].join() === 'score' ? 'scored position' : ['position', ...required].join(' with a ');
    const where = shard.count > 1 ? ` in shard ${shard.index}` : '';
    throw new UserError(`the ${split} split has no ${kind}${where}: add games, or change --validation`);
  }
  if (rows > 0) yield makeFrame(tensors, rows);
}
