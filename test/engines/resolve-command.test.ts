import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveCommand } from '../../engines/resolve-command.ts';
import { scratchFolder } from '../support/cli.ts';

function programWithSpaces(mode = 0o755) {
  const folder = join(scratchFolder(), "Ann's  engines");
  mkdirSync(folder);
  const file = join(folder, 'my engine');
  writeFileSync(file, '', { mode });
  return file;
}

test('an engine of the registry runs in this installation', () => {
  expect(resolveCommand('mlp')).toEqual({
    file: process.execPath,
    args: [expect.stringMatching(/rookery\.js$/), 'uci', 'mlp'],
  });
});

test('stockfish is the program that the user named', () => {
  const file = programWithSpaces();
  expect(resolveCommand('stockfish', file)).toEqual({ file, args: [] });
  expect(() => resolveCommand('stockfish', `${file}2`)).toThrow(/no Stockfish program at/);
});

test('a path with spaces needs no quotes, with or without arguments', () => {
  const file = programWithSpaces();
  expect(resolveCommand(file)).toEqual({ file, args: [] });
  expect(resolveCommand(`${file} --uci x`)).toEqual({ file, args: ['--uci', 'x'] });
  expect(resolveCommand(`"${file}" --uci`)).toEqual({ file, args: ['--uci'] });
});

test('a bare name is found on the PATH, and quotes group its arguments', () => {
  const { file, args } = resolveCommand(`node "my engine.js" --net='a b' C:\\nets\\x $HOME`);
  expect(file).toMatch(/node(\.exe)?$/);
  expect(args).toEqual(['my engine.js', '--net=a b', 'C:\\nets\\x', '$HOME']);
});

test('what cannot run is refused with the cause', () => {
  expect(() => resolveCommand('mpl')).toThrow(/neither an engine \(mlp.*nor a program/);
  expect(() => resolveCommand('')).toThrow(/neither an engine/);
  expect(() => resolveCommand(programWithSpaces(0o644))).toThrow(/not executable/);
});
