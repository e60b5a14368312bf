import type { ArgumentsCamelCase, InferredOptionTypes } from 'yargs';
import { checkSprt, SPRT_MODELS, type Sprt } from '../../../arena/stats/sprt.ts';
import { quote, UserError } from '../../../core/errors.ts';
import { decimalFlag } from '../../flags.ts';
import { gamesFlag } from './game-flags.ts';
import { parsedFlag } from './player-flags.ts';

const DEFAULT_GAMES = 100;
/** An SPRT that has not ended after this many games is abandoned. */
const DEFAULT_SPRT_GAMES = 100_000;

function parseHypotheses(text: string): Pick<Sprt, 'elo0' | 'elo1'> {
  const [, elo0, elo1] = (/^([^,]+),([^,]+)$/.exec(text) ?? []).map(Number);
  if (elo0 < elo1) return { elo0, elo1 };
  throw new UserError(`--sprt takes ELO0,ELO1, rising, as in 0,5, not ${quote(text)}`);
}

/** These flags say how long a pairing goes on. */
export const lengthFlags = {
  games: gamesFlag(
    'games',
    `Games of each pairing, an even number; ${DEFAULT_GAMES} unless given, or up to ${DEFAULT_SPRT_GAMES} with --sprt`,
  ),
  sprt: parsedFlag('ELO0,ELO1: stop once the games show which is nearer to the lead of A', parseHypotheses),
  'sprt-model': {
    ...parsedFlag('The kind of Elo in --sprt', (text) => text as Sprt['model']),
    choices: SPRT_MODELS,
    default: SPRT_MODELS[0],
  },
  'sprt-alpha': { ...decimalFlag('sprt-alpha', 'Chance of accepting ELO1 wrongly', 1e-6, 0.4), default: 0.05 },
  'sprt-beta': { ...decimalFlag('sprt-beta', 'Chance of accepting ELO0 wrongly', 1e-6, 0.4), default: 0.05 },
};

/** `expectedGames` is `Infinity` if only the SPRT is expected to end a pairing. */
export function lengthOf(args: ArgumentsCamelCase<InferredOptionTypes<typeof lengthFlags>>): {
  games: number;
  expectedGames: number;
  sprt?: Sprt;
} {
  const sprt = args.sprt && { ...args.sprt, model: args.sprtModel, alpha: args.sprtAlpha, beta: args.sprtBeta };
  if (sprt) checkSprt(sprt);
  const games = args.games ?? (sprt ? DEFAULT_SPRT_GAMES : DEFAULT_GAMES);
  return { games, expectedGames: sprt && !args.games ? Infinity : games, sprt };
}
