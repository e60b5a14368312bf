import { resolve } from 'node:path';
import { quote, UserError } from '../core/errors.ts';
import { type Command, rookeryCommand } from '../runtime/os/child-process.ts';
import { findProgram, isFile } from '../runtime/os/programs.ts';
import { findStockfish } from '../runtime/os/stockfish.ts';
import { ENGINES } from './registry.ts';

/**
 * Resolves a player's name to a command. The name is a built-in engine, `stockfish`, or any UCI command line. A
 * program's path may hold spaces without quotes, but an argument with spaces needs quotes. With a `folder`, a program
 * there is preferred to any other, and runs there.
 */
export function resolveCommand(player: string, stockfishPath?: string, folder?: string): Command {
  const text = player.trim();
  const splits = programSplits(text);
  for (const { program, rest } of folder === undefined ? [] : splits) {
    const file = findProgram(resolve(folder as string, program)) ?? findProgram(program);
    if (file) return { file, args: splitArguments(rest), folder };
  }
  const engine = ENGINES.find(({ name }) => name === text);
  if (engine) return rookeryCommand('uci', text, ...(engine.origin?.flags ?? []));
  if (text === 'stockfish') return { file: findStockfish(stockfishPath), args: [] };
  for (const { program, rest } of splits) {
    const file = findProgram(program, ['.']);
    if (file) return { file, args: splitArguments(rest) };
  }
  const plainFile = splits.find(({ program }) => isFile(program))?.program;
  if (plainFile) {
    throw new UserError(`${quote(plainFile, 400)} is not executable: make it so, or put its interpreter before it`);
  }
  const names = ENGINES.map(({ name }) => name).join(', ');
  throw new UserError(`${quote(text, 400)} is neither an engine (${names}, stockfish) nor a program`);
}

/** Lists each way to read the text as a program and its arguments, the longest program first. */
function programSplits(text: string): { program: string; rest: string }[] {
  const quoted = /^(["'])(.+?)\1(?=\s|$)(.*)$/s.exec(text);
  if (quoted) return [{ program: quoted[2], rest: quoted[3] }];
  const ends = [...text.matchAll(/\S+/g)].map((word) => word.index + word[0].length);
  return ends.reverse().map((end) => ({ program: text.slice(0, end), rest: text.slice(end) }));
}

/** Quotes group words. A backslash is an ordinary character, as Windows paths need. */
function splitArguments(text: string): string[] {
  const tokens = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return tokens.map((token) => token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
