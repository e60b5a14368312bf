import { UserError } from '../core/errors.ts';
import type { FixedLimits } from '../core/limits.ts';
import type { EngineChoice, Introduction, Seat } from '../jobs/seat.ts';
import { makeTimeControl, type TimeControl } from './time-control.ts';

/** Who plays, as plain data. */
export interface Player extends EngineChoice {
  /** What results call it. Without one, the engine's own `id name`. */
  name?: string;
  limits: FixedLimits;
  timeControl?: TimeControl;
}

export type NamedPlayer = Player & { name: string };

/** A player as results show it. */
export interface PlayerSummary extends Pick<NamedPlayer, 'name' | 'engine' | 'options'> {
  /** In words. */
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

/** How long to wait for a move from a player that has no clock. */
export function searchTimeoutMs({ player, venue }: Seat<Player>): number {
  return (player.limits.moveTimeMs ?? 0) + venue.hangTimeoutMs;
}

export function namePlayer(player: Player, { name }: Introduction): NamedPlayer {
  return { ...player, name: player.name ?? name };
}

/** The range of an engine's `UCI_Elo`. */
export function levelsOf({ name, options }: Introduction): { min: number; max: number } {
  const elo = options.find((option) => option.name === 'UCI_Elo');
  if (elo?.type !== 'spin') throw new UserError(`${name} has no UCI_Elo option`);
  return { min: elo.min, max: elo.max };
}
