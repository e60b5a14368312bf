/** An engine's strength on the board is one number, its level: a step of a ladder of depths, or a rating. */
import type { OptionValues, SpinOption } from '../../../core/options.ts';
import type { EngineDescriptor, PageLimits } from '../../api.ts';
import { withDefaults } from '../../descriptors.ts';
import type { EnginePlayer, Player } from './record.ts';

const ELO = 'UCI_Elo';
const LIMIT_STRENGTH = 'UCI_LimitStrength';
/** The form leaves out the options that the level sets, and those that only a GUI or a match can fill in. */
const HIDDEN_OPTIONS = [ELO, LIMIT_STRENGTH, 'UCI_Opponent', 'MatchOpponent'];
const RATING_STEP = 100;
const FIRST_RATING = 1200;
/** The search depth in plies of each level from 1 up. Any higher level is a rating. */
const DEPTHS = [1, 2, 3, 4, 6, 8, 11];
const FIRST_SEARCH_LEVEL = 2;
const SEARCH_TIME_MS = 2000;
/** An engine without a search answers when it is done, so this only bounds the wait. */
const ANSWER_TIME_MS = 60_000;

export type Scale = 'depth' | 'rating';

function ratingOption({ options }: EngineDescriptor): SpinOption | undefined {
  const elo = options.find(({ name }) => name === ELO);
  return elo?.type === 'spin' ? elo : undefined;
}

function canLimitStrength({ options }: EngineDescriptor): boolean {
  return options.some(({ name }) => name === LIMIT_STRENGTH);
}

/** An engine that has a rating, no switch for it and no search always plays at a rating. */
export function hasFullStrength(descriptor: EngineDescriptor): boolean {
  return descriptor.searches || !ratingOption(descriptor) || canLimitStrength(descriptor);
}

/** Depth comes first where an engine has both scales, because it reaches lower than a search's `UCI_Elo`. */
export function scalesOf(descriptor: EngineDescriptor): Scale[] {
  return [...(descriptor.searches ? ['depth' as const] : []), ...(ratingOption(descriptor) ? ['rating' as const] : [])];
}

export function scaleOf(level: number): Scale {
  return level > DEPTHS.length ? 'rating' : 'depth';
}

/** The levels of a scale, weakest first. Full strength is not among them. */
export function levelsOf(descriptor: EngineDescriptor, scale: Scale): number[] {
  const rating = ratingOption(descriptor);
  if (scale === 'depth' || !rating) return DEPTHS.map((_, index) => index + 1);
  const count = 1 + Math.floor((rating.max - rating.min) / RATING_STEP);
  return Array.from({ length: count }, (_, index) => rating.min + index * RATING_STEP);
}

export function firstLevel(descriptor: EngineDescriptor, scale: Scale): number | undefined {
  const wanted = scale === 'rating' ? FIRST_RATING : FIRST_SEARCH_LEVEL;
  return levelsOf(descriptor, scale).find((level) => level >= wanted);
}

/** The rating that these option values, on top of the command line's, limit the engine to. */
function ratingSetBy(descriptor: EngineDescriptor, options: OptionValues): number | undefined {
  const values = withDefaults(descriptor, options);
  const isLimited = values[LIMIT_STRENGTH] === true || !hasFullStrength(descriptor);
  return ratingOption(descriptor) && isLimited ? Number(values[ELO]) : undefined;
}

export function defaultPlayer(descriptor: EngineDescriptor): EnginePlayer {
  const [scale] = scalesOf(descriptor);
  const level = ratingSetBy(descriptor, {}) ?? (scale && firstLevel(descriptor, scale));
  return { engine: descriptor.name, level, options: {} };
}

export function findDescriptor(engines: readonly EngineDescriptor[], player: Player): EngineDescriptor | undefined {
  return engines.find(({ name }) => name === player?.engine);
}

/** Version 1 of the storage let a player have a rating among its options. That rating becomes its level. */
export function withOneStrength(engines: readonly EngineDescriptor[], player: EnginePlayer): EnginePlayer {
  const descriptor = findDescriptor(engines, player);
  const { [ELO]: rating, [LIMIT_STRENGTH]: isLimited, ...options } = player.options;
  if (!descriptor || (rating ?? isLimited) === undefined) return player;
  return { ...player, level: ratingSetBy(descriptor, player.options) ?? player.level, options };
}

export function levelName(descriptor: EngineDescriptor | undefined, level: number | undefined): string {
  if (!descriptor || scalesOf(descriptor).length === 0) return '';
  if (level === undefined) return 'full strength';
  return scaleOf(level) === 'rating' ? `rated ${level}` : `level ${level}`;
}

/** The level is empty for the user, and for an engine that has only one strength. */
export function describePlayer(engines: readonly EngineDescriptor[], player: Player): [name: string, level: string] {
  return [player?.engine ?? 'You', levelName(findDescriptor(engines, player), player?.level)];
}

export function levelMeaning(descriptor: EngineDescriptor, level: number | undefined): string {
  if (!descriptor.searches) return level === undefined ? 'Plays its best.' : 'Imitates players of this rating.';
  if (level === undefined) return `Thinks for ${SEARCH_TIME_MS / 1000} seconds a move, or by the clock.`;
  if (scaleOf(level) === 'rating') return "Plays at this rating on the engine's own scale, which is not a human one.";
  const plies = DEPTHS[level - 1];
  return `Looks ${plies === 1 ? 'one half-move' : `up to ${plies} half-moves`} ahead, and at captures beyond.`;
}

/** The options that the form shows. A number with only one possible value is left out. */
export function formOptions(descriptor: EngineDescriptor): EngineDescriptor['options'] {
  return descriptor.options.filter(
    (option) => !HIDDEN_OPTIONS.includes(option.name) && (option.type !== 'spin' || option.min < option.max),
  );
}

export function optionsFor(descriptor: EngineDescriptor, { level, options }: EnginePlayer): OptionValues {
  // A saved game may name an option that the engine no longer has.
  const known = Object.entries(options).filter(([name]) => descriptor.options.some((option) => option.name === name));
  const isRated = level !== undefined && scaleOf(level) === 'rating';
  const strength = ratingOption(descriptor) && {
    ...(canLimitStrength(descriptor) && { [LIMIT_STRENGTH]: isRated }),
    ...(isRated && { [ELO]: level }),
  };
  return withDefaults(descriptor, { ...Object.fromEntries(known), ...strength });
}

export function limitsFor(descriptor: EngineDescriptor, { level }: EnginePlayer, clocks?: PageLimits): PageLimits {
  if (level !== undefined && scaleOf(level) === 'depth') {
    return { ...clocks, depth: DEPTHS[level - 1], moveTimeMs: SEARCH_TIME_MS };
  }
  return clocks ?? { moveTimeMs: descriptor.searches ? SEARCH_TIME_MS : ANSWER_TIME_MS };
}
