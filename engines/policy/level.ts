/** A level sets the rating that the engine imitates, and the temperature at which it samples moves. */

import { matchedRating } from '../../core/imitation.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { ELO, LIMIT_STRENGTH, TEMPERATURE } from './options.ts';

export interface Level {
  /** Without a rating, the engine plays its best. */
  rating?: number;
  /** Without a temperature, the engine picks from the shortlist. */
  temperature?: number;
}

/**
 * A weak player's likeliest move is seldom a blunder, because the blunders are many and each is unlikely. The rating
 * alone therefore weakens play too little, so the lower levels also sample at a higher temperature. docs/policy.md
 * gives the measured strength of these levels.
 */
const TEMPERATURES = [
  { rating: 800, temperature: 1 },
  { rating: 1200, temperature: 0.8 },
  { rating: 1600, temperature: 0.6 },
  { rating: 2000, temperature: 0.35 },
  { rating: 2400, temperature: 0.1 },
];

function temperatureFor(rating: number): number {
  const above = Math.max(
    1,
    TEMPERATURES.findIndex((point) => point.rating >= rating),
  );
  const [low, high] = [TEMPERATURES[above - 1], TEMPERATURES[above]];
  return low.temperature + ((high.temperature - low.temperature) * (rating - low.rating)) / (high.rating - low.rating);
}

export function levelOf(options: OptionValues): Level {
  const rating =
    matchedRating(options, ELO) ?? (optionValue(options, LIMIT_STRENGTH) ? optionValue(options, ELO) : undefined);
  const asked = Number.parseFloat(optionValue(options, TEMPERATURE));
  if (!Number.isNaN(asked)) return { rating, temperature: asked };
  return { rating, temperature: rating === undefined ? undefined : temperatureFor(rating) };
}
