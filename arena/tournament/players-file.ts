/** Reads a list of players, in our own form or as Cute Chess's engines.json. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as v from 'valibot';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import type { OptionValues } from '../../core/options.ts';
import { checkLength, readText } from '../../data/io/lines.ts';
import { parseTimeControl, type TimeControl } from '../match/time-control.ts';

export const PLAYERS_FILE = /\.(json|ya?ml)$/i;

export interface ListedPlayer {
  engine: string;
  name?: string;
  folder?: string;
  options: OptionValues;
  tc?: TimeControl;
  depth?: number;
  nodes?: number;
  movetime?: number;
  /** The entry is a well-formed one that Rookery cannot play, for this reason. */
  fault?: string;
}

const value = v.union([v.string(), v.number(), v.boolean()]);
const text = v.pipe(value, v.transform(String));
const limit = v.nullish(v.pipe(value, v.transform(Number), v.safeInteger('it takes a whole number'), v.minValue(1)));
const cuteChessOption = v.object({ name: text, value: v.nullish(value), default: v.nullish(value) });

/** The keys are in lower case, as the reader makes them. */
const FIELDS = {
  ...{ name: v.nullish(text), engine: v.nullish(text), command: v.nullish(text), workingdirectory: v.nullish(text) },
  options: v.nullish(v.union([v.array(cuteChessOption), v.record(v.string(), value)])),
  ...{ tc: v.nullish(text), depth: limit, nodes: limit, movetime: limit },
  ...{ protocol: v.nullish(text), initstrings: v.nullish(v.array(text)), whitepov: v.nullish(v.boolean()) },
};
const ENTRY = v.object(FIELDS);
const SET_OPTION = /^\s*setoption\s+name\s+(.+?)\s+value\s+(.*?)\s*$/i;

/** YAML includes JSON, and so allows the comments and the trailing commas that people leave in it. */
export async function readPlayers(path: string): Promise<ListedPlayer[]> {
  const { parse } = await import('yaml');
  let source = '';
  for await (const piece of readText(path)) {
    source += piece;
    within(path, () => checkLength(source));
  }
  const parsed = within(path, () => parse(source, { logLevel: 'error' }));
  const entries = parsed?.players ?? parsed?.engines ?? parsed;
  if (!Array.isArray(entries) || entries.length === 0) throw new UserError(`${path} must hold a list of players`);
  return entries.map((entry, at) => within(`${path}, player ${at + 1}`, () => playerOf(entry, dirname(path))));
}

function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UserError(`${place}: ${messageOf(error).split(/:?\n/)[0]}`);
  }
}

function playerOf(given: unknown, fileFolder: string): ListedPlayer {
  const fields = typeof given === 'string' ? [['engine', given]] : Object.entries(given ?? {});
  const lowered = Object.fromEntries(fields.map(([key, field]) => [key.trim().toLowerCase(), field]));
  const { success, output: entry, issues } = v.safeParse(ENTRY, lowered, { abortEarly: true });
  if (!success) throw new UserError(`${v.getDotPath(issues[0])} is wrong: ${issues[0].message}`);
  // Cute Chess's entries have a protocol, and more fields than matter here. In any other, an unknown field is a slip.
  const unknown = entry.protocol ? undefined : Object.keys(lowered).find((key) => !Object.hasOwn(FIELDS, key));
  if (unknown !== undefined) {
    throw new UserError(
      `a player may have engine, name, options, tc, depth, nodes and movetime, but not ${quote(unknown)}`,
    );
  }
  const engine = entry.engine ?? entry.command;
  if (!engine) throw new UserError('it names no engine');

  const settings = (entry.initstrings ?? [])
    .filter((line) => line.trim())
    .map((line) => SET_OPTION.exec(line)?.slice(1));
  const options = Array.isArray(entry.options)
    ? entry.options
        .filter((option) => String(option.value ?? option.default) !== String(option.default))
        .map(({ name, value }) => [name, value])
    : Object.entries(entry.options ?? {});
  const folder = entry.workingdirectory ? resolve(fileFolder, entry.workingdirectory) : undefined;
  const fault = [
    (entry.protocol ?? 'uci').toLowerCase() !== 'uci' && `its protocol is ${entry.protocol}, and not UCI`,
    settings.includes(undefined) && 'its initStrings have a command other than setoption',
    entry.whitepov && "it gives its scores from White's view",
    folder && !existsSync(folder) && `its workingDirectory ${folder} does not exist`,
  ].find(Boolean);
  return {
    ...{ engine, name: entry.name || undefined, folder, fault: fault || undefined },
    options: Object.fromEntries([...settings.filter((setting) => setting !== undefined), ...options]),
    tc: entry.tc ? parseTimeControl(entry.tc) : undefined,
    ...{ depth: entry.depth ?? undefined, nodes: entry.nodes ?? undefined, movetime: entry.movetime ?? undefined },
  };
}
