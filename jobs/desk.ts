import { type EngineChoice, Seat, type Venue } from './seat.ts';

/** A place for one job at a time. It keeps a job's engines running, since the next one most likely wants the same. */
export class Desk {
  private seats = new Map<string, Seat>();
  private readonly closing = new AbortController();

  constructor(readonly venue: Venue) {}

  /** Aborts once the desk is closed. */
  get signal(): AbortSignal {
    return this.closing.signal;
  }

  /** A seat for each of the players, who must differ in something, if only in name. Any other engine is ended. */
  async seat<Player extends EngineChoice>(players: readonly Player[]): Promise<Seat<Player>[]> {
    this.signal.throwIfAborted();
    const former = this.seats;
    const keys = players.map((player) => JSON.stringify(player));
    this.seats = new Map(keys.map((key, at) => [key, former.get(key) ?? new Seat(players[at], this.venue)]));
    const seats = keys.map((key) => this.seats.get(key) as Seat<Player>);
    await Promise.all([...former].map(([key, seat]) => (keys.includes(key) ? undefined : seat.close())));
    return seats;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.seats.values()].map((seat) => seat.close()));
  }
}
