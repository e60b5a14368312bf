/** Copies a Parquet file's column chunks as they are, and encodes only those that hold an edit. */
import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type ColumnChunk,
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { fileWriter, ParquetWriter } from 'hyparquet-writer';
import { parseFen } from '../../../core/chess/fen.ts';
import { PLANES_77 } from '../../../core/encoding/inputs.ts';
import { DECOMPRESSORS } from '../../../data/formats/parquet-codecs.ts';
import { isKnownColumn } from '../../../data/table/columns.ts';
import type { Edits } from '../../dataset-api.ts';
import type { SourceTable } from './source-table.ts';
import { NEW_MOVE_COLUMN, type TableLayout } from './table-layout.ts';

type Cells = Map<number, unknown>;

/** A top-level column of the output. */
interface Column {
  name: string;
  /** The column's part of the schema, depth first. */
  elements: SchemaElement[];
  /** This is set if the column's type differs from the one in the file, so that none of its chunks can be copied. */
  change?: 'optional' | 'text' | 'new';
}

function flatten({ element, children }: SchemaTree): SchemaElement[] {
  return [element, ...children.flatMap(flatten)];
}

function columnsOf(metadata: FileMetaData): Column[] {
  return parquetSchema(metadata).children.map((tree) => ({ name: tree.element.name, elements: flatten(tree) }));
}

function isPlanes({ name, elements }: Column): boolean {
  return name === 'board' && elements.length === 3 && elements[2].type === 'BOOLEAN';
}

/** `hasPlanes` tells whether the 77 planes are a column. `scales` has the number of places of each decimal column. */
export async function describeColumns(path: string): Promise<{ hasPlanes: boolean; scales: Map<string, number> }> {
  const columns = columnsOf(await parquetMetadataAsync(await asyncBufferFromFile(path)));
  const decimals = columns.filter(({ elements }) => elements[0].converted_type === 'DECIMAL');
  return {
    hasPlanes: columns.some(isPlanes),
    scales: new Map(decimals.map(({ name, elements }) => [name, elements[0].scale ?? 0])),
  };
}

function planesOf(fen: string): boolean[] {
  const tensor = new Float32Array(PLANES_77.size);
  PLANES_77.encode(parseFen(fen), tensor, 0);
  return Array.from(tensor, Boolean);
}

/** Without its logical type, a decimal or a timestamp is read and written as raw bits, and so loses no digit. */
function physical(element: SchemaElement): SchemaElement {
  if (!element.type) return element;
  const isText = element.converted_type === 'UTF8' || element.logical_type?.type === 'STRING';
  return { ...element, converted_type: isText ? 'UTF8' : undefined, logical_type: undefined };
}

function textColumn(name: string, change: Column['change']): Column {
  return {
    name,
    change,
    elements: [{ name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' }],
  };
}

/** Widens a column that cannot hold its new cells. pandas, for one, saves an empty column of moves as numbers. */
function widened(column: Column, cells: unknown[]): Column {
  const [top, ...nested] = column.elements;
  if (top.type !== 'BYTE_ARRAY' && cells.some((cell) => typeof cell === 'string'))
    return textColumn(column.name, 'text');
  if (top.repetition_type !== 'REQUIRED' || !cells.includes(undefined)) return column;
  return { ...column, change: 'optional', elements: [{ ...top, repetition_type: 'OPTIONAL' }, ...nested] };
}

function storedValue(cell: unknown, leaf: SchemaElement): unknown {
  if (cell === undefined) return null;
  if (Array.isArray(cell)) return cell.map((item) => storedValue(item, leaf));
  if (leaf.type === 'BYTE_ARRAY') return Buffer.from(String(cell));
  return leaf.type === 'INT64' ? BigInt(cell as number) : cell;
}

class ParquetPatcher {
  private readonly writer: ParquetWriter;
  private readonly schema: SchemaElement[];

  constructor(
    private readonly file: AsyncBuffer,
    private readonly metadata: FileMetaData,
    private readonly columns: Column[],
    output: string,
  ) {
    this.schema = [
      { ...metadata.schema[0], num_children: columns.length },
      ...columns.flatMap((each) => each.elements),
    ];
    this.writer = new ParquetWriter({
      writer: fileWriter(output),
      schema: this.schema.map(physical),
      statistics: false,
      kvMetadata: metadata.key_value_metadata,
    });
  }

  /** `changes` has a key for each edited row, counted from the group's start. Without `source`, all rows are new. */
  async writeGroup(
    rowCount: number,
    changes: Map<number, Cells>,
    source?: { group: RowGroup; start: number },
  ): Promise<void> {
    const chunks: ColumnChunk[] = [];
    for (const [index, column] of this.columns.entries()) {
      const edited = [...changes].filter(([, cells]) => cells.has(index));
      if (source && !column.change && edited.length === 0) {
        for (const chunk of source.group.columns) {
          if (chunk.meta_data?.path_in_schema[0] === column.name) chunks.push(await this.copyChunk(chunk.meta_data));
        }
        continue;
      }
      const isStored = source && column.change !== 'new';
      const data = isStored ? await this.readColumn(column, source.start, rowCount) : Array(rowCount).fill(null);
      const leaf = column.elements.at(-1) as SchemaElement;
      for (const [row, cells] of edited) data[row] = storedValue(cells.get(index), leaf);
      // The library makes a row group of this one column, whose chunks then join the others.
      await this.writer.write({
        columnData: [{ name: column.name, data, offsetIndex: false }],
        rowGroupSize: rowCount,
      });
      chunks.push(...(this.writer.row_groups.pop() as RowGroup).columns);
    }
    const bytes = chunks.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n);
    this.writer.row_groups.push({ columns: chunks, num_rows: BigInt(rowCount), total_byte_size: bytes });
  }

  async finish(): Promise<void> {
    this.writer.schema = this.schema;
    this.writer.num_rows = this.writer.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
    await this.writer.finish();
  }

  private async readColumn({ name, change }: Column, rowStart: number, rowCount: number): Promise<unknown[]> {
    const objects = await parquetReadObjects({
      file: this.file,
      metadata: { ...this.metadata, schema: this.metadata.schema.map(physical) },
      columns: [name],
      compressors: DECOMPRESSORS,
      utf8: false,
      rowStart,
      rowEnd: rowStart + rowCount,
    });
    const cells = objects.map((object) => object[name] ?? null);
    return change === 'text' ? cells.map((cell) => (cell === null || Number.isNaN(cell) ? null : String(cell))) : cells;
  }

  /** The chunk's statistics and indexes are optional, and are not carried over. */
  private async copyChunk(old: ColumnMetaData): Promise<ColumnChunk> {
    const { type, encodings, path_in_schema, codec, num_values, total_compressed_size, total_uncompressed_size } = old;
    const start = old.dictionary_page_offset || old.data_page_offset;
    const offset = BigInt(this.writer.writer.offset);
    this.writer.writer.appendBuffer(await this.file.slice(Number(start), Number(start + total_compressed_size)));
    return {
      file_offset: offset,
      meta_data: {
        ...{ type, encodings, path_in_schema, codec, num_values, total_compressed_size, total_uncompressed_size },
        data_page_offset: offset + old.data_page_offset - start,
        dictionary_page_offset: old.dictionary_page_offset ? offset : undefined,
      },
    };
  }
}

export async function patchParquet(
  table: SourceTable,
  layout: TableLayout,
  edits: Edits,
  output: string,
): Promise<void> {
  const changed = new Map<number, Cells>();
  let index = 0;
  for await (const rows of table.batches(isKnownColumn)) {
    for (const row of rows) {
      if (edits.changed[index]) changed.set(index, layout.changesTo(row, edits.changed[index]));
      index++;
    }
  }

  const file = await asyncBufferFromFile(table.path);
  const metadata = await parquetMetadataAsync(file);
  const own = columnsOf(metadata);
  const planes = own.findIndex(isPlanes);
  const added = edits.added.map((edit) => {
    const cells: Cells = layout.newRow(layout.names, edit);
    return planes < 0 ? cells : cells.set(planes, planesOf(edit.fen));
  });
  const cellsIn = (column: number): unknown[] =>
    [...[...changed.values()].filter((cells) => cells.has(column)), ...added].map((cells) => cells.get(column));
  const columns = own.map((column, at) => widened(column, cellsIn(at)));
  if (cellsIn(own.length).some(Boolean)) columns.push(textColumn(NEW_MOVE_COLUMN, 'new'));

  const patcher = new ParquetPatcher(file, metadata, columns, output);
  let start = 0;
  for (const group of metadata.row_groups) {
    const rowCount = Number(group.num_rows);
    const inGroup = [...changed].filter(([row]) => row >= start && row < start + rowCount);
    const changes = new Map(inGroup.map(([row, cells]) => [row - start, cells]));
    if (rowCount > 0) await patcher.writeGroup(rowCount, changes, { group, start });
    start += rowCount;
  }
  if (added.length > 0) await patcher.writeGroup(added.length, new Map(added.entries()));
  await patcher.finish();
}
