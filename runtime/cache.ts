import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where things that can be made again are kept. */
export function cachePath(path: string): string {
  const { ROOKERY_CACHE, LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  return join(ROOKERY_CACHE || join(LOCALAPPDATA || XDG_CACHE_HOME || join(homedir(), '.cache'), 'rookery'), path);
}
