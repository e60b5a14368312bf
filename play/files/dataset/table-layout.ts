/** Finds a table's position and move columns, and turns the user's edits into cells in the table's own notation. */

import { parseFen } from '../../../core/chess/fen.ts';
import { makeSan } from '../../../core/chess/san.ts';
import { makeUci, parseUci } from '../../../core/chess/uci-move.ts';
import { MOVES_4096 } from '../../../core/encoding/move-index.ts';
import { UserError } from '../../../core/errors.ts';
import { type CsvDialect, csvDialectOf } from '../../../data/formats/csv.ts';
import { ColumnPlanner } from '../../../data/table/column-plan.ts';
import { type Field, isKnownColumn, normalizeColumnName } from '../../../data/table/columns.ts';
import { isMissing, moveListOf } from '../../../data/table/fields.ts';
import { SAMPLE_ROWS } from '../../../data/table/table.ts';
import type { DatasetRow, RowCells, RowEdit } from '../../dataset-api.ts';
import { readRow, splitRawCells, unquoteCell } from '../../dataset-rows.ts';
import type { SourceRow, SourceTable } from './source-table.ts';

/** The name of the column that is added to a table without moves. */
export const NEW_MOVE_COLUMN = 'best';

const UCI_MOVE = /^[a-h][1-8][a-h][1-8][qrbn]?$/i;
/** A column of this name holds the moves, however many of its cells are mistyped. */
const CERTAIN_MOVE_NAMES = ['bestuci', 'best', 'bestmove', 'bm'];

type Notation = 'uci' | 'san' | 'index';
export type NewCell = string | number | string[] | undefined;
/** New cells by the index of their column. `undefined` empties a cell. */
export type CellChanges = Map<number, NewCell>;

/** The columns of one header, counted from 0. An optional column that the table lacks is -1. */
interface Columns {
  fen: number;
  /** If the table has no moves, this is one past the last column. */
  move: number;
  ply?: number;
  notation: Notation;
  /** Whether the move cells are lists, as JSON and Parquet can hold. */
  hasListCells: boolean;
  /** The column that repeats the move as its index among the 4096. */
  moveIndex: number;
  variant: number;
  evals: number;
}

function textOf(cell: unknown): string {
  return Array.isArray(cell) ? cell.join(' ') : String(cell ?? '');
}

/** Returns the notation of most of a column's moves. For an empty column, the name decides. */
function notationOf(name: string, cells: unknown[]): Notation {
  const moves = cells.flatMap((cell) => moveListOf(textOf(cell), name)[0] ?? []);
  if (moves.length === 0) return ['san', 'bm'].includes(normalizeColumnName(name)) ? 'san' : 'uci';
  const isMostly = (pattern: RegExp): boolean => 2 * moves.filter((move) => pattern.test(move)).length > moves.length;
  return isMostly(/^\d+$/) ? 'index' : isMostly(UCI_MOVE) ? 'uci' : 'san';
}

/** Returns the best move of the deepest analysis in Lichess's nested evaluations. */
function bestLineOf(evals: unknown): string {
  const analyses = Array.isArray(evals) ? evals.toSorted((a, b) => Number(b?.depth) - Number(a?.depth)) : [];
  return textOf(analyses[0]?.pvs?.[0]?.line).split(' ')[0];
}

export class TableLayout {
  private readonly planner: ColumnPlanner;
  private readonly known = new WeakMap<readonly string[], Columns>();

  private constructor(
    private readonly table: SourceTable,
    private readonly sample: SourceRow[],
    /** The first header's names. */
    readonly names: readonly string[],
    readonly dialect?: CsvDialect,
  ) {
    this.planner = new ColumnPlanner(table.path, sample, { labels: ['move'], onNotice: () => {} });
  }

  static async of(table: SourceTable): Promise<TableLayout> {
    let sample: SourceRow[] = [];
    for await (const rows of table.batches(isKnownColumn)) {
      sample = sample.concat(rows.slice(0, SAMPLE_ROWS - sample.length));
      if (sample.length === SAMPLE_ROWS) break;
    }
    const dialect = table.format === 'csv' ? await csvDialectOf(table.path) : undefined;
    const names = sample[0]?.names ?? dialect?.names;
    if (!names) throw new UserError(`${table.path} holds no position`);
    return new TableLayout(table, sample, names, dialect);
  }

  columnsOf(names: readonly string[]): Columns {
    const columns = this.known.get(names) ?? this.findColumns(names);
    this.known.set(names, columns);
    return columns;
  }

  /** Whether edits with moves make the table one column wider. */
  lacksMoveColumn(names: readonly string[]): boolean {
    return this.columnsOf(names).move === names.length;
  }

  read(row: SourceRow): DatasetRow {
    const cells = this.cellsOf(row);
    if (!row.fault) return readRow(cells);
    const { text = '', fault: cause, names } = row;
    if (!this.dialect) return { flaw: { part: 'fen', cause, cells: { ...cells, fen: text } } };
    const { fen: fenColumn, move: moveColumn } = this.columnsOf(names);
    const layout = { delimiter: this.dialect.delimiter, columnCount: names.length, fenColumn, moveColumn };
    return { flaw: { part: 'line', cause, cells, text, layout } };
  }

  /** If the edit corrects a whole CSV line, this returns the row that the new line makes, and otherwise the same row. */
  withCorrectedLine(row: SourceRow, { correction }: RowEdit): SourceRow {
    if (!row.fault || !this.dialect || correction === undefined) return row;
    const cells = splitRawCells(correction, this.dialect.delimiter).map(unquoteCell);
    return { ...row, cells, fault: undefined, text: correction };
  }

  /** The cells that an edit changes in a row, which has been through `withCorrectedLine`. */
  changesTo(row: SourceRow, edit: RowEdit): CellChanges {
    const changes: CellChanges = edit.keepsMove ? new Map() : this.moveCells(row, edit);
    const isLineCorrected = row.text !== undefined && !row.fault;
    if (edit.correction !== undefined && !isLineCorrected) {
      changes.set(this.columnsOf(row.names).fen, edit.correction.trim().replace(/\s+/g, ' '));
    }
    return changes;
  }

  /** Lichess's nested evaluations become text in another format, so their best move needs a cell of its own. */
  nestedMove({ names, cells }: SourceRow): CellChanges {
    const { move, evals } = this.columnsOf(names);
    return new Map(evals >= 0 && isMissing(cells[move]) ? [[move, bestLineOf(cells[evals])]] : []);
  }

  /** The cells of a row that the user added. Its other cells are empty. */
  newRow(names: readonly string[], edit: RowEdit): CellChanges {
    return this.moveCells({ line: 0, names, cells: [] }, edit).set(this.columnsOf(names).fen, edit.fen);
  }

  private moveCells(row: SourceRow, { fen, best }: RowEdit): CellChanges {
    const columns = this.columnsOf(row.names);
    const cells = this.cellsOf(row);
    const position = parseFen(fen, { chess960: cells.chess960 });
    const move = best ? parseUci(position, best) : undefined;
    const changes: CellChanges = new Map();
    if (move === undefined && columns.move === row.names.length) return changes;
    const spellings = move !== undefined && {
      uci: makeUci(move, position.chess960),
      san: makeSan(position, move),
      index: MOVES_4096.indexOf(position, move),
    };
    if (columns.moveIndex >= 0) changes.set(columns.moveIndex, spellings ? spellings.index : undefined);
    const cell = spellings ? spellings[columns.notation] : undefined;
    if (columns.ply === undefined && !columns.hasListCells) return changes.set(columns.move, cell);
    // The rest of a line followed from the old move, so it is dropped with that move.
    const line = [...moveListOf(cells.move, 'moves').slice(0, columns.ply ?? 0), ...(spellings ? [String(cell)] : [])];
    return changes.set(columns.move, columns.hasListCells ? line : line.join(' ') || undefined);
  }

  private cellsOf({ names, cells }: SourceRow): RowCells {
    const { fen, move, ply, variant, evals } = this.columnsOf(names);
    return {
      fen: textOf(cells[fen]),
      move: textOf(cells[move]) || bestLineOf(cells[evals]),
      ply,
      chess960: textOf(cells[variant]).includes('960') || undefined,
    };
  }

  private findColumns(names: readonly string[]): Columns {
    const plan = this.planner.plan(names);
    if (plan.length === 0) throw new UserError(`${this.table.path} has no key or column named fen`);
    const planned = (field: Field): number | undefined => plan.find((column) => column.field === field)?.index;
    const plainNames = names.map(normalizeColumnName);
    const named = CERTAIN_MOVE_NAMES.map((name) => plainNames.indexOf(name)).find((index) => index >= 0);
    const line = planned('solution') ?? planned('puzzleMoves') ?? planned('line');
    const move = planned('best') ?? line ?? named ?? names.length;
    // EPD's `bm` may list several moves, of which the editor shows the first.
    const isList = move === line || this.table.format === 'epd';
    const cells = this.sample
      .map((row) => row.cells[row.names.indexOf(names[move])])
      .filter((cell) => !isMissing(cell));
    return {
      fen: plan[0].index,
      move,
      ply: isList ? Number(move === planned('puzzleMoves') && move !== planned('best')) : undefined,
      notation: notationOf(names[move] ?? NEW_MOVE_COLUMN, cells),
      hasListCells: cells.some(Array.isArray),
      moveIndex: names.indexOf(names[move] === 'best_uci' ? 'best' : 'best_index'),
      variant: plainNames.indexOf('variant'),
      evals: planned('evals') ?? -1,
    };
  }
}
