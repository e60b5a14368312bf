import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import type { FileSystem } from '../../core/files.ts';

export const nodeFiles: FileSystem = {
  open(path) {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Opening a pipe might never end.
    if (!stats?.isFile()) throw new UserError(stats ? 'it is not a file' : 'there is no such file');
    const descriptor = openSync(path, 'r');
    return {
      size: stats.size,
      read(offset, length) {
        const bytes = new Uint8Array(length);
        if (readSync(descriptor, bytes, 0, length, offset) < length) throw new UserError('it is cut short');
        return bytes;
      },
      close: () => closeSync(descriptor),
    };
  },
  list(folder) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError('there is no such folder');
    return readdirSync(folder).map((name) => join(folder, name));
  },
};
