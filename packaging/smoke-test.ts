/**
 * Smoke-tests an executable. pkg ignores a failed injection and leaves a plain copy of Node, so each one must play a
 * move.
 */
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { NEW_GAME, replay } from '../core/chess/game.ts';
import { UserError } from '../core/errors.ts';
import { findProgram } from '../runtime/os/programs.ts';
import { isThisPlatform, type Platform } from './target.ts';

const UCI_COMMANDS = 'uci\nisready\nposition startpos\ngo depth 2 movetime 10000\n';
/** Wine's first start makes a whole Windows folder. */
const TIMEOUT_MS = 300_000;
/** A successful injection changes the last character of this marker from 0 to 1. */
const INJECTED_MARKER = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2:1';

/** Returns a line about what the executable did, or throws a `UserError`. Two files are left beside the executable. */
export function smokeTest(file: string, target: Platform): string {
  if (!readFileSync(file).includes(INJECTED_MARKER))
    throw new UserError('pkg could not put Rookery into its copy of Node');
  if (isThisPlatform(target)) return askForMove(file, [file]);
  const wine = findProgram('wine', []);
  if (!wine) return 'not run, since Wine is not installed';
  // Node refuses Windows 7, which older Wines report. A separate Wine prefix leaves the user's own untouched.
  Object.assign(process.env, { WINEDEBUG: '-all', WINEPREFIX: `${process.env.ROOKERY_CACHE}-wine` });
  spawnSync(wine, ['winecfg', '-v', 'win10'], { stdio: 'ignore', timeout: TIMEOUT_MS });
  return `${askForMove(file, [wine, file])} under Wine`;
}

/** Talks to the engine through files, since Node under Wine cannot open a Unix pipe. */
function askForMove(file: string, [program, ...args]: string[]): string {
  writeFileSync(`${file}.in`, UCI_COMMANDS);
  const [input, output] = [openSync(`${file}.in`, 'r'), openSync(`${file}.out`, 'w')];
  spawnSync(program, args, { stdio: [input, output, output], timeout: TIMEOUT_MS });
  for (const descriptor of [input, output]) closeSync(descriptor);
  const text = readFileSync(`${file}.out`, 'utf8');
  const [name, fault, move] = [/^id name (.+)/m, /^info string error: (.+)/m, /^bestmove (\S+)/m].map(
    (pattern) => pattern.exec(text)?.[1],
  );
  if (fault || !move) throw new UserError(`the executable does not play: ${fault ?? text.trim().split('\n').at(-1)}`);
  replay({ ...NEW_GAME, moves: [move] });
  return `${name} played ${move}`;
}
