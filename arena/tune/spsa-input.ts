/** Reads and writes OpenBench's SPSA input, whose rows are `name, int, value, min, max, c_end, r_end`. */
import { quote, UserError } from '../../core/errors.ts';
import { splitCells } from '../../data/formats/csv-records.ts';
import { readLines } from '../../data/io/lines.ts';
import type { Parameter } from './spsa.ts';

/** A row of OpenBench's output has only a name and a value. */
export interface InputRow extends Partial<Parameter> {
  name: string;
  start: number;
  /** A message about the row starts with this text, which names the file and the line. */
  where: string;
}

const NUMBER_COLUMNS = ['start', 'min', 'max', 'cEnd', 'rEnd'] as const;
type Column = 'name' | 'type' | (typeof NUMBER_COLUMNS)[number];

/** Rows without a header are told apart by their length: OpenBench's input, fishtest's input, OpenBench's output. */
const LAYOUTS: readonly Column[][] = [
  ['name', 'type', ...NUMBER_COLUMNS],
  ['name', ...NUMBER_COLUMNS],
  ['name', 'start'],
];

const HEADINGS: Record<Column, RegExp> = {
  name: /^(param(eter)?|option)?(name)?$/,
  type: /^(data|d)?type$/,
  start: /^(start(ing)?|default|initial|current)?(value)?$/,
  min: /^min(imum)?(value)?$/,
  max: /^max(imum)?(value)?$/,
  cEnd: /^(c|cend|step)$/,
  rEnd: /^(r|rend|lr|(learning)?rate)$/,
};

const DELIMITERS = ['\t', ';', '|', ','];
const TYPE = /^(int|integer|float)$/i;
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** In a row that has a comma in a number, such a number could be a fraction or a thousand times as much. */
const THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const COMMENT = /(^|\s)(#|\/\/|```).*/;
/** The largest tunes have some thousands of parameters. */
const MAX_LINES = 100_000;

export function makeSpsaInput(parameters: readonly Parameter[]): string {
  const cell = (name: string): string => (/[",;|]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
  return parameters
    .map(({ name, start, min, max, cEnd, rEnd }) => `${[cell(name), 'int', start, min, max, cEnd, rEnd].join(', ')}\n`)
    .join('');
}

/** Comments, titles and empty rows are left out. Any other row that cannot be read stops the reading. */
export async function readSpsaInput(path: string): Promise<InputRow[]> {
  const rows = new Map<string, InputRow>();
  let header: (Column | undefined)[] | undefined;
  let lineNumber = 0;
  for await (const lines of readLines(path)) {
    for (const line of lines) {
      if (++lineNumber > MAX_LINES) throw new UserError(`${path} has over ${MAX_LINES} lines, too many for SPSA input`);
      const cells = cellsOf(line);
      const columns = cells.map(columnOf);
      if (columns.includes('name') && columns.includes('start')) header = columns;
      else if (cells.length > 0 && (rows.size > 0 || !isTitle(cells))) {
        const row = parseRow(cells, header, `${path}, line ${lineNumber}`);
        if (rows.has(row.name.toLowerCase())) throw new UserError(`${row.where}: ${row.name} is listed twice`);
        rows.set(row.name.toLowerCase(), row);
      }
    }
  }
  if (rows.size === 0) throw new UserError(`${path} has no row of the form name, int, value, min, max, c_end, r_end`);
  return [...rows.values()];
}

/** The delimiter is the one that gives the most numbers. Empty cells at either end are dropped. */
function cellsOf(line: string): string[] {
  const text = line.normalize('NFKC').replaceAll('\u2212', '-').replace(COMMENT, '');
  const splits = DELIMITERS.filter((delimiter) => text.includes(delimiter)).map((delimiter) =>
    splitCells(text, delimiter).map((cell) => cell.trim()),
  );
  const rank = (cells: string[]): number => cells.filter((cell) => NUMBER.test(cell)).length + cells.length / 1000;
  const cells = splits.sort((a, b) => rank(b) - rank(a))[0] ?? splitAtSpaces(text.trim());
  // A line with an open quote has no cells, and must not pass for an empty one.
  if (cells.length === 0) return [text];
  return cells.slice(cells.findIndex(Boolean), cells.findLastIndex(Boolean) + 1);
}

/** A title can end in a number, so only a row with at least five numbers is split at its spaces. */
function splitAtSpaces(text: string): string[] {
  const words = text.split(/\s+/);
  const nameLength = words.findLastIndex((word) => !NUMBER.test(word) && !TYPE.test(word)) + 1;
  if (words.length - nameLength < NUMBER_COLUMNS.length) return [text];
  return [words.slice(0, nameLength).join(' '), ...words.slice(nameLength)];
}

function columnOf(cell: string): Column | undefined {
  const heading = cell.toLowerCase().replace(/[\s_.-]/g, '');
  return heading ? (Object.keys(HEADINGS) as Column[]).find((column) => HEADINGS[column].test(heading)) : undefined;
}

function headingOf(column: Column): string {
  return column.replace('End', '_end');
}

function isTitle(cells: readonly string[]): boolean {
  return !cells.some((cell) => NUMBER.test(cell) || TYPE.test(cell)) && !/\b(int|float)\W+\d/i.test(cells.join());
}

function parseRow(cells: string[], header: (Column | undefined)[] | undefined, where: string): InputRow {
  // Text after the last number is a note.
  const count = cells.findLastIndex((cell) => NUMBER.test(cell)) + 1;
  const columns = header ?? LAYOUTS.find(({ length }) => length === count);
  const refusal = (expected: string, text = cells.join(', ')): UserError =>
    new UserError(`${where}: expected ${expected}, not ${quote(text)}`);
  if (!columns || (!columns.includes('type') && TYPE.test(cells[1] ?? ''))) {
    throw refusal('name, int, value, min, max, c_end, r_end');
  }
  // A number in an unknown column may be meant for one that is missing.
  const stray = cells.find((text, at) => !columns[at] && NUMBER.test(text));
  const missing = NUMBER_COLUMNS.find((column) => !columns.includes(column));
  if (stray && missing) throw refusal(`a heading such as ${headingOf(missing)} over each number`);
  const cell = (column: Column): string => cells[columns.indexOf(column)] ?? '';
  if (columns.includes('type') && !TYPE.test(cell('type'))) throw refusal('int or float', cell('type'));
  if (TYPE.test(cell('name')) || NUMBER.test(cell('name'))) throw refusal("a parameter's name", cell('name'));
  const hasComma = cells.some((text) => NUMBER.test(text) && text.includes(','));
  const row: InputRow = { name: cell('name').replace(/\s+/g, ' '), start: 0, where };
  for (const column of NUMBER_COLUMNS.filter((known) => columns.includes(known))) {
    const text = cell(column);
    if (hasComma && THOUSANDS.test(text))
      throw refusal('numbers with decimal points and no thousands separators', text);
    row[column] = NUMBER.test(text) ? Number(text.replace(',', '.')) : NaN;
    if (!Number.isFinite(row[column])) throw refusal(`a number as ${headingOf(column)}`, text);
  }
  return row;
}
