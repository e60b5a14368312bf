/**
 * Writes the ChessAIThon dataset's columns, and ours after them. hyparquet-writer does the format. Only the pages of
 * `board` are laid out here: the packed planes are already Parquet's plain booleans, and would be 4928 values a row there.
 */
import { gzipSync } from 'node:zlib';
import type { ColumnChunk, ParquetType, RowGroup, SchemaElement } from 'hyparquet';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeColumn } from 'hyparquet-writer/src/column.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { PLANES_77, PLANES_77_BYTES, packPlanes77 } from '../core/encoding/inputs.ts';
import { MOVES_4096 } from '../core/encoding/move-index.ts';
import type { Encoder } from './encoders.ts';
import { PARQUET_VERSION, VERSION_KEY } from './parquet-reader.ts';
import { type Cell, COLUMNS, type Column } from './rows.ts';
import type { Sample } from './sample.ts';

const MAGIC = Buffer.from('PAR1');
const ROWS_PER_GROUP = 16_384;
const ROWS_PER_PAGE = 256;
const compress = (bytes: Uint8Array): Uint8Array => gzipSync(bytes, { level: 1 });

const TYPES: Record<Column, ParquetType> = {
  fen: 'BYTE_ARRAY',
  best: 'BYTE_ARRAY',
  value: 'DOUBLE',
  cp: 'INT32',
  mate: 'INT32',
  policy: 'BYTE_ARRAY',
  result: 'BYTE_ARRAY',
  white_elo: 'INT32',
  black_elo: 'INT32',
  time_control: 'BYTE_ARRAY',
  clock: 'DOUBLE',
  variant: 'BYTE_ARRAY',
  game: 'INT64',
};
const RENAMED: Partial<Record<Column, string>> = { fen: 'fen_original', best: 'best_uci' };

const BOARD_SCHEMA: SchemaElement[] = [
  {
    name: 'board',
    repetition_type: 'REQUIRED',
    converted_type: 'LIST',
    logical_type: { type: 'LIST' },
    num_children: 1,
  },
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  { name: 'element', type: 'BOOLEAN', repetition_type: 'REQUIRED' },
];

interface FlatColumn {
  element: SchemaElement;
  cellOf(sample: Sample): Cell;
  values: (Uint8Array | number | bigint | null)[];
}

function flatColumn(name: string, type: ParquetType, cellOf: FlatColumn['cellOf']): FlatColumn {
  const converted_type = type === 'BYTE_ARRAY' ? 'UTF8' : undefined;
  return { element: { name, type, converted_type, repetition_type: 'OPTIONAL' }, cellOf, values: [] };
}

/** All that the footer needs of a row group: the packed and unpacked bytes of each column, `board` first. */
interface GroupSizes {
  rows: number;
  columns: [packed: number, unpacked: number][];
}

/** Runs of equal levels, after their length in bytes. */
function writeLevels(page: ByteWriter, runs: readonly [level: number, count: number][]): void {
  const levels = new ByteWriter();
  for (const [level, count] of runs) {
    levels.appendVarInt(count << 1);
    levels.appendUint8(level);
  }
  page.appendUint32(levels.offset);
  page.appendBytes(levels.getBytes());
}

function boardPage(planes: Uint8Array): { bytes: Uint8Array; unpacked: number } {
  const rows = planes.length / PLANES_77_BYTES;
  const page = new ByteWriter(planes.length + 8 * rows);
  // A repetition level of 0 starts a row, and a definition level of 1 says that a value is there.
  const row: [number, number][] = [
    [0, 1],
    [1, PLANES_77.size - 1],
  ];
  writeLevels(page, Array.from({ length: rows }, () => row).flat());
  writeLevels(page, [[1, rows * PLANES_77.size]]);
  page.appendBytes(planes);
  const packed = compress(page.getBytes());
  const header = new ByteWriter();
  writePageHeader(header, {
    type: 'DATA_PAGE',
    uncompressed_page_size: page.offset,
    compressed_page_size: packed.length,
    data_page_header: {
      num_values: rows * PLANES_77.size,
      encoding: 'PLAIN',
      definition_level_encoding: 'RLE',
      repetition_level_encoding: 'RLE',
    },
  });
  return { bytes: Buffer.concat([header.getBytes(), packed]), unpacked: header.offset + page.offset };
}

export class ParquetEncoder implements Encoder {
  readonly capacity = ROWS_PER_GROUP;
  private readonly columns: FlatColumn[];
  private readonly root: SchemaElement;
  private readonly planes = new Uint8Array(ROWS_PER_PAGE * PLANES_77_BYTES);
  private pages: ReturnType<typeof boardPage>[] = [];
  private rows = 0;

  constructor(
    columns: readonly Column[],
    readonly state: GroupSizes[] = [],
  ) {
    this.columns = [
      flatColumn('best', 'INT64', ({ position, move }) => move && MOVES_4096.indexOf(position, move)),
      ...columns.map((name) => flatColumn(RENAMED[name] ?? name, TYPES[name], COLUMNS[name])),
    ];
    this.root = { name: 'schema', num_children: 1 + this.columns.length };
  }

  add(sample: Sample): void {
    for (const { element, cellOf, values } of this.columns) {
      const cell = cellOf(sample);
      // As bytes at once, which is faster than the library's way and lets the pieces of a FEN be collected young.
      if (typeof cell === 'string') values.push(Buffer.from(cell));
      else values.push(cell === undefined ? null : element.type === 'INT64' ? BigInt(cell) : cell);
    }
    packPlanes77(sample.position, this.planes, (this.rows++ % ROWS_PER_PAGE) * PLANES_77_BYTES);
    if (this.rows % ROWS_PER_PAGE === 0) this.pages.push(boardPage(this.planes));
  }

  flush(): Uint8Array {
    const { rows, pages } = this;
    const writer = new ByteWriter();
    if (rows === 0) return writer.getBytes();
    if (rows % ROWS_PER_PAGE > 0)
      pages.push(boardPage(this.planes.subarray(0, (rows % ROWS_PER_PAGE) * PLANES_77_BYTES)));
    for (const { bytes } of pages) writer.appendBytes(bytes);
    const board: [number, number] = [writer.offset, pages.reduce((sum, { unpacked }) => sum + unpacked, 0)];
    this.state.push({ rows, columns: [board, ...this.columns.map((column) => this.writeFlat(writer, column))] });
    this.pages = [];
    this.rows = 0;
    return this.state.length === 1 ? Buffer.concat([MAGIC, writer.getBytes()]) : writer.getBytes();
  }

  end(): Uint8Array {
    const writer = new ByteWriter();
    if (this.state.length === 0) writer.appendBytes(MAGIC);
    writeMetadata(writer, {
      version: 2,
      created_by: 'Rookery',
      schema: [this.root, ...BOARD_SCHEMA, ...this.columns.map(({ element }) => element)],
      num_rows: BigInt(this.state.reduce((sum, { rows }) => sum + rows, 0)),
      row_groups: this.describeGroups(),
      key_value_metadata: [{ key: VERSION_KEY, value: String(PARQUET_VERSION) }],
      metadata_length: 0,
    });
    writer.appendBytes(MAGIC);
    return writer.getBytes();
  }

  private writeFlat(writer: ByteWriter, { element, values }: FlatColumn): [number, number] {
    const definitionLevels = values.map((value) => (value === null ? 0 : 1));
    const { meta_data: written } = writeColumn({
      writer,
      column: {
        columnName: element.name,
        element,
        schemaPath: [this.root, element],
        codec: 'GZIP',
        compressors: { GZIP: compress },
        encoding: 'PLAIN',
        stats: false,
        pageSize: 0,
        columnIndex: false,
        offsetIndex: false,
      },
      pageData: { values: values.splice(0), definitionLevels, repetitionLevels: [], maxDefinitionLevel: 1 },
    }).chunk;
    return [Number(written?.total_compressed_size), Number(written?.total_uncompressed_size)];
  }

  private describeGroups(): RowGroup[] {
    let offset = MAGIC.length;
    return this.state.map(({ rows, columns }) => ({
      num_rows: BigInt(rows),
      total_byte_size: BigInt(columns.reduce((sum, [, unpacked]) => sum + unpacked, 0)),
      columns: columns.map(([packed, unpacked], index): ColumnChunk => {
        const path = index === 0 ? BOARD_SCHEMA : [this.columns[index - 1].element];
        const start = BigInt(offset);
        offset += packed;
        return {
          file_offset: start,
          meta_data: {
            type: path[path.length - 1].type as ParquetType,
            encodings: ['PLAIN', 'RLE'],
            path_in_schema: path.map(({ name }) => name),
            codec: 'GZIP',
            num_values: BigInt(index === 0 ? rows * PLANES_77.size : rows),
            total_compressed_size: BigInt(packed),
            total_uncompressed_size: BigInt(unpacked),
            data_page_offset: start,
          },
        };
      }),
    }));
  }
}
