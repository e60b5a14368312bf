/** Writes an edited table in another format than its own, with all its columns. */
import { toJson } from 'hyparquet';
import { fileWriter, ParquetWriter } from 'hyparquet-writer';
import { makeCsv } from '../../../data/formats/csv.ts';
import type { Edits } from '../../dataset-api.ts';
import { describeColumns } from './patch-parquet.ts';
import type { SourceRow, SourceTable } from './source-table.ts';
import { type CellChanges, NEW_MOVE_COLUMN, type TableLayout } from './table-layout.ts';

/** This column is added for the text of rows that cannot be split into cells, so that it is not lost. */
const UNREADABLE_COLUMN = 'unreadable_row';
const ROWS_PER_GROUP = 65_536;

type ColumnType = 'BOOLEAN' | 'INT64' | 'DOUBLE' | 'BYTE_ARRAY';
/** A row's cells by the names of their columns. */
type NamedCells = Map<string, unknown>;

/** Spreadsheets allow blank and repeated headings, which Parquet does not. */
function uniqueNames(names: readonly string[]): string[] {
  const used = new Set<string>();
  for (const [index, heading] of names.entries()) {
    let name = heading || `column_${index + 1}`;
    while (used.has(name)) name += '_';
    used.add(name);
  }
  return [...used];
}

function isEmpty(cell: unknown): boolean {
  return cell === undefined || cell === null || cell === '';
}

/** With `typesText`, text counts as a number if the number gives back the same text. So `007` and `0,5` stay text. */
function typeOf(cell: unknown, typesText: boolean): ColumnType {
  if (typeof cell === 'boolean') return 'BOOLEAN';
  const isNumber = typeof cell === 'number' || (typesText && /\d/.test(String(cell)) && String(Number(cell)) === cell);
  return !isNumber ? 'BYTE_ARRAY' : Number.isSafeInteger(Number(cell)) ? 'INT64' : 'DOUBLE';
}

function commonType(a: ColumnType, b: ColumnType): ColumnType {
  if (a === b) return a;
  return [a, b].every((type) => type === 'INT64' || type === 'DOUBLE') ? 'DOUBLE' : 'BYTE_ARRAY';
}

function textOf(cell: unknown): string {
  return typeof cell === 'object' ? JSON.stringify(toJson(cell)) : String(cell);
}

export class TableConverter {
  private readonly headers = new WeakMap<readonly string[], string[]>();

  /** With `onlyEdits`, the rows that the user did not touch are left out. */
  constructor(
    private readonly table: SourceTable,
    private readonly layout: TableLayout,
    private readonly edits: Edits,
    private readonly onlyEdits: boolean,
  ) {}

  async *csv(): AsyncGenerator<string> {
    const names = [...(await this.findColumns()).keys()];
    const scales = this.table.format === 'parquet' ? (await describeColumns(this.table.path)).scales : undefined;
    const csvCell = (row: NamedCells, name: string): string | number | undefined => {
      const cell = row.get(name);
      if (isEmpty(cell) || Number.isNaN(cell)) return undefined;
      // hyparquet reads a decimal such as 0.35 as 0.35000000000000003.
      if (scales?.has(name)) return Number(Number(cell).toFixed(scales.get(name)));
      // A negative number must not reach `makeCsv` as text, which it would guard as a formula.
      const isNumber = ['INT64', 'DOUBLE'].includes(typeOf(textOf(cell), true));
      return isNumber ? Number(cell) : textOf(cell);
    };
    yield makeCsv([names]);
    for await (const rows of this.rows()) yield makeCsv(rows.map((row) => names.map((name) => csvCell(row, name))));
  }

  async writeParquet(output: string): Promise<void> {
    const columns = [...(await this.findColumns())].map(([name, type = 'BYTE_ARRAY']) => ({
      name,
      type,
      data: [] as unknown[],
    }));
    const elements = columns.map(({ name, type }) => ({
      name,
      type,
      converted_type: type === 'BYTE_ARRAY' ? ('UTF8' as const) : undefined,
      repetition_type: 'OPTIONAL' as const,
    }));
    const schema = [{ name: 'schema', num_children: columns.length }, ...elements];
    const writer = new ParquetWriter({ writer: fileWriter(output), schema });
    const flush = async (): Promise<void> => {
      const columnData = columns.map(({ name, data }) => ({ name, data: data.splice(0) }));
      await writer.write({ columnData, rowGroupSize: ROWS_PER_GROUP });
    };
    const casts = {
      BOOLEAN: Boolean,
      INT64: (cell: unknown) => BigInt(Number(cell)),
      DOUBLE: Number,
      BYTE_ARRAY: textOf,
    };
    for await (const rows of this.rows()) {
      for (const row of rows) {
        for (const { name, type, data } of columns)
          data.push(isEmpty(row.get(name)) ? null : casts[type](row.get(name)));
        if (columns[0].data.length === ROWS_PER_GROUP) await flush();
      }
    }
    await flush();
    await writer.finish();
  }

  /** Reads the whole table to find its columns. A column without any cell has no type. */
  private async findColumns(): Promise<Map<string, ColumnType | undefined>> {
    const { format } = this.table;
    const typesText = format === 'csv' || format === 'epd';
    const types = new Map<string, ColumnType | undefined>();
    for await (const rows of this.rows()) {
      for (const row of rows) {
        for (const [name, cell] of row) {
          const known = types.get(name);
          const type = isEmpty(cell) ? known : typeOf(cell, typesText);
          types.set(name, known && type ? commonType(known, type) : type);
        }
      }
    }
    // PGN and .rkd files have no columns of their own, so an empty column is simply left out.
    const isOwnLayout = format === 'pgn' || format === 'rkd';
    return new Map([...types].filter(([name, type]) => type || !isOwnLayout || name === NEW_MOVE_COLUMN));
  }

  private async *rows(): AsyncGenerator<NamedCells[]> {
    const { table, layout, edits } = this;
    const parquet = table.format === 'parquet' ? await describeColumns(table.path) : undefined;
    // The planes follow from the FEN, and would be 4928 values in each row.
    const isWanted = (name: string): boolean => !parquet?.hasPlanes || name !== 'board';
    let index = 0;
    for await (const rows of table.batches(isWanted)) {
      yield rows.flatMap((row) => {
        const edit = edits.changed[index++];
        if (!edit) return this.onlyEdits ? [] : [this.named(row, layout.nestedMove(row), isWanted)];
        const corrected = layout.withCorrectedLine(row, edit);
        return [this.named(corrected, layout.changesTo(corrected, edit), isWanted)];
      });
    }
    const blank = { line: 0, names: layout.names, cells: [] };
    yield edits.added.map((edit) => this.named(blank, layout.newRow(layout.names, edit), isWanted));
  }

  private named(row: SourceRow, changes: CellChanges, isWanted: (name: string) => boolean): NamedCells {
    const names = this.headers.get(row.names) ?? uniqueNames([...row.names, NEW_MOVE_COLUMN]);
    this.headers.set(row.names, names);
    const cells: NamedCells = new Map();
    for (const [index, name] of names.entries()) {
      if (changes.has(index)) cells.set(name, changes.get(index));
      else if (index < row.names.length && isWanted(name)) cells.set(name, row.cells[index]);
    }
    return row.fault && row.text ? cells.set(UNREADABLE_COLUMN, row.text) : cells;
  }
}
