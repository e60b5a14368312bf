import { type Move, NO_MOVE } from '../chess/move.ts';
import type { Position } from '../chess/position.ts';
import { UserError } from '../errors.ts';
import type { OpenFile } from '../files.ts';
import { decodeMove, ENTRY_BYTES, MOVE_AT, polyglotKey, WEIGHT_AT } from './format.ts';

export interface BookMove {
  move: Move;
  weight: number;
}

/** A book has no header, so this many of its entries are checked for their order. */
const ENTRIES_CHECKED = 64;

/** Looks positions up in a Polyglot book by binary search, so that a large book is never read whole. */
export class PolyglotBook {
  private readonly length: number;

  /** Throws a `UserError` unless the file looks like a book. */
  constructor(private readonly file: OpenFile) {
    this.length = file.size / ENTRY_BYTES;
    if (this.length === 0) throw new UserError('it is empty');
    const keyAt = (sample: number): bigint =>
      this.entry(Math.floor((sample * this.length) / ENTRIES_CHECKED)).getBigUint64(0);
    const isBook =
      Number.isInteger(this.length) &&
      Array.from({ length: ENTRIES_CHECKED - 1 }).every((_, sample) => keyAt(sample) <= keyAt(sample + 1));
    if (!isBook) throw new UserError('it is not a Polyglot .bin book, or it is cut short');
  }

  /** Gives the legal moves in the book's order. A weight of zero marks a move as deleted. */
  movesIn(position: Position, startFen?: string): BookMove[] {
    const key = polyglotKey(position, startFen);
    let first = 0;
    for (let end = this.length; first < end; ) {
      const middle = Math.floor((first + end) / 2);
      if (this.entry(middle).getBigUint64(0) < key) first = middle + 1;
      else end = middle;
    }
    const moves: BookMove[] = [];
    for (let at = first; at < this.length; at++) {
      const entry = this.entry(at);
      if (entry.getBigUint64(0) !== key) break;
      moves.push({ move: decodeMove(position, entry.getUint16(MOVE_AT)), weight: entry.getUint16(WEIGHT_AT) });
    }
    return moves.filter(({ move, weight }) => move !== NO_MOVE && weight > 0);
  }

  close(): void {
    this.file.close();
  }

  private entry(index: number): DataView {
    return new DataView(this.file.read(index * ENTRY_BYTES, ENTRY_BYTES).buffer);
  }
}
