/** Single values, as people and spreadsheets write them. Each parser takes text or a typed value, and names its fault. */
import CRC32 from 'crc-32';
import { makeFen, parseFen } from '../core/chess/fen.ts';
import { type Move, NO_MOVE } from '../core/chess/move.ts';
import type { Position } from '../core/chess/position.ts';
import { parseSan } from '../core/chess/san.ts';
import { quote, UserError } from '../core/errors.ts';

const MAX_RATING = 9999;
const MISSING = /^(|-|\?|n\/?a|#n\/a|nan|null|none|\\n)$/i;
const FIGURINES = /[\u2654-\u265f]/g;
/** What word processors make of a hyphen. */
const DASHES = /[\u2010-\u2015\u2212]/g;
const THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const RESULTS = new Map([
  ['1-0', 1],
  ['0-1', -1],
  ['1/2-1/2', 0],
  ['1/2', 0],
  ['0.5-0.5', 0],
  ['0,5-0,5', 0],
  ['*', undefined],
]);

/** Undoes typography: figurines, long dashes, the half sign, the times sign. */
export function plainNotation(text: string): string {
  return text
    .replace(FIGURINES, (figurine) => 'KQRBN'.charAt((figurine.charCodeAt(0) - 0x2654) % 6))
    .replace(DASHES, '-')
    .replaceAll('½', '1/2')
    .replaceAll('×', 'x');
}

export function isMissing(field: unknown): boolean {
  if (typeof field === 'string') return MISSING.test(field.trim());
  return field === undefined || field === null || Number.isNaN(field);
}

export function textOf(field: unknown, name: string): string {
  if (typeof field === 'object') throw new UserError(`${name} must be a single value`);
  return String(field).trim();
}

/** A list, or text that separates its items with spaces or commas. */
export function listOf(field: unknown, name: string): string[] {
  if (isMissing(field)) return [];
  if (Array.isArray(field)) return field.map((item) => textOf(item, name));
  return textOf(field, name).match(/[^\s,'"[\]]+/g) ?? [];
}

export function parseNumber(field: unknown, name: string, min = -Infinity, max = Infinity): number | undefined {
  if (isMissing(field)) return undefined;
  const text = textOf(field, name);
  const plain = text
    .replace(DASHES, '-')
    .replace(/[\s'’](?=\d{3})/g, '')
    .replace(',', '.');
  if (!/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain)) {
    throw new UserError(`${name} must be a number, not ${quote(text, 40)}`);
  }
  const number = Number(plain);
  if (number < min || number > max)
    throw new UserError(`${name} must be from ${min} to ${max}, not ${quote(text, 40)}`);
  return number;
}

/** Rounds. Refuses `1,250`, which is either about one or over a thousand. */
export function parseWhole(field: unknown, name: string): number | undefined {
  if (typeof field === 'string' && THOUSANDS.test(field.trim().replace(DASHES, '-'))) {
    throw new UserError(`${name} ${quote(field)} is ambiguous: save numbers without thousands separators`);
  }
  const number = parseNumber(field, name);
  return number === undefined ? undefined : Math.round(number);
}

/** Zero stands for unrated. Nobody is rated 1.5, so `1.500` has a thousands separator. */
export function parseRating(field: unknown, name: string): number | undefined {
  const plain = typeof field === 'string' ? field.trim().replace(/^(\d)[.,](\d{3}([.,]\d+)?)$/, '$1$2') : field;
  return Math.round(parseNumber(plain, name, 0, MAX_RATING) ?? 0) || undefined;
}

/** White's result, from PGN's words for it or from 1, 0 and -1. */
export function parseResult(field: unknown): number | undefined {
  if (isMissing(field)) return undefined;
  const text = plainNotation(textOf(field, 'result')).replaceAll(' ', '').replace(':', '-');
  if (RESULTS.has(text)) return RESULTS.get(text);
  if (/^[+-]?[01]([.,]0+)?$/.test(text)) return Number.parseInt(text, 10) + 0;
  throw new UserError(`result must be 1-0, 1/2-1/2, 0-1 or *, or 1, 0 or -1 for White, not ${quote(text, 40)}`);
}

export function makeResult(result: number): string {
  return ['0-1', '1/2-1/2', '1-0'][result + 1];
}

/** A number that fits 32 bits is kept, and any other id is hashed. */
export function parseGameId(field: unknown): number | undefined {
  if (isMissing(field)) return undefined;
  const text = textOf(field, 'game');
  return /^\d+([.,]0)?$/.test(text) && Number.parseInt(text, 10) < 2 ** 32
    ? Number.parseInt(text, 10)
    : CRC32.str(text) >>> 0;
}

export function parsePosition(field: unknown, chess960 = false): Position {
  if (isMissing(field)) throw new UserError('the FEN is missing');
  return parseFen(textOf(field, 'fen').replace(DASHES, '-'), { chess960 });
}

/** SAN or coordinates. */
export function parseMove(position: Position, text: string): Move {
  let move = parseSan(position, text);
  if (move === NO_MOVE) {
    const plain = plainNotation(text).replace(/ ?e\.p\.?/, '');
    move = parseSan(position, /^[A-H]\d-?[A-H]\d[QRBN]?$/.test(plain) ? plain.toLowerCase() : plain);
  }
  if (move === NO_MOVE) throw new UserError(`${quote(text, 20)} is illegal or ambiguous in ${makeFen(position)}`);
  return move;
}
