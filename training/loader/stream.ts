import { INPUT_ENCODINGS } from '../../core/encoding/inputs.ts';
import { HISTORY_PLIES, MOVE_FACTS_ENCODING } from '../../core/encoding/move-facts/encoder.ts';
import { MOVE_ENCODINGS } from '../../core/encoding/move-index.ts';
import { PIECE_SQUARE_ENCODINGS } from '../../core/encoding/piece-square.ts';
import { UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import type { DatasetOptions } from '../../data/dataset/reader.ts';
import { filterFor } from '../../data/dataset/selection.ts';
import { formatOf } from '../../data/formats/registry.ts';
import { eraseRatings, readGame, readLabels, readPolicy, readScore } from '../../data/formats/rkd.ts';
import type { ReadOptions } from '../../data/io/entries.ts';
import { type BlendSource, blend, checkWeights } from './blend.ts';
import { makeFrame } from './frames.ts';
import { type Imitation, moveFactsEncoder, POLICY_WIDTH } from './move-facts.ts';
import { sampledRecords } from './sampled-records.ts';
import {
  BLOCK_RECORDS,
  isHeldOut,
  type PoolSettings,
  type RecordPool,
  type Shard,
  shuffledRecords,
} from './shuffled-records.ts';
import { type BatchEncoder, denseEncoder, pieceSquareEncoder } from './tensors.ts';

export const ENCODING_NAMES = [
  ...[...PIECE_SQUARE_ENCODINGS, ...INPUT_ENCODINGS].map(({ name }) => name),
  MOVE_FACTS_ENCODING,
];

const MAX_BATCH_VALUES = 2 ** 28;
const MAX_MOVE_FACTS_BATCH = 8192;

const HAS_LABEL = {
  score: (view, at) => readScore(view, at) !== undefined,
  move: (view, at) => readLabels(view, at).move !== undefined,
  result: (view, at) => readLabels(view, at).result !== undefined,
  policy: (view, at, recordBytes) => readPolicy(view, at, recordBytes) !== undefined,
} satisfies Record<string, PoolSettings['keep']>;

export type Label = keyof typeof HAS_LABEL;
export const LABELS = Object.keys(HAS_LABEL) as Label[];

export interface StreamSettings extends Imitation {
  files: readonly string[];
  /** More files, whose moves stand for best play: their positions come without ratings. */
  best?: readonly string[];
  /** The share of each of `files` and then of `best`. By default the two groups have equal shares. */
  weights?: readonly number[];
  encoding: string;
  /** The name of a move encoding. */
  moves?: string;
  /** How many moves of a distribution a batch holds. */
  policyMoves: number;
  /** The piece-square encodings read and give results only if this is set, so that an unclear column is no obstacle. */
  results?: boolean;
  /** Positions that lack any of these labels are left out. */
  required: readonly Label[];
  split: 'train' | 'validation';
  /** The share of games held out. */
  validation: number;
  batchSize: number;
  /** The number of passes over the data, or `Infinity`. Each pass reshuffles, and samples each game anew. */
  epochs: number;
  /** How many positions are shuffled together. */
  poolSize: number;
  shard: Shard;
  reading: DatasetOptions & { seed: number };
}

function encoderFor(settings: StreamSettings): BatchEncoder {
  const { encoding, moves, policyMoves, batchSize, required, results, reading } = settings;
  if (encoding === MOVE_FACTS_ENCODING) {
    if (moves || policyMoves > 0 || reading.mirror) {
      throw new UserError(`${encoding} takes none of --moves, --policy-moves and --mirror`);
    }
    if (batchSize > MAX_MOVE_FACTS_BATCH) {
      throw new UserError(`a batch of ${encoding} holds at most ${MAX_MOVE_FACTS_BATCH} positions`);
    }
    return moveFactsEncoder(batchSize, new Random(reading.seed, -2), settings);
  }
  if (settings.softLabels || settings.rating)
    throw new UserError(`--soft-labels and --rating are for ${MOVE_FACTS_ENCODING}`);
  if (policyMoves > 0 ? !moves : required.includes('policy')) {
    throw new UserError('a batch with distributions needs both --moves and --policy-moves');
  }
  const sparse = PIECE_SQUARE_ENCODINGS.find(({ name }) => name === encoding);
  if (sparse) {
    if (moves || reading.mirror) throw new UserError(`${encoding} takes neither --moves nor --mirror`);
    return pieceSquareEncoder(batchSize, sparse, results);
  }
  const input = INPUT_ENCODINGS.find(({ name }) => name === encoding);
  if (!input) throw new UserError(`there is no encoding named ${encoding}`);
  if (batchSize * input.size > MAX_BATCH_VALUES) {
    throw new UserError(`a batch of ${encoding} holds at most ${Math.floor(MAX_BATCH_VALUES / input.size)} positions`);
  }
  const moveEncoding = MOVE_ENCODINGS.find(({ name }) => name === moves);
  return denseEncoder(batchSize, { input, moves: moveEncoding, policyMoves, mirror: reading.mirror ?? false });
}

/** Chooses the labels that a stream reads. If a trainer names the labels that it needs, the others are optional. */
function labelsToRead({ encoding, moves, results }: StreamSettings, required: readonly Label[]): ReadOptions {
  const isSparse = PIECE_SQUARE_ENCODINGS.some(({ name }) => name === encoding);
  const hasMoves = moves !== undefined || required.includes('move');
  const labels: ReadOptions['labels'] = [
    ...(['details', 'score', ...required] as const),
    ...(isSparse && !results ? [] : (['result'] as const)),
    ...(hasMoves ? (['move', 'policy'] as const) : []),
  ];
  return { labels, optionalLabels: required.length > 0 ? LABELS.filter((label) => !required.includes(label)) : [] };
}

/**
 * Returns a function that yields an epoch's pools. Unfiltered `.rkd` files are read in random order, and anything else
 * sequentially.
 */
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
  const layout =
    settings.encoding === MOVE_FACTS_ENCODING
      ? { policyMoves: POLICY_WIDTH, historyPlies: HISTORY_PLIES }
      : { policyMoves: settings.policyMoves, historyPlies: 0 };
  const pool = { capacity: settings.poolSize, keep };
  const formats = await Promise.all(files.map(formatOf));
  if (formats.every((format) => format === 'rkd') && !filterFor(reading) && !reading.positionsPerGame) {
    return (epoch) => shuffledRecords(files, new Random(reading.seed, epoch), pool, shard);
  }
  return (epoch) => {
    const random = new Random(reading.seed, epoch);
    const options: DatasetOptions = {
      ...reading,
      ...labelsToRead(settings, required),
      seed: random.uint32(),
      mirror: false,
      wantsGame: (game) => isInSplit(game) && new Random(game).below(shard.count) === shard.index,
      // Every pass meets the same bad rows, so only the first reports them.
      onSkip: epoch > 0 && reading.onSkip ? () => {} : reading.onSkip,
    };
    return sampledRecords(files, random, pool, options, layout);
  };
}

/** With weights, each file is a source. Without them, `files` form one source and `best` another. */
async function sourcesFor(settings: StreamSettings, required: readonly Label[]): Promise<BlendSource[]> {
  const { files, best = [], weights, split, shard } = settings;
  const all = [...files, ...best];
  checkWeights(weights, all);
  const groups = weights
    ? all.map((path, at) => ({ paths: [path], weight: weights[at], isBest: at >= files.length }))
    : [files, best]
        .map((paths, at) => ({ paths, weight: 1, isBest: at === 1 }))
        .filter(({ paths }) => paths.length > 0);
  const poolSize = Math.max(BLOCK_RECORDS, Math.floor(settings.poolSize / groups.length));
  return Promise.all(
    groups.map(async ({ paths, weight, isBest }) => {
      const poolsOf = await poolsFor({ ...settings, files: paths, poolSize }, required);
      async function* pass(epoch: number): AsyncGenerator<RecordPool> {
        let isEmpty = true;
        for await (const pool of poolsOf(epoch)) {
          isEmpty &&= pool.offsets.length === 0;
          if (isBest) for (const at of pool.offsets) eraseRatings(pool.view, at);
          if (pool.offsets.length > 0) yield pool;
        }
        // A later pass samples each game anew, and may by chance find no usable position.
        if (!isEmpty || epoch > 0) return;
        const kind = required.join() === 'score' ? 'scored position' : ['position', ...required].join(' with a ');
        const of = groups.length > 1 ? ` of ${paths.join(', ')}` : '';
        const where = shard.count > 1 ? ` in shard ${shard.index}` : '';
        throw new UserError(`the ${split} split${of} has no ${kind}${where}: add games, or change --validation`);
      }
      return { weight, pass };
    }),
  );
}

/** Yields a frame for each batch. Only the last batch may be smaller than `batchSize`. */
export async function* streamBatches(settings: StreamSettings): AsyncGenerator<Buffer> {
  const { encoding, batchSize, epochs, reading } = settings;
  const { tensors, encode } = encoderFor(settings);
  const required = new Set(settings.required);
  if (PIECE_SQUARE_ENCODINGS.some(({ name }) => name === encoding)) required.add('score');
  if (encoding === MOVE_FACTS_ENCODING) required.add('move');
  const sources = await sourcesFor(settings, [...required]);
  let rows = 0;
  const fullBatches = blend(sources, epochs, new Random(reading.seed, -1), (pool, at) => {
    encode(rows, pool, at);
    return ++rows === batchSize;
  });
  for await (const _ of fullBatches) {
    yield makeFrame(tensors, rows);
    rows = 0;
  }
  if (rows > 0) yield makeFrame(tensors, rows);
}
