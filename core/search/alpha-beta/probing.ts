import type { Position } from '../../chess/position.ts';
import { type OptionValues, optionValue } from '../../options.ts';
import { FIFTY_MOVE_RULE, PROBE_DEPTH, PROBE_LIMIT } from '../../syzygy/options.ts';
import { probeWdl } from '../../syzygy/probe.ts';
import { CURSED_WIN, WIN } from '../../syzygy/table.ts';
import type { TableSet } from '../../syzygy/table-set.ts';
import { DRAW, INFINITE, TABLEBASE_WIN } from '../score.ts';

export const NOT_IN_TABLES = INFINITE;

/** Reads the WDL tables for one search, as its options say. */
export class Prober {
  hits = 0;
  /** Positions with at most this many men are probed. */
  readonly men: number;
  private readonly minDepth: number;
  private readonly leastWin: number;

  constructor(
    private readonly tables: TableSet,
    options: OptionValues,
  ) {
    this.men = Math.min(tables.maxMen, optionValue(options, PROBE_LIMIT));
    this.minDepth = optionValue(options, PROBE_DEPTH);
    this.leastWin = optionValue(options, FIFTY_MOVE_RULE) ? WIN : CURSED_WIN;
  }

  /** Scores a position that a capture or a pawn move has just reached. A nearer win scores higher. */
  score(position: Position, depth: number, ply: number): number {
    const wdl =
      depth < this.minDepth && position.pieceCount === this.men ? Number.NaN : probeWdl(this.tables, position);
    if (Number.isNaN(wdl)) return NOT_IN_TABLES;
    this.hits++;
    if (Math.abs(wdl) < this.leastWin) return DRAW;
    return wdl > 0 ? TABLEBASE_WIN - ply : ply - TABLEBASE_WIN;
  }
}
