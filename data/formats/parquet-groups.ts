/** Decodes the row groups of one Parquet file. */
import { asyncBufferFromFile, type FileMetaData, parquetReadObjects } from 'hyparquet';
import { DECOMPRESSORS } from './parquet-codecs.ts';

export interface ParquetJob {
  path: string;
  metadata: FileMetaData;
  columns: string[];
}

export interface RowRange {
  rowStart: number;
  rowEnd: number;
}

/** A `Date` would drop the digits beyond milliseconds, so times are read as ISO text. */
function isoTime(nanos: bigint): string {
  const fraction = ((nanos % 1_000_000_000n) + 1_000_000_000n) % 1_000_000_000n;
  const seconds = new Date(Number((nanos - fraction) / 1_000_000n)).toJSON()?.slice(0, -5);
  return `${seconds}.${String(fraction).padStart(9, '0')}`.replace(/\.?0*$/, 'Z');
}

const parsers = {
  timestampFromMilliseconds: (millis: bigint) => isoTime(millis * 1_000_000n),
  timestampFromMicroseconds: (micros: bigint) => isoTime(micros * 1000n),
  timestampFromNanoseconds: isoTime,
  dateFromDays: (days: number) => new Date(days * 86_400_000).toJSON()?.split('T')[0],
};

export interface GroupDecoder {
  decode(range: RowRange): Promise<Record<string, unknown>[]>;
  close?(): Promise<unknown>;
}

export async function openDecoder({ path, metadata, columns }: ParquetJob): Promise<GroupDecoder> {
  const file = await asyncBufferFromFile(path);
  return {
    decode: (range) => parquetReadObjects({ file, metadata, columns, compressors: DECOMPRESSORS, parsers, ...range }),
  };
}
