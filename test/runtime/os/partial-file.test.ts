import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../../core/version.ts';
import { PartialFile } from '../../../runtime/os/partial-file.ts';
import { scratchFolder } from '../../support/cli.ts';

async function interrupted() {
  const path = join(scratchFolder(), 'new folder', 'out');
  const file = await PartialFile.open(path, 'settings', 0, false);
  await file.append(Buffer.from('one'), 1);
  await file.close();
  return path;
}

test('a rerun cuts off what was not recorded, and goes on', async () => {
  const path = await interrupted();
  appendFileSync(`${path}.partial`, 'half a write');
  const file = await PartialFile.open(path, 'settings', 0, false);
  expect(file.state).toBe(1);
  await file.finish(Buffer.from(' two'));
  await file.close();
  expect(readFileSync(path, 'utf8')).toBe('one two');
  expect(readdirSync(dirname(path))).toEqual(['out']);
  await expect(PartialFile.open(path, 'settings', 0, false)).rejects.toThrow(/exists/);
});

test('work under other settings is discarded only by force', async () => {
  const path = await interrupted();
  await expect(PartialFile.open(path, 'other', 0, false)).rejects.toThrow(/other settings/);
  const file = await PartialFile.open(path, 'other', 0, true);
  expect([file.state, file.bytes]).toEqual([0, 0]);
  await file.close();
  expect(readdirSync(dirname(path))).toEqual([]);
});

test('a file that has lost recorded bytes starts over', async () => {
  const path = await interrupted();
  truncateSync(`${path}.partial`, 1);
  const file = await PartialFile.open(path, 'settings', 0, false);
  expect([file.state, file.bytes]).toEqual([0, 0]);
  await file.close();
});

test('of two runs with one output, the one that falls behind stops', async () => {
  const path = await interrupted();
  const ahead = await PartialFile.open(path, 'settings', 0, false);
  const behind = await PartialFile.open(path, 'settings', 0, false);
  await ahead.append(Buffer.from(' two'), 2);
  await expect(behind.append(Buffer.from(' two'), 2)).rejects.toThrow(/another program is writing/);
  await behind.close();
  await ahead.finish();
  expect(readFileSync(path, 'utf8')).toBe('one two');
});

test("work that release 0.1.0 began goes on, although our engines' names have a new version", async () => {
  const path = await interrupted();
  const saved = { version: 1, settings: ['Rookery mlp 0.1.0 (A)', 'Other 0.1.0'], bytes: 3, state: 1 };
  writeFileSync(`${path}.partial.json`, JSON.stringify(saved));
  await expect(PartialFile.open(path, [`Rookery mlp ${VERSION} (A)`, `Other ${VERSION}`], 0, false)).rejects.toThrow(
    'other settings',
  );
  const file = await PartialFile.open(path, [`Rookery mlp ${VERSION} (A)`, 'Other 0.1.0'], 0, false);
  await file.close();
  expect(file.state).toBe(1);
});
