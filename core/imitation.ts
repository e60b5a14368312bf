/** The options that the engines which imitate people share. */
import type { Position } from './chess/position.ts';
import { type CheckOption, type OptionValues, optionValue, type SpinOption, type StringOption } from './options.ts';
import { Random } from './random.ts';

export const SEED: SpinOption = {
  name: 'Seed',
  description: 'Makes the same game get the same move. With 0 every draw is fresh.',
  type: 'spin',
  default: 0,
  min: 0,
  max: 2 ** 31 - 1,
};

export const MATCH_OPPONENT: CheckOption = {
  name: 'MatchOpponent',
  description: 'Imitates the rating in `UCI_Opponent`, when that has one.',
  type: 'check',
  default: false,
};

export const OPPONENT: StringOption = {
  name: 'UCI_Opponent',
  description: 'Set by the client: title, rating, `human` or `computer`, and name, such as `none 1450 human Ann`.',
  type: 'string',
  default: '',
};

/** Gives the opponent's rating, within the range of the engine's `UCI_Elo`, if the engine is to match it. */
export function matchedRating(options: OptionValues, { min, max }: SpinOption): number | undefined {
  if (!optionValue(options, MATCH_OPPONENT)) return undefined;
  // The rating is the second word, and is `none` or 0 when unknown.
  const rating = Number(optionValue(options, OPPONENT).trim().split(/\s+/)[1]);
  return rating > 0 ? Math.max(min, Math.min(max, rating)) : undefined;
}

/** With a `Seed`, the draws for a move depend only on the position and the length of the game. */
export function randomForMove(options: OptionValues, position: Position): Random {
  const seed = optionValue(options, SEED) || Math.floor(Math.random() * 2 ** 32);
  return new Random(seed, position.keyLo, position.keyHi, position.ply);
}
