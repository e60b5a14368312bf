import * as v from 'valibot';
import type { Game } from '../core/chess/game.ts';
import { UserError } from '../core/errors.ts';
import type { FixedLimits, Limits } from '../core/limits.ts';
import type { EngineHandle, EngineInfo, EngineSpec } from '../jobs/engine-handle.ts';
import { count, engineSpecEntries, fixedLimits } from '../jobs/schemas.ts';
import type { WorkerSlot } from '../jobs/worker-slot.ts';
import type { UciClient } from '../protocol/client/client.ts';
import type { SearchResult } from '../protocol/client/search-reader.ts';
import { makeTimeControl, type TimeControl } from './match/time-control.ts';

/** A player is an engine with its search limits. It is plain data, so that it can travel in a job. */
export interface Player extends EngineSpec {
  /** Results show this name, or else the engine's own `id name`. */
  name?: string;
  limits: FixedLimits;
  timeControl?: TimeControl;
}

export type NamedPlayer = Player & { name: string };

/** Job schemas validate a player with these entries. */
export const playerEntries = { ...engineSpecEntries, name: v.string(), limits: fixedLimits };

export interface PlayerSummary extends Pick<NamedPlayer, 'name' | 'engine' | 'options'> {
  /** The limits are described in words, such as "depth 5". */
  limits: string;
}

export function summarisePlayer({ name, engine, options, timeControl, limits }: NamedPlayer): PlayerSummary {
  const { depth, nodes, moveTimeMs } = limits;
  const phrases = [
    timeControl && `${makeTimeControl(timeControl)} s`,
    depth && `depth ${depth}`,
    nodes && `${nodes} nodes`,
    moveTimeMs && `${moveTimeMs} ms a move`,
  ];
  return { name, engine, options, limits: phrases.filter(Boolean).join(', ') };
}

/** After `stop`, an engine has this long to move before it counts as hung. */
const STOP_WAIT_MS = 2000;

/**
 * Searches to the player's fixed limits. A hang throws an `EngineFailure`. An engine that only needs longer for its
 * depth or nodes is not at fault, so that case throws a `UserError`, which ends the whole run. The engine is told of
 * `shownClocks`, but is not held to them.
 */
export async function searchWithoutClock(
  client: UciClient,
  { spec, launch: { hangTimeoutMs } }: Pick<EngineHandle<Player>, 'spec' | 'launch'>,
  game: Game,
  shownClocks: Limits = {},
): Promise<SearchResult> {
  const limits = { ...shownClocks, ...spec.limits };
  if (limits.moveTimeMs) return client.search(game, limits, { timeoutMs: limits.moveTimeMs + hangTimeoutMs });
  const hangTimeout = new AbortController();
  const timer = setTimeout(() => hangTimeout.abort(), hangTimeoutMs);
  const controls = { timeoutMs: hangTimeoutMs + STOP_WAIT_MS, signal: hangTimeout.signal };
  const result = await client.search(game, limits, controls).finally(() => clearTimeout(timer));
  if (!hangTimeout.signal.aborted) return result;
  throw new UserError(
    `${client.name} was still searching after ${hangTimeoutMs / 1000} s: raise --hang-timeout, or lower its depth or nodes`,
  );
}

export function namePlayer(player: Player, { name }: EngineInfo): NamedPlayer {
  return { ...player, name: player.name ?? name };
}

/** Returns the range of an engine's `UCI_Elo`. */
export function levelsOf({ name, options }: EngineInfo): { min: number; max: number } {
  const elo = options.find((option) => option.name === 'UCI_Elo');
  if (elo?.type !== 'spin') throw new UserError(`${name} has no UCI_Elo option`);
  return { min: elo.min, max: elo.max };
}

/** These options are set for one position only. They are empty unless the run matches each position's rating. */
export type Level = { UCI_LimitStrength?: boolean; UCI_Elo?: number };

export const levelSchema = v.strictObject({ UCI_LimitStrength: v.optional(v.boolean()), UCI_Elo: v.optional(count) });

/** Gives the handles of a player whose level the job will set, and then of the other engines. */
export function acquireAtLevel(
  slot: WorkerSlot,
  player: NamedPlayer,
  level: Level,
  others: readonly NamedPlayer[],
): Promise<EngineHandle<NamedPlayer>[]> {
  // The level is set after the engine has started, so the allowlist would not otherwise see it.
  slot.launch.allowlist?.({ engine: player.engine, options: level });
  // A level stays set in the process. The extra field keeps the slot from reusing that process for another kind of run.
  const spec = { ...player, hasLevel: level.UCI_LimitStrength !== undefined || level.UCI_Elo !== undefined };
  return slot.acquire<NamedPlayer>([spec, ...others]);
}
