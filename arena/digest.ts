import { createHash } from 'node:crypto';

/** Stands for a long list among a partial file's settings, which are saved often. */
export function digestOf(items: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(items)).digest('hex');
}
