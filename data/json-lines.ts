/** JSON lines. A JSON list of objects is read too, whether it has one object a line or is indented. */
import { UserError } from '../core/errors.ts';
import { type Layout, layoutOf, makeRow, type Row } from './columns.ts';
import type { Entry } from './entries.ts';
import { checkLength, MAX_TEXT_LENGTH, readLines } from './lines.ts';

function parseJson(text: string): unknown {
  checkLength(text);
  try {
    // Python writes an unknown number as NaN, which JSON lacks.
    return JSON.parse(
      text
        .trim()
        .replace(/,$/, '')
        .replace(/(: ?)NaN\b/g, '$1null'),
    );
  } catch {
    throw new UserError('it is not valid JSON');
  }
}

/** Rows mostly have the keys of the row before, so their layout is worked out once. */
function rowMaker(): (object: unknown) => Row {
  let lastKeys: string | undefined;
  let layout: Layout | undefined;
  return (object) => {
    if (typeof object !== 'object' || object === null) throw new UserError('it is not a JSON object');
    const keys = Object.keys(object);
    if (keys.join() !== lastKeys) layout = layoutOf(keys);
    lastKeys = keys.join();
    if (!layout) throw new UserError('it has no key named fen');
    return makeRow(layout, Object.values(object));
  };
}

/** The items of a list that is all on one line. */
function itemsOf(text: string): unknown[] | undefined {
  try {
    return text[0] === '[' ? (parseJson(text) as unknown[]) : undefined;
  } catch {
    return undefined;
  }
}

export function jsonEntries(path: string): AsyncGenerator<Entry<Row>> {
  return jsonObjectEntries(path, rowMaker());
}

export async function* jsonObjectEntries<T>(path: string, toRow: (object: unknown) => T): AsyncGenerator<Entry<T>> {
  const entry = (line: number, text: string): Entry<T> => ({ line, read: () => toRow(parseJson(text)) });
  let line = 0;
  let isPastTitle = false;
  /** An object that spans lines. It ends at the brace that is indented as its first was. */
  let open: { line: number; text: string; end: string } | undefined;
  for await (const lines of readLines(path)) {
    for (const text of lines) {
      line++;
      const trimmed = text.trim();
      isPastTitle ||= /^[[{]/.test(trimmed);
      if (open) {
        open.text += text;
        if (!text.startsWith(open.end) && open.text.length <= MAX_TEXT_LENGTH) continue;
        yield entry(open.line, open.text);
        open = undefined;
      } else if (trimmed === '{') {
        open = { line, text, end: text.trimEnd().replace('{', '}') };
      } else if (isPastTitle && !/^([[\],]?$|#|\/\/|```)/.test(trimmed)) {
        yield* itemsOf(trimmed)?.map((item) => ({ line, read: () => toRow(item) })) ?? [entry(line, text)];
      }
    }
  }
  if (open) yield entry(open.line, open.text);
}
