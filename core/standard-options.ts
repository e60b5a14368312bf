/** The options that every engine has, whether or not it declares them. */
import type { Aids, EngineDefinition } from './engine.ts';
import type { CheckOption, Option, SpinOption, StringOption } from './options.ts';
import { BOOK_OPTIONS } from './polyglot/options.ts';
import { SYZYGY_OPTIONS, SYZYGY_PATH } from './syzygy/options.ts';

// An engine honours one of these two by listing it among its own.

export const HASH: SpinOption = {
  name: 'Hash',
  description: 'Size of the hash table, in MiB.',
  type: 'spin',
  default: 16,
  min: 1,
  max: 2048,
  restarts: true,
};

export const THREADS: SpinOption = {
  name: 'Threads',
  description: 'Number of threads to think on.',
  type: 'spin',
  default: 1,
  min: 1,
  max: 1024,
  restarts: true,
};

// The UCI loop serves the rest itself.

export const MULTI_PV: SpinOption = {
  name: 'MultiPV',
  description: 'Number of best lines to report.',
  type: 'spin',
  default: 1,
  min: 1,
  max: 256,
};

export const PONDER: CheckOption = {
  name: 'Ponder',
  description: "Lets a GUI ask the engine to think on the opponent's time.",
  type: 'check',
  default: false,
};

export const MOVE_OVERHEAD: SpinOption = {
  name: 'Move Overhead',
  description: 'Milliseconds kept back for delays between the engine and the clock.',
  type: 'spin',
  default: 25,
  min: 0,
  max: 10_000,
};

export const CHESS_960: CheckOption = {
  name: 'UCI_Chess960',
  description: 'Plays Chess960, and writes castling as the king taking its own rook.',
  type: 'check',
  default: false,
};

export const SHOW_WDL: CheckOption = {
  name: 'UCI_ShowWDL',
  description: 'Adds win, draw and loss chances, in thousandths, to each score.',
  type: 'check',
  default: false,
};

export const DEBUG_LOG_FILE: StringOption = {
  name: 'Debug Log File',
  description: 'Appends every line read and written to this file.',
  type: 'string',
  default: '',
  local: true,
};

export const LOOP_OPTIONS = [MULTI_PV, PONDER, MOVE_OVERHEAD, CHESS_960, SHOW_WDL, DEBUG_LOG_FILE];

type Declared = Pick<EngineDefinition, 'options' | 'usesTablebases'>;

function declares({ options }: Declared, { name }: Option): boolean {
  return options.some((option) => option.name.toLowerCase() === name.toLowerCase());
}

/** The host wraps an engine in a book and in tablebases, unless the engine is a plugin that declares their options itself. */
export function aidsOf(engine: Declared): Aids {
  return {
    book: !BOOK_OPTIONS.some((option) => declares(engine, option)),
    tablebases: engine.usesTablebases === true && !SYZYGY_OPTIONS.some((option) => declares(engine, option)),
  };
}

/** Lists every option that a user can set. lichess-bot will not start without Hash, Threads and SyzygyPath, used or not. */
export function allOptions(engine: Declared): Option[] {
  const { book, tablebases } = aidsOf(engine);
  const unused = [HASH, THREADS, ...(tablebases ? [] : [SYZYGY_PATH])]
    .filter((option) => !declares(engine, option))
    .map((option) => ({ ...option, inert: true, restarts: false }));
  return [
    ...engine.options,
    ...unused,
    ...(tablebases ? SYZYGY_OPTIONS : []),
    ...(book ? BOOK_OPTIONS : []),
    ...LOOP_OPTIONS,
  ];
}
