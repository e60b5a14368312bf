import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { createGunzip } from 'node:zlib';

export interface PgnGame {
  tags: Map<string, string>;
  /** The main line, as written. */
  moves: string[];
}

function mainLine(movetext: string): string[] {
  const moves: string[] = [];
  let nesting = 0;
  for (const [token] of movetext.matchAll(/\{[^}]*\}|;.*|[()]|[a-zA-Z][\w=-]+|0-0(-0)?/g)) {
    if (token === '(') nesting++;
    else if (token === ')') nesting--;
    else if (nesting === 0 && token[0] !== '{' && token[0] !== ';') moves.push(token);
  }
  return moves;
}

/** Streams the games of a PGN file, plain or gzipped. */
export async function* readPgn(path: string): AsyncGenerator<PgnGame> {
  const file = createReadStream(path);
  let tags = new Map<string, string>();
  let movetext = '';
  for await (const line of createInterface({ input: path.endsWith('.gz') ? file.pipe(createGunzip()) : file })) {
    const tag = /^\[(\w+)\s+"(.*)"\]/.exec(line);
    if (tag && movetext.trim()) {
      yield { tags, moves: mainLine(movetext) };
      tags = new Map();
      movetext = '';
    }
    if (tag) tags.set(tag[1], tag[2]);
    else movetext += `${line}\n`;
  }
  if (movetext.trim()) yield { tags, moves: mainLine(movetext) };
}
