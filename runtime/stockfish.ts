import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { quote, UserError } from '../core/errors.ts';

/** Package managers put it here, often off the PATH. */
const USUAL_FOLDERS = ['/usr/games', '/usr/local/games', '/usr/local/bin', '/opt/homebrew/bin', '/snap/bin'];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path given, else `STOCKFISH_PATH`, else the first Stockfish on the PATH or in a usual place. */
export function findStockfish(path: string | undefined = process.env.STOCKFISH_PATH): string {
  if (path) {
    if (isProgram(path)) return resolve(path);
    throw new UserError(`there is no Stockfish program at ${quote(path, 400)}`);
  }
  const name = process.platform === 'win32' ? 'stockfish.exe' : 'stockfish';
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...USUAL_FOLDERS];
  const found = folders.map((folder) => join(folder, name)).find(isProgram);
  if (found) return found;
  throw new UserError('Stockfish was not found: install it, or name it with --stockfish or STOCKFISH_PATH');
}
