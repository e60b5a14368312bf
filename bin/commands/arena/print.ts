import { oneLine, type SummaryRow } from '../../../arena/report/summary-rows.ts';
import type { Table } from '../../../arena/tournament/describe.ts';

/** Prints the result as one line of JSON, or its summary rows in two columns. */
export function printResult(result: object, rows: readonly SummaryRow[], json: boolean): void {
  const width = Math.max(...rows.map(([label]) => label.length));
  const lines = rows.map(([label, text]) => `${oneLine(label).padEnd(width)}  ${oneLine(text)}`);
  console.log(json ? JSON.stringify(result) : lines.join('\n'));
}

/** Lines up the names on the left and the figures on the right. */
export function tableText({ headings, rows }: Table): string {
  const lines = [headings, ...rows];
  const widths = headings.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(pad).join('  ')).join('\n');
}

const MAX_SKIP_REPORTS = 10;
let skipReports = 0;

/** Reports a bad game or row in a user's file. Only the first few are named. */
export function logSkip(report: string): void {
  if (++skipReports <= MAX_SKIP_REPORTS) console.error(`skipped ${report}`);
  else if (skipReports === MAX_SKIP_REPORTS + 1) console.error('more are skipped, and not named here');
}
