/** Copies a CSV file byte for byte, except for the cells that the user edited. */
import iconv from 'iconv-lite';
import type { CsvDialect } from '../../../data/formats/csv.ts';
import { openDecompressed } from '../../../data/io/compression.ts';
import { encodeText, type TextFormat, textFormatOf } from '../../../data/io/text.ts';
import { hasFenColumn } from '../../../data/table/columns.ts';
import type { Edits, RowEdit } from '../../dataset-api.ts';
import { splitRawCells, unquoteCell } from '../../dataset-rows.ts';
import type { SourceRow, SourceTable } from './source-table.ts';
import { type CellChanges, NEW_MOVE_COLUMN, type TableLayout } from './table-layout.ts';

/** Matches a byte order mark in UTF-16 or as UTF-8's three bytes, the record itself, and its line end. */
const RECORD_PARTS = /^(\ufeff|\xef\xbb\xbf|)(.*?)(\r\n|\r|\n|)$/s;

/**
 * The encoding in which the file is copied. Latin-1 maps each byte to one character and back, so it preserves any
 * encoding that extends ASCII, even one that was detected wrongly.
 */
function copyEncodingOf({ encoding }: TextFormat): string {
  return encoding.startsWith('utf-16') ? encoding : 'latin1';
}

/** Yields lines with their ends, numbered as the CSV reader numbers them. */
async function* rawLines(path: string, format: TextFormat): AsyncGenerator<string[]> {
  let rest = '';
  for await (const bytes of openDecompressed(path)) {
    // The previous member of a zip archive may lack its last line end.
    if (rest) yield [rest.endsWith('\r') ? rest : rest + format.lineEnd];
    rest = '';
    const decoder = iconv.getDecoder(copyEncodingOf(format), { stripBOM: false });
    for await (const chunk of bytes) {
      const lines = (rest + decoder.write(chunk)).split(/(?<=\n|\r(?!\n))/);
      // A final \r may be the first half of \r\n.
      rest = lines.at(-1)?.endsWith('\n') ? '' : (lines.pop() ?? '');
      yield lines;
    }
  }
  if (rest) yield [rest];
}

async function* eachRow(table: SourceTable): AsyncGenerator<SourceRow, undefined> {
  for await (const rows of table.batches(() => true)) yield* rows;
}

/** Puts new text in a cell, inside the quotes and spaces that the old text had. FENs and moves need no quotes. */
function replaceCell(raw: string, text: string): string {
  const [, before, mark] = /^( *)("?)/.exec(raw) as RegExpExecArray;
  const after = raw.trim() === '' ? '' : raw.slice(raw.trimEnd().length);
  return `${before}${mark}${text}${mark}${after}`;
}

class CsvPatcher {
  private readonly dialect: CsvDialect;
  private readonly hasNewMoves: boolean;
  private lastRow?: { row: SourceRow; text: string };

  constructor(
    private readonly layout: TableLayout,
    private readonly format: TextFormat,
    edits: Edits,
  ) {
    this.dialect = layout.dialect as CsvDialect;
    this.hasNewMoves = [...Object.values(edits.changed), ...edits.added].some((edit) => edit.best && !edit.keepsMove);
  }

  /** Returns the cells of a line that is a header, and otherwise `undefined`. */
  headerIn(line: string): string[] | undefined {
    const cells = splitRawCells(line.replace(RECORD_PARTS, '$2'), this.dialect.delimiter).map(unquoteCell);
    return hasFenColumn(cells) ? cells : undefined;
  }

  header(line: string, names: string[]): string {
    return this.gainsColumn(names) ? this.setCells(line, new Map([[names.length, NEW_MOVE_COLUMN]])) : line;
  }

  row(text: string, row: SourceRow, edit?: RowEdit): string {
    if (!row.fault) this.lastRow = { row, text };
    const corrected = edit ? this.layout.withCorrectedLine(row, edit) : row;
    const changes: CellChanges = edit ? this.layout.changesTo(corrected, edit) : new Map();
    if (!corrected.fault && this.gainsColumn(row.names) && !changes.has(row.names.length)) {
      changes.set(row.names.length, undefined);
    }
    if (corrected === row) return changes.size > 0 ? this.setCells(text, changes) : text;
    const typed = encodeText((corrected.text as string).replace(/\r?\n/g, this.format.lineEnd), this.format);
    const line = iconv.decode(typed, copyEncodingOf(this.format));
    return this.setCells(
      text.replace(RECORD_PARTS, (_, bom, _old, end) => bom + line + end),
      changes,
    );
  }

  /** A new row has the columns of the file's last row, and quotes its FEN as that row does. */
  addedRow(edit: RowEdit): string {
    const { delimiter, hasHeader } = this.dialect;
    const names = this.lastRow?.row.names ?? this.layout.names;
    const model = splitRawCells(this.lastRow?.text.replace(RECORD_PARTS, '$2') ?? '', delimiter);
    const width = hasHeader ? names.length + Number(this.gainsColumn(names)) : model.length;
    const { fen } = this.layout.columnsOf(names);
    const blank = Array.from({ length: width }, (_, index) => (index === fen ? (model[fen] ?? '') : ''));
    const changes = [...this.layout.newRow(names, edit)].filter(([, cell]) => cell !== undefined);
    return this.setCells(blank.join(delimiter) + this.format.lineEnd, new Map(changes));
  }

  private gainsColumn(names: readonly string[]): boolean {
    return this.hasNewMoves && this.layout.lacksMoveColumn(names);
  }

  private setCells(text: string, changes: CellChanges): string {
    const [, bom, record, end] = RECORD_PARTS.exec(text) as RegExpExecArray;
    const cells = splitRawCells(record, this.dialect.delimiter);
    for (const [index, cell] of changes) cells[index] = replaceCell(cells[index] ?? '', String(cell ?? ''));
    return bom + cells.join(this.dialect.delimiter) + end;
  }
}

/** With `onlyEdits`, the rows that the user did not touch are left out. */
export async function* patchCsv(
  table: SourceTable,
  layout: TableLayout,
  edits: Edits,
  onlyEdits: boolean,
): AsyncGenerator<Buffer> {
  const format = await textFormatOf(table.path);
  const encode = (text: string): Buffer => iconv.encode(text, copyEncodingOf(format), { addBOM: false });
  const patcher = new CsvPatcher(layout, format, edits);
  const { firstLine } = layout.dialect as CsvDialect;
  const rows = eachRow(table);
  let next = (await rows.next()).value;
  let index = 0;
  let lineNumber = 0;
  let record = '';
  let endsLine = true;
  for await (const lines of rawLines(table.path, format)) {
    let output = '';
    for (const line of lines) {
      if (++lineNumber < (next?.line ?? Infinity)) {
        const names = lineNumber >= firstLine ? patcher.headerIn(line) : undefined;
        if (names) output += patcher.header(line, names);
        else if (!onlyEdits || lineNumber < firstLine) output += line;
        continue;
      }
      record += line;
      const row = next as SourceRow;
      if (lineNumber < row.line + (row.lineCount ?? 1) - 1) continue;
      const edit = edits.changed[index++];
      const patched = patcher.row(record, row, edit);
      if (edit || !onlyEdits) output += patched;
      record = '';
      next = (await rows.next()).value;
    }
    if (output) endsLine = /[\r\n]/.test(output.slice(-1));
    yield encode(output);
  }
  const added = edits.added.map((edit) => patcher.addedRow(edit)).join('');
  if (added) yield encode(endsLine ? added : format.lineEnd + added);
}
