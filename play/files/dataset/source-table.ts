/** Presents a file in any format as a table in which no row and no column is left out. */

import { makeResult } from '../../../core/chess/result.ts';
import { isUserError, UserError } from '../../../core/errors.ts';
import { csvRows } from '../../../data/formats/csv.ts';
import { epdEntries } from '../../../data/formats/epd.ts';
import { jsonRows } from '../../../data/formats/json.ts';
import { parquetRows } from '../../../data/formats/parquet-reader.ts';
import { type Format, formatOf, readSamples } from '../../../data/formats/registry.ts';
import type { ReadOptions } from '../../../data/io/entries.ts';
import { readLines } from '../../../data/io/lines.ts';
import type { TableRow } from '../../../data/table/columns.ts';
import { COLUMN_NAMES, COLUMNS } from '../../../data/table/rows.ts';

const BATCH_ROWS = 1000;
/** This is four times Lichess's puzzles. The limit also bounds what a small compressed file can unpack to. */
const MAX_ROWS = 20_000_000;
const MAX_COLUMNS = 2000;

export interface SourceRow extends TableRow {
  /** This exceeds 1 if a quoted cell spans lines. */
  lineCount?: number;
  /** The text of a row that has a `fault`. */
  text?: string;
}

export type Batches = AsyncGenerator<SourceRow[]>;

export interface SourceTable {
  path: string;
  format: Format;
  /** Reads the file from its start. Of a Parquet file, only the columns that `isWanted` names are decoded. */
  batches(isWanted: (name: string) => boolean): Batches;
}

/** Fetches a text file's lines by number. The numbers must rise, and the file is opened only at the first call. */
class LineCursor {
  private readonly source: AsyncGenerator<string[]>;
  private lines: string[] = [];
  private firstLine = 1;

  constructor(path: string) {
    this.source = readLines(path);
  }

  async read(line: number, count = 1): Promise<string> {
    while (line >= this.firstLine + this.lines.length) {
      const { done, value } = await this.source.next();
      if (done) return '';
      this.firstLine += this.lines.length;
      this.lines = value;
    }
    const text = this.lines[line - this.firstLine];
    return count > 1 ? `${text}\n${await this.read(line + 1, count - 1)}` : text;
  }

  async close(): Promise<void> {
    await this.source.return(undefined);
  }
}

async function* withFaultyText(path: string, batches: Batches, isOnLine: (fault: string) => boolean): Batches {
  const cursor = new LineCursor(path);
  try {
    for await (const rows of batches) {
      for (const row of rows)
        if (row.fault && isOnLine(row.fault)) row.text = await cursor.read(row.line, row.lineCount);
      yield rows;
    }
  } finally {
    await cursor.close();
  }
}

async function* inBatches(rows: AsyncIterable<SourceRow>): Batches {
  const batch: SourceRow[] = [];
  for await (const row of rows) if (batch.push(row) === BATCH_ROWS) yield batch.splice(0);
  yield batch;
}

/** Each operation becomes a column. No labels are requested, so that a mistyped move is left for the editor to flag. */
async function* epdRows(path: string): AsyncGenerator<SourceRow> {
  for await (const { line, read } of epdEntries(path, { labels: [] })) {
    try {
      const { fen, operations, result } = read();
      const columns = new Map([['fen', fen], ...operations]);
      if (result !== undefined) columns.set('result', makeResult(result));
      yield { line, names: [...columns.keys()], cells: [...columns.values()] };
    } catch (error) {
      if (!isUserError(error)) throw error;
      yield { line, names: ['fen'], cells: [], fault: error.message };
    }
  }
}

async function* sampleRows(path: string, options: ReadOptions): AsyncGenerator<SourceRow> {
  let line = 0;
  for await (const sample of readSamples(path, options)) {
    yield { line: ++line, names: COLUMN_NAMES, cells: COLUMN_NAMES.map((name) => COLUMNS[name](sample)) };
  }
}

/** JSON objects and EPD records differ in their keys. This gives every row all the keys of the file, as columns. */
async function withAllColumns(path: string, read: () => Batches): Promise<() => Batches> {
  const keys = new Set<string>();
  for await (const rows of read()) {
    for (const row of rows) for (const name of row.names) keys.add(name);
    if (keys.size > MAX_COLUMNS) throw new UserError(`${path} has over ${MAX_COLUMNS} columns, which is the limit`);
  }
  const names = [...keys];
  return async function* () {
    for await (const rows of read()) {
      yield rows.map((row) => ({ ...row, names, cells: names.map((name) => row.cells[row.names.indexOf(name)]) }));
    }
  };
}

/** `onProgress` is called for each batch of rows. `options` serve the files that are no tables: PGN and .rkd. */
export async function openTable(path: string, options: ReadOptions, onProgress: () => void): Promise<SourceTable> {
  async function* counted(batches: Batches): Batches {
    let count = 0;
    for await (const rows of batches) {
      count += rows.length;
      if (count > MAX_ROWS) throw new UserError(`${path} has over 20,000,000 rows, which is the editor's limit`);
      if (rows.length > 0) onProgress();
      yield rows;
    }
  }
  const format = await formatOf(path);
  const table = (batches: SourceTable['batches']): SourceTable => ({ path, format, batches });
  if (format === 'csv') return table(() => counted(withFaultyText(path, csvRows(path), () => true)));
  if (format === 'parquet') return table((isWanted) => counted(parquetRows(path, isWanted)));
  if (format === 'pgn' || format === 'rkd') return table(() => counted(inBatches(sampleRows(path, options))));
  // In a JSON document, a row's number is its place in the list and not a line.
  const isOnLine = (fault: string): boolean => format === 'epd' || !fault.includes('JSON object');
  const read = (): Batches => (format === 'epd' ? inBatches(epdRows(path)) : jsonRows(path));
  return table(await withAllColumns(path, () => counted(withFaultyText(path, read(), isOnLine))));
}
