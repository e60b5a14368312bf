/** The commands that play games share these flags for the book, the rules and the PGN. */
import type { ArgumentsCamelCase, InferredOptionTypes } from 'yargs';
import type { GameRules } from '../../../arena/match/game.ts';
import { openTables } from '../../../arena/match/tablebase-judge.ts';
import { quote, UserError } from '../../../core/errors.ts';
import { executorFlags } from '../../executor-flags.ts';
import { forceFlag, integerFlag, jsonFlag, seedFlag, textFlag } from '../../flags.ts';
import { parsedFlag } from './player-flags.ts';
import { reportFlags } from './report.ts';

const MAX_GAMES = 1_000_000;

export function gamesFlag(name: string, describe: string) {
  const flag = integerFlag(name, describe, 2, MAX_GAMES);
  const coerce = (given: unknown): number => {
    const games = flag.coerce(given);
    if (games % 2 === 0) return games;
    throw new UserError(`--${name} must be even, since each opening is played with both colours`);
  };
  return { ...flag, coerce };
}

/** The flag takes positive integers separated by commas, as many as `form` names. */
function countsFlag(name: string, form: string, describe: string) {
  return parsedFlag(`${form}: ${describe}`, (text) => {
    const counts = text.split(',').map(Number);
    if (counts.length === form.split(',').length && counts.every((n) => Number.isInteger(n) && n > 0)) return counts;
    throw new UserError(`--${name} takes ${form} as whole numbers above zero, not ${quote(text)}`);
  });
}

/** The folders are opened at once, so that a mistake in them stops the command before any game. */
export const syzygyFlag = parsedFlag('Folders of Syzygy tables, by which games are adjudicated', (folders) => {
  openTables(folders);
  return folders;
});

export const conditionFlags = {
  book: textFlag('Openings, as EPD or PGN; without it, 50,000 built-in lines'),
  chess960: {
    type: 'boolean',
    default: false,
    describe: 'Play Chess960: from the book, or else from all 960 starts',
  } as const,
  'book-plies': integerFlag('book-plies', 'Play no more than this of each line of the book', 0),
  seed: { ...seedFlag, describe: 'Seed for the order of the openings' },
  'max-plies': { ...integerFlag('max-plies', 'Call a game a draw at this length', 1, 10_000), default: 1000 },
  'time-margin': { ...integerFlag('time-margin', 'Milliseconds by which a clock may overrun', 0), default: 0 },
  'adjudicate-win': countsFlag('adjudicate-win', 'CP,MOVES', 'a win once both engines see this lead for so long'),
  'adjudicate-draw': countsFlag('adjudicate-draw', 'CP,MOVES,FROM', 'a draw once both see no more, from move FROM'),
  syzygy: syzygyFlag,
};

export const gameFlags = {
  ...conditionFlags,
  ...executorFlags,
  pgn: textFlag('Write the games to this file; the same command resumes an interrupted run'),
  live: { type: 'boolean', default: false, describe: 'Show the games in a browser while they are played' } as const,
  'live-port': {
    ...integerFlag('live-port', 'Port of --live on 127.0.0.1', 0, 65_535),
    defaultDescription: 'any free one',
  },
  ...reportFlags,
  force: forceFlag,
  json: jsonFlag,
};

export type ConditionArgs = ArgumentsCamelCase<InferredOptionTypes<typeof conditionFlags>>;
export type GameArgs = ArgumentsCamelCase<InferredOptionTypes<typeof gameFlags>>;

export function rulesOf({
  maxPlies,
  timeMargin,
  adjudicateWin: win,
  adjudicateDraw: draw,
  syzygy,
}: ConditionArgs): GameRules {
  return {
    maxPlies,
    timeMarginMs: timeMargin,
    adjudication: {
      win: win && { cp: win[0], moves: win[1] },
      draw: draw && { cp: draw[0], moves: draw[1], fromMove: draw[2] },
      tablebases: syzygy === undefined ? undefined : true,
    },
  };
}
