/** Answers the dataset editor's two requests. */
import { createReadStream } from 'node:fs';
import * as v from 'valibot';
import { UserError } from '../../../core/errors.ts';
import { isKnownColumn } from '../../../data/table/columns.ts';
import { type DatasetRow, type DatasetSummary, EDITS, type Output, PAGE_ROWS } from '../../dataset-api.ts';
import { TableConverter } from './convert-table.ts';
import { patchCsv } from './patch-csv.ts';
import { patchParquet } from './patch-parquet.ts';
import { openTable } from './source-table.ts';
import { TableLayout } from './table-layout.ts';

const MAX_FAULTS = 3;

/** Yields the lines that `DATASET_ROUTES.rows` describes. `name` is the user's name for the file, for messages. */
export async function* rowLines(path: string, name: string, reportProgress: () => void): AsyncGenerator<string> {
  const faults = new Set<string>();
  let skipped = 0;
  const onSkip = (fault: string): void => {
    if (++skipped <= MAX_FAULTS) faults.add(fault.replaceAll(path, () => name));
  };
  const table = await openTable(path, { onSkip, onNotice: () => {} }, reportProgress);
  const layout = await TableLayout.of(table);
  // Finding the layout has read the start of the file once already.
  skipped = 0;
  const flagged: number[] = [];
  const page: DatasetRow[] = [];
  let rowCount = 0;
  for await (const rows of table.batches(isKnownColumn)) {
    for (const source of rows) {
      const row = layout.read(source);
      if (row.flaw) flagged.push(rowCount);
      rowCount++;
      if (page.push(row) < PAGE_ROWS) continue;
      reportProgress();
      yield `${JSON.stringify(page.splice(0))}\n`;
    }
  }
  if (page.length > 0) yield `${JSON.stringify(page)}\n`;
  const canAddRows = !layout.columnsOf(layout.names).ply;
  const summary: DatasetSummary = { rowCount, flagged, canAddRows, skipped, faults: [...faults] };
  yield `${JSON.stringify(summary)}\n`;
}

/** Yields the file with the edits, which are JSON. A Parquet file is first written beside the input. */
export async function* editedFile(
  path: string,
  editsJson: string,
  output: Output,
  reportProgress: () => void,
): AsyncGenerator<string | Uint8Array> {
  const { success, output: edits } = v.safeParse(v.pipe(v.string(), v.parseJson(), EDITS), editsJson);
  if (!success) throw new UserError('the file must be followed by its edits, with legal positions and moves');
  const table = await openTable(path, { onSkip: () => {}, onNotice: () => {} }, reportProgress);
  const layout = await TableLayout.of(table);
  const onlyEdits = output === 'edits';
  const converter = new TableConverter(table, layout, edits, onlyEdits);
  if (output !== 'parquet') {
    yield* table.format === 'csv' ? patchCsv(table, layout, edits, onlyEdits) : converter.csv();
    return;
  }
  const edited = `${path}.edited`;
  await (table.format === 'parquet' ? patchParquet(table, layout, edits, edited) : converter.writeParquet(edited));
  yield* createReadStream(edited);
}
