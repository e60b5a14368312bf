/** Reads Parquet files. */
import { asyncBufferFromFile, parquetMetadataAsync, parquetSchema } from 'hyparquet';
import { isUserError, messageOf, quote, UserError } from '../../core/errors.ts';
import type { TableRow } from '../table/columns.ts';
import type { GroupDecoder } from './parquet-groups.ts';
import { openDecoder } from './parquet-thread.ts';

export const PARQUET_VERSION = 1;
export const VERSION_KEY = 'rookery.format_version';

/** Yields a row group at a time. Only the columns that `isWanted` names are decoded, and the others' cells are empty. */
export async function* parquetRows(path: string, isWanted: (name: string) => boolean): AsyncGenerator<TableRow[]> {
  let decoder: GroupDecoder | undefined;
  try {
    const metadata = await parquetMetadataAsync(await asyncBufferFromFile(path));
    const version = metadata.key_value_metadata?.find(({ key }) => key === VERSION_KEY)?.value;
    if (version !== undefined && version !== String(PARQUET_VERSION)) {
      throw new UserError(`${path} has format version ${quote(version)}, and this Rookery reads ${PARQUET_VERSION}`);
    }
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const columns = names.filter(isWanted);
    if (columns.length === 0) throw new UserError(`${path} has none of the columns that are needed`);

    decoder = await openDecoder({ path, metadata, columns });
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const objects = await decoder.decode({ rowStart, rowEnd });
      yield objects.map((object, offset) => ({
        line: rowStart + offset + 1,
        names,
        cells: names.map((name) => object[name]),
      }));
      rowStart = rowEnd;
    }
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`${path} cannot be read as Parquet: ${messageOf(error)}`);
  } finally {
    await decoder?.close?.();
  }
}
