/** Finds the search's `tunable` declarations in the source, and rewrites their values. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InputRow } from '../../arena/tune/spsa-input.ts';
import { UserError } from '../../core/errors.ts';
import { writeWholeFile } from '../../runtime/os/output.ts';

export interface Tunable {
  name: string;
  value: number;
  min: number;
  max: number;
  step: number;
  path: string;
}

/** The groups are the text before the value, the name, and the four arguments. */
const DECLARATION = /^((?:export )?const (\w+) = tunable\()(-?[\d_]+)(?=, (-?[\d_]+), (-?[\d_]+), ([\d_.]+)\);)/gm;
const CALL = /^(?!\s*(?:\/?\*|\/\/)|export function).*\btunable\(/gm;

/** Reads every source file under `folder`. */
export function findTunables(folder: string): Tunable[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const tunables = files.sort().flatMap((file) => tunablesIn(join(folder, file)));
  const twice = tunables.find(({ name }, at) => tunables.findIndex((other) => other.name === name) !== at);
  if (twice) throw new UserError(`${twice.path} declares a second parameter named ${twice.name}`);
  return tunables;
}

function tunablesIn(path: string): Tunable[] {
  const source = readFileSync(path, 'utf8');
  const declarations = [...source.matchAll(DECLARATION)];
  if (declarations.length !== (source.match(CALL) ?? []).length) {
    throw new UserError(
      `${path} must declare each parameter as const NAME = tunable(value, min, max, step), in digits`,
    );
  }
  return declarations.map(([, , name, ...numbers]) => {
    const [value, min, max, step] = numbers.map((text) => Number(text.replaceAll('_', '')));
    if (min <= value && value <= max && step > 0 && step <= max - min) return { name, value, min, max, step, path };
    throw new UserError(`${name} in ${path} needs a value and a step that fit its range`);
  });
}

/** Returns a line for each value that changed. No file is written unless every row fits a declaration. */
export function writeTunables(folder: string, rows: readonly InputRow[]): string[] {
  const tunables = findTunables(folder);
  const changes = rows
    .map(({ name, start, where }) => {
      const tunable = tunables.find((declared) => declared.name.toLowerCase() === name.toLowerCase());
      if (!tunable) throw new UserError(`${where}: no parameter is declared as ${name}`);
      const { min, max } = tunable;
      if (start < min || start > max) throw new UserError(`${where}: ${name} takes ${min} to ${max}, not ${start}`);
      return { ...tunable, tuned: Math.round(start) };
    })
    .filter(({ value, tuned }) => value !== tuned);
  const values = new Map(changes.map(({ name, tuned }) => [name, tuned]));
  for (const path of new Set(changes.map((change) => change.path))) {
    const rewrite = (text: string, start: string, name: string): string =>
      values.has(name) ? start + values.get(name) : text;
    writeWholeFile(path, readFileSync(path, 'utf8').replace(DECLARATION, rewrite));
  }
  return changes.map(({ name, value, tuned }) => `${name} ${value} → ${tuned}`);
}
