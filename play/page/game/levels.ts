/** What a level means for an engine follows from what the engine declares. */
import type { OptionValues, SpinOption } from '../../../core/options.ts';
import type { EngineOffer, PageLimits } from '../../api.ts';
import { withDefaults } from '../../offers.ts';
import type { EnginePlayer } from './record.ts';

const ELO = 'UCI_Elo';
const LIMIT_STRENGTH = 'UCI_LimitStrength';
const GUI_OPTIONS = ['UCI_Opponent', 'MatchOpponent'];
const RATING_STEP = 100;
const FIRST_RATING = 1200;
/** In plies, from level 1 up. */
const DEPTHS = [1, 2, 3, 4, 6, 8, 11];
const FIRST_SEARCH_LEVEL = 2;
const SEARCH_TIME_MS = 2000;
/** An engine without a search answers when it is done, so this only bounds the wait. */
const ANSWER_TIME_MS = 60_000;

/** A search's levels go by depth, which reaches lower than its `UCI_Elo`. That stays among its options. */
function ratingOption({ options, searches }: EngineOffer): SpinOption | undefined {
  if (searches) return undefined;
  const elo = options.find(({ name }) => name === ELO);
  return elo?.type === 'spin' && options.some(({ name }) => name === LIMIT_STRENGTH) ? elo : undefined;
}

/** Weakest first, without full strength. None for an engine that has only one. */
export function levelsOf(offer: EngineOffer): number[] {
  const rating = ratingOption(offer);
  if (!rating) return offer.searches ? DEPTHS.map((_, index) => index + 1) : [];
  const count = 1 + Math.floor((rating.max - rating.min) / RATING_STEP);
  return Array.from({ length: count }, (_, index) => rating.min + index * RATING_STEP);
}

export function defaultPlayer(offer: EngineOffer): EnginePlayer {
  const wanted = ratingOption(offer) ? FIRST_RATING : FIRST_SEARCH_LEVEL;
  return { engine: offer.name, level: levelsOf(offer).find((level) => level >= wanted), options: {} };
}

export function levelName(offer: EngineOffer | undefined, level: number | undefined): string {
  if (!offer || levelsOf(offer).length === 0) return '';
  if (level === undefined) return 'full strength';
  return ratingOption(offer) ? `rated ${level}` : `level ${level}`;
}

export function levelMeaning(offer: EngineOffer, level: number | undefined): string {
  if (ratingOption(offer)) return level === undefined ? 'Plays its best.' : 'Imitates players of this rating.';
  if (level === undefined) return `Thinks for ${SEARCH_TIME_MS / 1000} seconds a move, or by the clock.`;
  const plies = DEPTHS[level - 1];
  return `Looks ${plies === 1 ? 'one half-move' : `up to ${plies} half-moves`} ahead, and at captures beyond.`;
}

/** The options that the form shows: not the level's own, those that only a GUI can fill in, or any without a choice. */
export function formOptions(offer: EngineOffer): EngineOffer['options'] {
  const hidden = [...GUI_OPTIONS, ...(ratingOption(offer) ? [ELO, LIMIT_STRENGTH] : [])];
  return offer.options.filter(
    (option) => !hidden.includes(option.name) && (option.type !== 'spin' || option.min < option.max),
  );
}

export function optionsFor(offer: EngineOffer, { level, options }: EnginePlayer): OptionValues {
  // A saved game may be older than the engine's list of options.
  const known = Object.entries(options).filter(([name]) => offer.options.some((option) => option.name === name));
  const strength = ratingOption(offer) && { [LIMIT_STRENGTH]: level !== undefined, ...(level && { [ELO]: level }) };
  return withDefaults(offer, { ...Object.fromEntries(known), ...strength });
}

export function limitsFor(offer: EngineOffer, { level }: EnginePlayer, clocks?: PageLimits): PageLimits {
  const depth = level === undefined || ratingOption(offer) ? undefined : DEPTHS[level - 1];
  if (depth !== undefined) return { ...clocks, depth, moveTimeMs: SEARCH_TIME_MS };
  return clocks ?? { moveTimeMs: offer.searches ? SEARCH_TIME_MS : ANSWER_TIME_MS };
}
