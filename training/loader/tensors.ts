/** Turns training records into the tensors of a batch. Every label is from the mover's view. */
import { MAX_MOVES } from '../../core/chess/move.ts';
import { ALL_MOVES, generateMoves } from '../../core/chess/movegen.ts';
import { WHITE } from '../../core/chess/pieces.ts';
import { Position } from '../../core/chess/position.ts';
import type { InputEncoding } from '../../core/encoding/inputs.ts';
import type { MoveEncoding } from '../../core/encoding/move-index.ts';
import {
  encodePieceSquares,
  MAX_PIECES,
  PieceList,
  type PieceSquareEncoding,
} from '../../core/encoding/piece-square.ts';
import { materialBalance, VALUE_FOR_WHITE } from '../../core/evaluation/material.ts';
import { estimateWdl } from '../../core/search/wdl.ts';
import { type Sample, unpackScore, valueFor } from '../../data/dataset/sample.ts';
import { withWhiteToMove } from '../../data/dataset/selection.ts';
import { readPieceList, readResult, readScore } from '../../data/formats/rkd.ts';
import { readSample } from '../../data/formats/rkd-file.ts';
import type { Batch, Tensor } from './frames.ts';
import type { RecordPool } from './shuffled-records.ts';

export interface BatchEncoder {
  /** Each tensor has room for a whole batch. */
  tensors: Batch;
  /** Writes the record at `at` into a row. */
  encode(row: number, pool: RecordPool, at: number): void;
}

export function tensor<Data extends Tensor['data']>(
  Type: new (length: number) => Data,
  ...shape: number[]
): Tensor & { data: Data } {
  return { data: new Type(shape.reduce((product, length) => product * length)), shape };
}

/** Writes the WDL probabilities for the side to move, from the score or else the result. Without either, all are 0. */
export function writeWdl({ score, result, position }: Sample, into: Float32Array, at: number): void {
  into.fill(0, at, at + 3);
  if (score !== undefined)
    into.set(
      estimateWdl(unpackScore(score)).map((thousandths) => thousandths / 1000),
      at,
    );
  else if (result !== undefined) into[at + 1 - (position.side === WHITE ? result : -result)] = 1;
}

/** Reads the board straight from the record, since the mlp trains faster than positions can be set up. */
export function pieceSquareEncoder(rows: number, encoding: PieceSquareEncoding, hasResults = false): BatchEncoder {
  const features = tensor(Int16Array, rows, 2, MAX_PIECES);
  const [material, score, result] = Array.from({ length: 3 }, () => tensor(Float32Array, rows));
  const list = new PieceList();
  return {
    tensors: { features, material, score, ...(hasResults && { result }) },
    encode(row, { view }, at) {
      readPieceList(view, at, list);
      encodePieceSquares(encoding, list, features.data, row * 2 * MAX_PIECES);
      let whiteLead = 0;
      for (let piece = 0; piece < list.count; piece++) whiteLead += VALUE_FOR_WHITE[list.pieces[piece]];
      const turn = list.side === WHITE ? 1 : -1;
      material.data[row] = turn * whiteLead + 0;
      score.data[row] = readScore(view, at) ?? 0;
      result.data[row] = turn * (readResult(view, at) ?? Number.NaN) + 0;
    },
  };
}

export interface DenseLayout {
  input: InputEncoding;
  /** Without a move encoding, a batch holds no moves. */
  moves?: MoveEncoding;
  /** The number of moves in each policy. */
  policyMoves: number;
  mirror: boolean;
}

/** An unknown label is NaN, an unknown rating 0, and lists of moves are padded with -1. */
export function denseEncoder(rows: number, layout: DenseLayout): BatchEncoder {
  const input = tensor(Float32Array, rows, ...layout.input.shape);
  const turn = tensor(Int16Array, rows);
  const [material, score, value, result] = Array.from({ length: 4 }, () => tensor(Float32Array, rows));
  const wdl = tensor(Float32Array, rows, 3);
  const ratings = tensor(Int16Array, rows, 2);
  const moves = layout.moves && moveTensors(rows, layout.moves, layout.policyMoves);
  const scratch = new Position();
  return {
    tensors: { input, turn, material, score, value, result, wdl, ratings, ...moves?.tensors },
    encode(row, { view, recordBytes }, at) {
      const stored = readSample(view, at, recordBytes, scratch);
      const sample = layout.mirror ? withWhiteToMove(stored) : stored;
      const { position } = sample;
      const { side } = position;
      layout.input.encode(position, input.data, row * layout.input.size);
      turn.data[row] = side === WHITE ? 1 : -1;
      material.data[row] = materialBalance(position.board, side);
      score.data[row] = sample.score ?? Number.NaN;
      value.data[row] = valueFor(sample) ?? Number.NaN;
      result.data[row] = (sample.result ?? Number.NaN) * turn.data[row] + 0;
      writeWdl(sample, wdl.data, 3 * row);
      ratings.data[2 * row + side] = sample.whiteRating ?? 0;
      ratings.data[2 * row + (side ^ 1)] = sample.blackRating ?? 0;
      moves?.encode(row, sample);
    },
  };
}

function moveTensors(
  rows: number,
  { indexOf }: MoveEncoding,
  width: number,
): { tensors: Batch; encode(row: number, sample: Sample): void } {
  const move = tensor(Int16Array, rows);
  const legal = tensor(Int16Array, rows, MAX_MOVES);
  const policyMoves = tensor(Int16Array, rows, width);
  const policy = tensor(Float32Array, rows, width);
  const generated = new Int32Array(MAX_MOVES);
  return {
    tensors: { move, legal, ...(width > 0 && { policy_moves: policyMoves, policy }) },
    encode(row, sample) {
      const { position } = sample;
      move.data[row] = sample.move === undefined ? -1 : indexOf(position, sample.move);
      const count = generateMoves(position, ALL_MOVES, generated, 0);
      for (let at = 0; at < count; at++) legal.data[row * MAX_MOVES + at] = indexOf(position, generated[at]);
      legal.data.fill(-1, row * MAX_MOVES + count, (row + 1) * MAX_MOVES);
      for (let slot = 0; slot < width; slot++) {
        const entry = sample.policy?.[slot];
        policyMoves.data[row * width + slot] = entry ? indexOf(position, entry.move) : -1;
        policy.data[row * width + slot] = entry?.probability ?? 0;
      }
    },
  };
}
