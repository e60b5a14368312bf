/** Between samples and the rows of CSV, JSON and Parquet files. `cp` and `mate` are White's; `value` is the mover's. */
import { makeCoordinates } from '../core/chess/coordinates.ts';
import { makeFen } from '../core/chess/fen.ts';
import { type Move, NO_MOVE } from '../core/chess/move.ts';
import type { Position } from '../core/chess/position.ts';
import { MOVES_4096, moveAtIndex } from '../core/encoding/move-index.ts';
import { UserError } from '../core/errors.ts';
import type { Row } from './columns.ts';
import type { ReadOptions } from './entries.ts';
import {
  isMissing,
  listOf,
  makeResult,
  parseGameId,
  parseMove,
  parseNumber,
  parsePosition,
  parseRating,
  parseResult,
  parseWhole,
  textOf,
} from './fields.ts';
import { isPuzzle, samplesOfPuzzle } from './puzzles.ts';
import {
  evenPolicy,
  flipFor,
  packScore,
  policyFromScores,
  type Sample,
  unpackScore,
  valueFor,
  type WeightedMove,
} from './sample.ts';

export interface RowOptions extends ReadOptions {
  /** `value` is divided by this and clipped to -1..1. Without it, a value outside that range is a fault. */
  valueScale?: number;
}

/** `rowNumber` becomes the id of a row that names no game. Throws a `UserError` for a bad row. */
export function samplesOfRow(row: Row, rowNumber: number, options: RowOptions): Iterable<Sample> {
  if (isPuzzle(row)) return samplesOfPuzzle(row, rowNumber, options);
  const variant = isMissing(row.variant) ? '' : textOf(row.variant, 'variant');
  const position = parsePosition(row.fen, options.chess960 || variant.includes('960'));
  const sample: Sample = {
    position,
    move: parseBest(position, row.best ?? row.moves),
    score: parseScore(position, row),
    value: parseValue(row.value, options),
    policy: parsePolicy(position, row),
    result: parseResult(row.result),
    whiteRating: parseRating(row.whiteRating, 'white_elo'),
    blackRating: parseRating(row.blackRating, 'black_elo'),
    // Here a dash is a value: PGN's word for no clock.
    timeControl:
      row.timeControl !== '-' && isMissing(row.timeControl) ? undefined : textOf(row.timeControl, 'time_control'),
    clock: parseNumber(row.clock, 'clock', 0, Number.MAX_SAFE_INTEGER),
    game: parseGameId(row.game) ?? rowNumber,
  };
  return [isMissing(row.evals) ? sample : { ...sample, ...parseLichessEvals(position, row.evals) }];
}

/** A move in any notation, or its index among the 4096. */
function parseBest(position: Position, field: unknown): Move | undefined {
  if (isMissing(field)) return undefined;
  const text = textOf(field, 'best');
  if (text === '0000' || text === '(none)') return undefined;
  if (!/^\d+$/.test(text)) return parseMove(position, text);
  const move = moveAtIndex(MOVES_4096, position, Number(text));
  if (move === NO_MOVE) throw new UserError(`no legal move has the index ${Number(text)} in ${makeFen(position)}`);
  return move;
}

function parseScore(position: Position, fields: { cp?: unknown; mate?: unknown }): number | undefined {
  const mate = parseWhole(fields.mate, 'mate');
  const cp = parseWhole(fields.cp, 'cp');
  // Some tables fill an absent mate with zero.
  if (mate !== undefined && (mate !== 0 || cp === undefined)) return packScore(flipFor(position, { mate }));
  return cp === undefined ? undefined : packScore(flipFor(position, { cp }));
}

function parseValue(field: unknown, { valueScale }: RowOptions): number | undefined {
  const value = parseNumber(field, 'value');
  if (value === undefined) return undefined;
  if (valueScale !== undefined) return Math.max(-1, Math.min(1, value / valueScale));
  if (Math.abs(value) > 1) throw new UserError(`value ${value} is not from -1 to 1: give --value-scale to divide it`);
  return value;
}

/** `e2e4:0.6 d2d4:0.4`, or the same as a JSON object. */
function parsePolicy(position: Position, { policy, alternatives }: Row): WeightedMove[] | undefined {
  if (isMissing(policy)) {
    const moves = listOf(alternatives, 'sf_best').map((text) => parseMove(position, text));
    return moves.length > 0 ? evenPolicy([...new Set(moves)]) : undefined;
  }
  const pairs: unknown[][] =
    typeof policy === 'object'
      ? Object.entries(policy as object)
      : String(policy)
          .trim()
          .split(/\s+/)
          .map((pair) => pair.split(':'));
  const weighted = pairs.map(([text, share]) => {
    const probability = parseNumber(share, 'a probability', 0, 1);
    if (probability === undefined) throw new UserError('policy must be like e2e4:0.6 d2d4:0.4');
    return { move: parseMove(position, String(text)), probability };
  });
  return weighted.length > 0 ? weighted.sort((a, b) => b.probability - a.probability) : undefined;
}

/** Takes the deepest of a position's analyses, as Lichess advises. */
function parseLichessEvals(position: Position, evals: unknown): Partial<Sample> {
  const analyses = Array.isArray(evals) ? evals.filter((entry) => Array.isArray(entry?.pvs) && entry.pvs.length) : [];
  if (analyses.length === 0) throw new UserError('evals must be a list of analyses, each with pvs');
  const depthOf = (analysis: { depth?: unknown }): number => parseNumber(analysis.depth, 'depth') ?? 0;
  const deepest = analyses.reduce((best, entry) => (depthOf(entry) > depthOf(best) ? entry : best));
  const lines = (deepest.pvs as ({ cp?: unknown; mate?: unknown; line?: unknown } | null)[]).map((pv) => {
    const score = parseScore(position, pv ?? {});
    const [first] = listOf(pv?.line, 'line');
    if (score === undefined || first === undefined) throw new UserError('each of pvs needs a line, and cp or mate');
    return { move: parseMove(position, first), score };
  });
  return { ...lines[0], policy: lines.length > 1 ? policyFromScores(lines) : undefined };
}

export type Cell = string | number | undefined;

/** Six decimals: finer than any engine's opinion, and short in a text file. */
function rounded(number: number): number {
  return Math.round(number * 1e6) / 1e6 + 0;
}

function whiteScore({ position, score }: Sample): { cp?: number; mate?: number } {
  return score === undefined ? {} : flipFor(position, unpackScore(score));
}

/** A sample's distribution as pairs of a move in coordinates and its probability. */
export function policyPairs({ position, policy }: Sample): [string, number][] | undefined {
  return policy?.map(({ move, probability }) => [makeCoordinates(move, position.chess960), rounded(probability)]);
}

/** What we write, in order. A later version may add columns, and will not change these. */
export const COLUMNS = {
  fen: ({ position }) => makeFen(position),
  best: ({ position, move }) => (move === undefined ? undefined : makeCoordinates(move, position.chess960)),
  value: (sample) => sample.value ?? (sample.score === undefined ? undefined : rounded(valueFor(sample) ?? 0)),
  cp: (sample) => whiteScore(sample).cp,
  mate: (sample) => whiteScore(sample).mate,
  policy: (sample) =>
    policyPairs(sample)
      ?.map((pair) => pair.join(':'))
      .join(' '),
  result: ({ result }) => (result === undefined ? undefined : makeResult(result)),
  white_elo: (sample) => sample.whiteRating,
  black_elo: (sample) => sample.blackRating,
  time_control: (sample) => sample.timeControl,
  clock: (sample) => sample.clock,
  variant: ({ position }) => (position.chess960 ? 'chess960' : undefined),
  game: (sample) => sample.game,
} satisfies Record<string, (sample: Sample) => Cell>;

export type Column = keyof typeof COLUMNS;
export const COLUMN_NAMES = Object.keys(COLUMNS) as Column[];
