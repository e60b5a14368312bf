import pLimit from 'p-limit';
import { type NamedPlayer, Seat, type Venue } from '../player.ts';
import { withPool } from '../pool.ts';
import type { GameJob, GameRecord } from './game.ts';
import { playGame } from './play-game.ts';

export interface GameRunner extends Venue {
  concurrency: number;
  /** Drops the games in play. Those that have ended are still handed in. */
  signal: AbortSignal;
}

/** A place for one game at a time, which keeps its players' processes between games. */
class Table {
  private readonly seats = new Map<string, Seat>();

  constructor(private readonly venue: Venue) {}

  play(job: GameJob): Promise<GameRecord> {
    return playGame(job, [this.seatOf(job.players[0]), this.seatOf(job.players[1])]);
  }

  async close(): Promise<void> {
    await Promise.all([...this.seats.values()].map((seat) => seat.close()));
  }

  /** A match's two players differ in name. */
  private seatOf(player: NamedPlayer): Seat {
    const seat = this.seats.get(player.name) ?? new Seat(player, this.venue);
    this.seats.set(player.name, seat);
    return seat;
  }
}

/** Plays one match's games on this machine, hands each in as it ends, and leaves no process behind. */
export function playGames(
  jobs: readonly GameJob[],
  runner: GameRunner,
  handIn: (job: GameJob, record: GameRecord) => Promise<void>,
): Promise<void> {
  const createTable = (): Table => new Table(runner);
  return withPool(runner, createTable, async (tables, isClosed) => {
    const idle = [...tables];
    await pLimit(tables.length).map(jobs, async (job) => {
      if (isClosed()) return;
      const table = idle.pop() as Table;
      const record = await table.play(job).catch((error) => (isClosed() ? undefined : Promise.reject(error)));
      idle.push(table);
      if (record && !isClosed()) await handIn(job, record);
    });
  });
}
