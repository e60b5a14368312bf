/** Reads a row group at a time. The `board` column is left unread, since it follows from the FEN. */
import { open } from 'node:fs/promises';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { decompress as unpackZstd } from 'fzstd';
import { type Compressors, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { isUserError, messageOf, quote, UserError } from '../core/errors.ts';
import { layoutOf, type Row } from './columns.ts';
import type { Entry } from './entries.ts';

export const PARQUET_VERSION = 1;
export const VERSION_KEY = 'rookery.format_version';

/** Snappy is built in. */
const compressors: Compressors = {
  GZIP: (bytes, size) => gunzipSync(bytes, { maxOutputLength: Math.max(1, size) }),
  BROTLI: (bytes, size) => brotliDecompressSync(bytes, { maxOutputLength: Math.max(1, size) }),
  ZSTD: (bytes) => unpackZstd(bytes),
};

export async function* parquetEntries(path: string): AsyncGenerator<Entry<Row>> {
  const handle = await open(path);
  try {
    const { size: byteLength } = await handle.stat();
    const slice = async (start: number, end = byteLength): Promise<ArrayBuffer> => {
      const bytes = new Uint8Array(Math.min(end, byteLength) - start);
      await handle.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    };
    const file = { byteLength, slice };
    const metadata = await parquetMetadataAsync(file);
    const version = metadata.key_value_metadata?.find(({ key }) => key === VERSION_KEY)?.value;
    if (version !== undefined && version !== String(PARQUET_VERSION)) {
      throw new UserError(`${path} has format version ${quote(version)}, and this Rookery reads ${PARQUET_VERSION}`);
    }
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const layout = layoutOf(names);
    if (!layout) throw new UserError(`${path} has no column named fen or fen_original`);
    const columns = layout.map(([, column]) => names[column]);

    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const objects = await parquetReadObjects({ file, metadata, columns, rowStart, rowEnd, compressors });
      for (const [offset, object] of objects.entries()) {
        const read = (): Row => Object.fromEntries(layout.map(([field, column]) => [field, object[names[column]]]));
        yield { line: rowStart + offset + 1, read };
      }
      rowStart = rowEnd;
    }
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`${path} cannot be read as Parquet: ${messageOf(error)}`);
  } finally {
    await handle.close();
  }
}
