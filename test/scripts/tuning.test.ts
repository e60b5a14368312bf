import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assetPath } from '../../runtime/os/paths.ts';
import { findTunables, writeTunables } from '../../scripts/build/tunables.ts';
import { makeTunable } from '../../scripts/build/tuning.ts';
import { scratchFolder } from '../support/cli.ts';

const SOURCE = `/** It calls tunable(). */
export const BASE = tunable(-1_000, -2000, 200, 10);
export const SLOPE = tunable(5, 1, 9, 0.5); // per ply
`;

function sourceFolder(source = SOURCE) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'margins.ts'), source);
  return folder;
}

test("the search's declarations can all be read", () => {
  expect(findTunables(assetPath('core')).length).toBeGreaterThan(20);
});

test.each([
  ['const A = tunable(2 * 3, 1, 9, 1);', /in digits/],
  ['const A = tunable(10, 1, 9, 1);', /fit its range/],
  [SOURCE + SOURCE, /second parameter named BASE/],
])('%j is refused', (source, cause) => {
  expect(() => findTunables(sourceFolder(source))).toThrow(cause);
});

test('tuned values replace the declared ones, all or none', () => {
  const folder = sourceFolder();
  const base = { name: 'BASE', start: 12.4, where: 'line 1' };
  expect(() => writeTunables(folder, [base, { name: 'SLOPE', start: 10 }])).toThrow(/SLOPE takes 1 to 9/);
  expect(() => writeTunables(folder, [base, { name: 'GONE', start: 1 }])).toThrow(/declared as GONE/);
  expect(writeTunables(folder, [base, { name: 'SLOPE', start: 5 }])).toEqual(['BASE -1000 → 12']);
  expect(readFileSync(join(folder, 'margins.ts'), 'utf8')).toBe(SOURCE.replace('-1_000', '12'));
});

const TUNABLES = [{ name: 'BASE', value: 3 }];
const DECLARED = 'function tunable(value) { return value; } /* ½ */ const BASE$1 = tunable(3, 0, 9, 1);';

test('setting a parameter derives constants and tables again, and leaves other state alone', () => {
  const code = `${DECLARED}
    const state = { BASE$1: 0 };
    const DOUBLE = 2 * BASE$1;
    function entry(at) { return DOUBLE + at; }
    const MAPPED = [0, 1].map(entry);
    const FILLED = new Int32Array(2);
    for (let at = 0; at < 2; at++) FILLED[at] = BASE$1 * at;
    const LAST = FILLED[1];
    function read() { return [++state.BASE$1, ...MAPPED, LAST]; }`;
  const readWith = new Function(`${makeTunable(code, TUNABLES)} return (options) => (setTunables(options), read());`)();
  expect([readWith({}), readWith({ BASE: 5 }), readWith({})]).toEqual([
    [1, 6, 7, 3],
    [2, 10, 11, 5],
    [3, 6, 7, 3],
  ]);
});

test.each([
  ['const OTHER = 1;', /BASE cannot be tuned/],
  [`${DECLARED} class Picker { margin = BASE$1; }`, /Picker must read BASE/],
  [
    `${DECLARED} const twice = () => 2 * BASE$1; class Picker { constructor() { this.a = twice(); } }`,
    /must read twice/,
  ],
])('a parameter that setoption could not reach fails the build: %s', (code, cause) => {
  expect(() => makeTunable(code, TUNABLES)).toThrow(cause);
});
