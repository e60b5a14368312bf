import { UserError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import type { OptionValues } from '../core/options.ts';
import { resolveCommand } from '../engines/resolve-command.ts';
import { UciClient } from '../protocol/client.ts';
import { makeTimeControl, type TimeControl } from './time-control.ts';

/** Limits that are the same for every move. */
export type FixedLimits = Pick<Limits, 'depth' | 'nodes' | 'moveTimeMs'>;

/** Who plays, as plain data. */
export interface Player {
  /** An engine's name or a UCI command line, as the user gave it. */
  engine: string;
  /** What results call it. Without one, the engine's own `id name`. */
  name?: string;
  options: OptionValues;
  limits: FixedLimits;
  timeControl?: TimeControl;
}

/** What depends on the machine that engines run on, and not on what they are asked. */
export interface Venue {
  /** Where Stockfish is, if not in a place that `findStockfish` knows. */
  stockfish?: string;
  /** An engine has hung if it is this late with a reply that no clock bounds. */
  hangTimeoutMs: number;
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

/** What one of our engines has said about why it cannot play. */
export function reportedError(client: UciClient): string | undefined {
  return client.messages.findLast((message) => message.startsWith('error:'))?.replace(/^error:\s*/, '');
}

/** Keeps a player's process from one game to the next, and starts another when it has died. */
export class Seat {
  private client?: Promise<UciClient | undefined>;
  private readonly closing = new AbortController();

  constructor(
    readonly player: Player,
    readonly venue: Venue,
  ) {}

  /** The engine, ready for a new game. One call at a time. */
  async newGame(): Promise<UciClient> {
    let client = await this.client;
    if (!client?.isAlive) {
      const starting = this.start();
      this.client = starting.catch(() => undefined);
      client = await starting;
    }
    await client.newGame(this.venue.hangTimeoutMs);
    return client;
  }

  /** Ends the process for good. Whatever waits on it fails. */
  async close(): Promise<void> {
    this.closing.abort();
    await (await this.client)?.close();
  }

  private async start(): Promise<UciClient> {
    const { signal } = this.closing;
    signal.throwIfAborted();
    const command = resolveCommand(this.player.engine, this.venue.stockfish);
    return UciClient.start(command, this.player.options, this.venue.hangTimeoutMs, signal);
  }
}

/** How long to wait for a move from a player that has no clock. */
export function searchTimeoutMs({ player, venue }: Seat): number {
  return (player.limits.moveTimeMs ?? 0) + venue.hangTimeoutMs;
}

/**
 * Starts a player once, so that a wrong command, option or model is refused before any result is recorded.
 * The client is closed, and is good for the engine's name and options.
 */
export async function introduce(player: Player, venue: Venue): Promise<Pick<UciClient, 'name' | 'options'>> {
  const command = resolveCommand(player.engine, venue.stockfish);
  const client = await UciClient.start(command, player.options, venue.hangTimeoutMs);
  await client.close();
  const error = reportedError(client);
  if (error) throw new UserError(`${client.name} cannot play: ${error}`);
  return client;
}

export async function namePlayer(player: Player, venue: Venue): Promise<NamedPlayer> {
  const { name } = await introduce(player, venue);
  return { ...player, name: player.name ?? name };
}

/** The range of a player's `UCI_Elo`. */
export async function levelsOf(player: Player, venue: Venue): Promise<{ min: number; max: number }> {
  const { name, options } = await introduce(player, venue);
  const elo = options.find((option) => option.name === 'UCI_Elo');
  if (elo?.type !== 'spin') throw new UserError(`${name} has no UCI_Elo option`);
  return { min: elo.min, max: elo.max };
}
