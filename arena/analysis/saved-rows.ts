import { readFile } from 'node:fs/promises';
import type { Executor } from '../../jobs/executor.ts';
import { runInOrder } from '../../jobs/in-order.ts';
import type { PartialFile } from '../../runtime/os/partial-file.ts';

export interface RowRun {
  executor: Executor;
  /** This file gets a line of JSON for each position, and lets a rerun resume. */
  output?: string;
  force: boolean;
  onProgress(done: number, total: number): void;
}

export async function savedRows<Row>({ path }: PartialFile<null>): Promise<Row[]> {
  const lines = (await readFile(`${path}.partial`, 'utf8')).split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

export function saveRow(file: PartialFile<null>, row: unknown): Promise<void> {
  return file.append(Buffer.from(`${JSON.stringify(row)}\n`), null);
}

/** Makes a row of each task, after the rows that the file has from an earlier run. The file is closed in any case. */
export async function collectRows<Task, Row>(
  { executor, onProgress }: RowRun,
  file: PartialFile<null> | undefined,
  findTasks: () => Promise<Task[]>,
  makeRow: (task: Task) => Promise<Row>,
): Promise<Row[]> {
  try {
    const rows = file ? await savedRows<Row>(file) : [];
    const tasks = await findTasks();
    for await (const row of runInOrder(executor, tasks.slice(rows.length), makeRow)) {
      if (file) await saveRow(file, row);
      onProgress(rows.push(row), tasks.length);
    }
    await file?.finish();
    return rows;
  } finally {
    await file?.close();
  }
}
