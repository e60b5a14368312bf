/** Tables of text, however a spreadsheet saved them. */
import { CsvError, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { UserError } from '../core/errors.ts';
import { type Layout, layoutOf, makeRow, type Row } from './columns.ts';
import type { Entry } from './entries.ts';
import { MAX_TEXT_LENGTH, readLines, TOO_LONG } from './lines.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 100;
/** A quote that is still open after this many lines spoils one row, and not the rest of the file. */
const MAX_LINES_IN_ROW = 50;
const FEN_CELL = /^\s*([\dA-Za-z]{1,8}\/){7}[\dA-Za-z]{1,8}\s/;
/** Files without a header, by the column that holds the FEN. Lichess's puzzles came so until 2023. */
const BARE_COLUMNS = [
  ['fen', 'best', 'value'],
  ['PuzzleId', 'FEN', 'Moves', 'Rating', 'RatingDeviation', 'Popularity', 'NbPlays', 'Themes', 'GameUrl', 'Opening'],
];
/** Where a formula could start: also after any separator, since a spreadsheet may be set to another than ours. */
const FORMULA = /(^ *|[,;\t\r\n] *)(?=[=+\-@\uff1d\uff0b\uff0d\uff20])/g;
/** The apostrophe that keeps a spreadsheet from running it. */
const FORMULA_GUARD = /'(?=[=+\-@\uff1d\uff0b\uff0d\uff20])(?<=(?:^|[,;\t\r\n]) *')/g;

interface Table {
  delimiter: string;
  layout: Layout;
  /** A row with more cells has a stray delimiter, such as an unquoted decimal comma. */
  width: number;
}

type Cells = string[] | 'open quote' | 'stray quote';

function splitCells(text: string, delimiter: string): Cells {
  if (!text.includes('"')) return text.split(delimiter);
  try {
    return parse(text, { delimiter, trim: true, relax_column_count: true })[0] ?? [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Such as 5" in a note. A quote that does not start a cell is plain text.
    if (error.code === 'INVALID_OPENING_QUOTE') return splitLeniently(text, delimiter);
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'open quote' : 'stray quote';
  }
}

function splitLeniently(text: string, delimiter: string): Cells {
  try {
    return parse(text, { delimiter, relax_quotes: true, relax_column_count: true })[0];
  } catch {
    return 'stray quote';
  }
}

/** The table that this line heads, or of which it is the first row. */
function findTable(text: string): { table: Table; isHeader: boolean } | undefined {
  const splits = DELIMITERS.map((delimiter) => ({ delimiter, cells: splitCells(text, delimiter) }))
    .filter((split): split is { delimiter: string; cells: string[] } => Array.isArray(split.cells))
    .sort((a, b) => b.cells.length - a.cells.length);
  for (const { delimiter, cells } of splits) {
    const header = layoutOf(cells);
    const names = header ? cells : BARE_COLUMNS[cells.findIndex((cell) => FEN_CELL.test(cell))];
    const layout = names && layoutOf(names);
    if (layout) return { table: { delimiter, layout, width: names.length }, isHeader: header !== undefined };
  }
  return undefined;
}

function rowOf(cells: string[], { layout, width }: Table): Row {
  if (cells.slice(width).some((cell) => cell.trim() !== '')) {
    throw new UserError(
      `the row has ${cells.length} cells for ${width} columns: quote a cell that holds the separator`,
    );
  }
  return makeRow(
    layout,
    cells.map((cell) => cell.replace(FORMULA_GUARD, '')),
  );
}

function badEntry(line: number, cause: string): Entry<Row> {
  return {
    line,
    read: () => {
      throw new UserError(cause);
    },
  };
}

class CsvParser {
  private table: Table | undefined;
  private lines: string[] = [];
  private linesTaken = 0;

  constructor(private readonly path: string) {}

  /** Holds some lines back until the last call, since a quoted cell may run on into them. */
  *take(lines: string[], isLast: boolean): Generator<Entry<Row>> {
    this.lines = this.lines.concat(lines);
    let at = 0;
    while (at < this.lines.length - (isLast ? 0 : MAX_LINES_IN_ROW)) {
      const line = this.linesTaken + at + 1;
      const text = this.lines[at++];
      if (text.length > MAX_TEXT_LENGTH) {
        yield badEntry(line, TOO_LONG);
        continue;
      }
      const table = this.tableFor(text, line);
      if (!table) continue;
      const [cells, moreLines] = this.cellsFrom(at - 1, table.delimiter);
      at += moreLines;
      if (!Array.isArray(cells)) yield badEntry(line, 'a quote is not closed where the cell ends');
      else if (cells.some((cell) => cell.trim() !== '')) yield { line, read: () => rowOf(cells, table) };
    }
    this.linesTaken += at;
    this.lines = this.lines.slice(at);
    if (isLast && !this.table && this.linesTaken > 0) throw this.noHeader();
  }

  /** `undefined` for a title or a header. Joined files repeat the header, perhaps in another order. */
  private tableFor(text: string, line: number): Table | undefined {
    if (this.table && text.includes('/')) return this.table;
    const found = findTable(text);
    if (found && (found.isHeader || !this.table)) this.table = found.table;
    if (!this.table && line >= MAX_TITLE_LINES) throw this.noHeader();
    return found?.isHeader || /^(#|```)/.test(text) ? undefined : this.table;
  }

  private cellsFrom(first: number, delimiter: string): [cells: Cells, moreLines: number] {
    let text = this.lines[first];
    let cells = splitCells(text, delimiter);
    let more = 0;
    while (cells === 'open quote' && ++more < MAX_LINES_IN_ROW && first + more < this.lines.length) {
      const next = this.lines[first + more];
      text += `\n${next}`;
      if (text.length > MAX_TEXT_LENGTH) break;
      if (next.includes('"')) cells = splitCells(text, delimiter);
    }
    return [cells, Array.isArray(cells) ? more : 0];
  }

  private noHeader(): UserError {
    return new UserError(`${this.path} has no header with a column named fen`);
  }
}

export async function* csvEntries(path: string): AsyncGenerator<Entry<Row>> {
  const parser = new CsvParser(path);
  for await (const lines of readLines(path)) yield* parser.take(lines, false);
  yield* parser.take([], true);
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. Negative numbers stay numbers. */
export function makeCsv(rows: readonly (readonly (string | number | undefined)[])[], delimiter = ','): string {
  const guard = (cell?: string | number): unknown => (typeof cell === 'string' ? cell.replace(FORMULA, "$1'") : cell);
  return stringify(
    rows.map((row) => row.map(guard)),
    { delimiter },
  );
}
