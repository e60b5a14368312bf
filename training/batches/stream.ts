import { emptySetup } from '../../core/chess/setup.ts';
import { encodePieceSquares, MAX_PIECES } from '../../core/encoding/piece-square.ts';
import { UserError } from '../../core/errors.ts';
import { materialBalance } from '../../core/evaluation/material.ts';
import { Random } from '../../core/random.ts';
import { readGame, readScore, readSetup } from '../../data/training-format.ts';
import { makeFrame } from './frames.ts';
import { isHeldOut, shuffledRecords } from './shuffled-records.ts';

export interface StreamSettings {
  files: readonly string[];
  split: 'train' | 'validation';
  /** The share of games held out. */
  validation: number;
  batchSize: number;
  /** Passes over the data, each in a new order. May be `Infinity`. */
  epochs: number;
  seed: number;
}

/** Frames of `features`, and of `material` and `score` in centipawns for the mover. Only the last may be short. */
export function* streamBatches({
  files,
  split,
  validation,
  batchSize,
  epochs,
  seed,
}: StreamSettings): Generator<Buffer> {
  const features = new Int16Array(batchSize * 2 * MAX_PIECES);
  const material = new Float32Array(batchSize);
  const score = new Float32Array(batchSize);
  const frameOf = (rows: number): Buffer =>
    makeFrame({
      features: { data: features.subarray(0, rows * 2 * MAX_PIECES), shape: [rows, 2, MAX_PIECES] },
      material: { data: material.subarray(0, rows), shape: [rows] },
      score: { data: score.subarray(0, rows), shape: [rows] },
    });
  const keep = (view: DataView, at: number): boolean =>
    readScore(view, at) !== undefined && isHeldOut(readGame(view, at), validation) === (split === 'validation');

  const setup = emptySetup();
  let rows = 0;
  let total = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const { view, offsets } of shuffledRecords(files, new Random(seed, epoch), keep)) {
      for (const at of offsets) {
        const { board, side } = readSetup(view, at, setup);
        encodePieceSquares(board, side, features, rows * 2 * MAX_PIECES);
        material[rows] = materialBalance(board, side);
        score[rows] = readScore(view, at) ?? 0;
        if (++rows < batchSize) continue;
        yield frameOf(rows);
        rows = 0;
      }
      total += offsets.length;
    }
    if (total === 0)
      throw new UserError(`the ${split} split has no scored position: add games, or change --validation`);
  }
  if (rows > 0) yield frameOf(rows);
}
