import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function notice(title: string, text: string): string {
  return `${'='.repeat(80)}\n${title}\n\n${text.trim()}\n\n`;
}

/**
 * Where Node's licence lies, relative to the binary's folder: in Node's own archives for Windows and for other systems,
 * and in a Linux distribution's package.
 */
const NODE_LICENCE_PATHS = ['LICENSE', '../LICENSE', '../share/doc/node/LICENSE', '../share/doc/nodejs/copyright'];

/** An executable is a copy of the running Node, so it must include Node's licence. */
export function nodeNotice(): string {
  const file = NODE_LICENCE_PATHS.map((path) => join(dirname(process.execPath), path)).find((path) => existsSync(path));
  const text = file ? readFileSync(file, 'utf8') : `https://github.com/nodejs/node/blob/${process.version}/LICENSE`;
  return notice(`Node.js ${process.versions.node} (MIT, and the licences of its parts)`, text);
}
