/** Counts the moves of games, and writes them as a Polyglot book. */
import { NO_MOVE } from '../../core/chess/move.ts';
import type { ReplayedGame } from '../../core/chess/pgn-replay.ts';
import { type Color, WHITE } from '../../core/chess/pieces.ts';
import { UserError } from '../../core/errors.ts';
import { ENTRY_BYTES, encodeMove, MAX_WEIGHT, MOVE_AT, polyglotKey, WEIGHT_AT } from '../../core/polyglot/format.ts';

/** Counting this many moves takes about 1.5 GB. Three million games have fewer in their first 24 plies. */
const MAX_MOVES = 20_000_000;
/** One `Map` holds only 2^24 entries, so there is one for each first byte of the key. */
const SHARDS = 256;
/** A tally is `games * POINTS_PER_GAME + points`, which stays exact for 60 million games. */
const POINTS_PER_GAME = 2 ** 27;

export const WEIGHINGS = ['games', 'results'] as const;

export interface BookSettings {
  plies: number;
  /** A move needs this many games to enter the book. */
  minGames: number;
  /** By results, a win counts 2, a loss nothing, and any other game 1. */
  weigh: (typeof WEIGHINGS)[number];
  /** Only this side's moves are kept. */
  color?: Color;
}

export interface MadeBook {
  bytes: Uint8Array;
  positions: number;
  moves: number;
}

export class BookMaker {
  /** The tallies are keyed by the position's key, followed by the move's 16 bits. */
  private readonly shards = Array.from({ length: SHARDS }, () => new Map<bigint, number>());
  private moves = 0;

  constructor(private readonly settings: BookSettings) {}

  /** The game's position is unwound in the process. */
  add({ position, moves, tags, result = 0 }: ReplayedGame): void {
    const { plies, color } = this.settings;
    const ids = new Map<bigint, Color>();
    while (position.ply > 0) {
      position.undo();
      const move = moves[position.ply];
      if (position.ply >= plies || move === NO_MOVE || position.side !== (color ?? position.side)) continue;
      // A move that a game repeats counts once.
      ids.set((polyglotKey(position, tags.get('FEN')) << 16n) | BigInt(encodeMove(move)), position.side);
    }
    for (const [id, side] of ids) {
      const shard = this.shards[Number(id >> 72n)];
      const tally = shard.get(id);
      if (tally === undefined && ++this.moves > MAX_MOVES) {
        throw new UserError(`the games have over ${MAX_MOVES / 1e6} million different moves: lower --plies`);
      }
      shard.set(id, (tally ?? 0) + POINTS_PER_GAME + 1 + (side === WHITE ? result : -result));
    }
  }

  finish(): MadeBook {
    const view = new DataView(new ArrayBuffer(this.moves * ENTRY_BYTES));
    let end = 0;
    let positions = 0;
    for (const shard of this.shards) {
      let key: bigint | undefined;
      let scale = 1;
      for (const entry of this.entriesOf(shard)) {
        if (entry.key !== key) {
          key = entry.key;
          positions++;
          // A position's first move is its heaviest.
          scale = Math.min(1, MAX_WEIGHT / entry.weight);
        }
        view.setBigUint64(end, key);
        view.setUint16(end + MOVE_AT, entry.move);
        view.setUint16(end + WEIGHT_AT, Math.max(1, Math.round(scale * entry.weight)));
        end += ENTRY_BYTES;
      }
    }
    return { bytes: new Uint8Array(view.buffer, 0, end), positions, moves: end / ENTRY_BYTES };
  }

  private entriesOf(shard: Map<bigint, number>): { key: bigint; move: number; weight: number }[] {
    const { minGames, weigh } = this.settings;
    return Array.from(shard, ([id, tally]) => {
      const games = Math.floor(tally / POINTS_PER_GAME);
      const weight = games < minGames ? 0 : weigh === 'games' ? games : tally % POINTS_PER_GAME;
      return { key: id >> 16n, move: Number(id & 0xffffn), weight };
    })
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => Number(a.key - b.key) || b.weight - a.weight || a.move - b.move);
  }
}
