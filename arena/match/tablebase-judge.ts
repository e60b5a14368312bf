/** Ends a game as soon as the tablebases know its result. */
import { parseFen } from '../../core/chess/fen.ts';
import { FIFTY_MOVES_IN_PLIES } from '../../core/chess/outcome.ts';
import { WHITE } from '../../core/chess/pieces.ts';
import { UserError } from '../../core/errors.ts';
import { fitsTables, probeDtz, probeWdl } from '../../core/syzygy/probe.ts';
import { WIN } from '../../core/syzygy/table.ts';
import { TableSet } from '../../core/syzygy/table-set.ts';
import { nodeFiles } from '../../runtime/node/files.ts';
import type { GameResult } from './game.ts';

const opened = new Map<string, TableSet>();

/** All the games of a process share the tables. Throws a `UserError` for a folder that has none. */
export function openTables(folders: string): TableSet {
  const tables = opened.get(folders) ?? new TableSet(folders, nodeFiles, console.error);
  if (tables.maxMen === 0 || tables.faults.length > 0) {
    throw new UserError(tables.faults[0] ?? `--syzygy needs folders with .rtbw files, and ${folders} has none`);
  }
  opened.set(folders, tables);
  return tables;
}

/** Gives `undefined` for a position that is not in the tables, or whose win may or may not come within fifty moves. */
export function tablebaseVerdict(tables: TableSet, fen: string): GameResult | undefined {
  const position = parseFen(fen);
  const wdl = fitsTables(tables, position) ? probeWdl(tables, position) : Number.NaN;
  if (Math.abs(wdl) < WIN) return '1/2-1/2';
  if (Number.isNaN(wdl)) return undefined;
  const { halfmoveClock, side } = position;
  const plies = halfmoveClock === 0 ? 0 : halfmoveClock + Math.abs(probeDtz(tables, position));
  if (plies > FIFTY_MOVES_IN_PLIES) return '1/2-1/2';
  // A distance may be one too small, so a win on the very last ply is played out.
  if (!(plies < FIFTY_MOVES_IN_PLIES)) return undefined;
  return wdl > 0 === (side === WHITE) ? '1-0' : '0-1';
}
