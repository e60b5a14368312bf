/** PGN's export form. */
import { type Color, WHITE } from './pieces.ts';

const LINE_WIDTH = 79;

/** `tokens` are the numbered moves, their comments and the result. None is split between lines. */
export function makePgn(tags: Readonly<Record<string, string | number>>, tokens: readonly string[]): string {
  return `${makeTags(tags)}${wrapMovetext(tokens)}\n\n`;
}

/** The text ends with the blank line that comes before the moves. */
export function makeTags(tags: Readonly<Record<string, string | number>>): string {
  const lines = Object.entries(tags).map(([name, value]) => `[${name} "${escapeTag(String(value))}"]`);
  return `${lines.join('\n')}\n\n`;
}

/** Black's move has a number only where it starts the game. */
export function moveNumberPrefix(number: number, side: Color, isFirst: boolean): string {
  return side === WHITE ? `${number}. ` : isFirst ? `${number}... ` : '';
}

function escapeTag(value: string): string {
  return value
    .replace(/\p{Cc}+/gu, ' ')
    .trim()
    .replace(/["\\]/g, '\\$&');
}

/** A token may end its line itself. */
export function wrapMovetext(tokens: readonly string[]): string {
  const lines: string[] = [];
  for (const token of tokens) {
    const last = lines.at(-1);
    if (last?.endsWith('\n')) lines[lines.length - 1] += token;
    else if (last !== undefined && last.length + 1 + token.length <= LINE_WIDTH) lines[lines.length - 1] += ` ${token}`;
    else lines.push(token);
  }
  return lines.join('\n');
}
