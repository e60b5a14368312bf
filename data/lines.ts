/** The one place where bytes become text, whatever the compression, the encoding and the line ends. */
import { isUtf8 } from 'node:buffer';
import { UserError } from '../core/errors.ts';
import { type Bytes, openUnpacked } from './compression.ts';

/** The most that a line, a row or a game may hold. */
export const MAX_TEXT_LENGTH = 1_000_000;
export const TOO_LONG = 'it is longer than 1,000,000 characters';

const LF = 10;
const CR = 13;
const LINE_END = /\r\n|\n|\r/;
const windows1252 = new TextDecoder('windows-1252');

export function checkLength(text: string): void {
  if (text.length > MAX_TEXT_LENGTH) throw new UserError(TOO_LONG);
}

/**
 * Yields a file's lines, some hundreds at a time. A line that is too long comes cut short but still over the limit,
 * as soon as that is known.
 */
export async function* readLines(path: string): AsyncGenerator<string[]> {
  for await (const bytes of openUnpacked(path)) yield* splitLines(withoutUtf16(bytes));
}

/** Without a byte order mark, the zero half of the first ASCII character tells. */
function utf16Decoder([first, second]: Buffer): InstanceType<typeof TextDecoder> | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return new TextDecoder('utf-16le');
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return new TextDecoder('utf-16be');
  return undefined;
}

async function* withoutUtf16(bytes: Bytes): AsyncGenerator<Buffer> {
  let decoder: ReturnType<typeof utf16Decoder>;
  let isFirst = true;
  for await (const chunk of bytes) {
    if (chunk.length === 0) continue;
    if (isFirst) decoder = utf16Decoder(chunk);
    isFirst = false;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

async function* splitLines(bytes: Bytes): AsyncGenerator<string[]> {
  let unfinished: Buffer = Buffer.alloc(0);
  let isInLongLine = false;
  let endedInCr = false;
  for await (const whole of bytes) {
    const chunk: Buffer = endedInCr && whole[0] === LF ? whole.subarray(1) : whole;
    endedInCr = chunk.at(-1) === CR;
    const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
    if (end > 0) {
      const lines = decodeLines(Buffer.concat([unfinished, chunk.subarray(0, end)]));
      yield lines.slice(isInLongLine ? 1 : 0, -1);
      unfinished = chunk.subarray(end);
      isInLongLine = false;
    } else if (!isInLongLine) {
      unfinished = Buffer.concat([unfinished, chunk]);
      // No character takes more than three bytes for each unit of a string's length.
      isInLongLine = unfinished.length > 3 * MAX_TEXT_LENGTH;
      if (!isInLongLine) continue;
      yield [unfinished.toString('latin1')];
      unfinished = Buffer.alloc(0);
    }
  }
  if (unfinished.length > 0) yield decodeLines(unfinished);
}

/** Each line is judged alone, since collections are joined from files in different encodings, each with its own mark. */
function decodeLines(bytes: Buffer): string[] {
  if (isUtf8(bytes)) return bytes.toString().replaceAll('\ufeff', '').split(LINE_END);
  return bytes
    .toString('latin1')
    .replaceAll('\xef\xbb\xbf', '')
    .split(LINE_END)
    .map((line) => {
      const raw = Buffer.from(line, 'latin1');
      return isUtf8(raw) ? raw.toString() : windows1252.decode(raw);
    });
}
