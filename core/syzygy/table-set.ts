/** Finds the tables in the user's folders, and opens each when a position first needs it. */
import { BLACK, type Color, KING, makePiece, PAWN, parsePiece, pieceLetter, typeOf, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { messageOf, quote } from '../errors.ts';
import type { FileSystem, OpenFile } from '../files.ts';
import { MAX_MEN } from './options.ts';
import { PageCache, PagedFile } from './pages.ts';
import { Table, type TableKind } from './table.ts';

const FILE_NAME = /(?:^|[\\/])(K[QRBNP]*)v(K[QRBNP]*)\.(rtb[wz])$/i;
/** A colon after a lone letter belongs to a Windows drive. */
const FOLDER_SEPARATOR = /;|(?<!(?:^|[;:])\s*["']?[a-z]):/i;

interface Entry {
  name: string;
  path: string;
  table?: Table;
  isDamaged?: boolean;
}

export function splitFolders(paths: string): string[] {
  return paths
    .split(FOLDER_SEPARATOR)
    .map((folder) => folder.trim().replace(/^["']|["']$/g, ''))
    .filter(Boolean);
}

// An army's key counts its men in three bits for each type. A table's key joins those of its White and its Black.

function keyOfName(army: string): number {
  return [...army].reduce((key, man) => key + 8 ** (typeOf(parsePiece(man)) - PAWN), 0);
}

function keyOfArmy(position: Position, color: Color): number {
  let key = 0;
  for (let type = KING; type >= PAWN; type--) key = 8 * key + position.count(color, type);
  return key;
}

function joinKeys(white: number, black: number): number {
  return white * 8 ** KING + black;
}

/** Names the table of a position. The side with more men comes first, or else the one with the stronger men. */
function nameOf(position: Position): string {
  const armies = [WHITE, BLACK].map((color) => {
    let army = '';
    for (let type = KING; type >= PAWN; type--)
      army += pieceLetter(makePiece(WHITE, type)).repeat(position.count(color, type));
    return army;
  });
  return armies.sort((a, b) => b.length - a.length || keyOfName(b) - keyOfName(a)).join('v');
}

export class TableSet {
  /** The largest WDL table has this many men. */
  readonly maxMen: number = 0;
  /** Each folder that gave no table has a line here. */
  readonly faults: string[] = [];
  private readonly entries = { rtbw: new Map<number, Entry>(), rtbz: new Map<number, Entry>() };
  private readonly cache = new PageCache();
  /** If this is set, it is told the name of each table that a read lacks. */
  onMissing?: (file: string) => void;

  /** `onDamage` is told once of each table that cannot be read. */
  constructor(
    paths: string,
    private readonly files: FileSystem,
    private readonly onDamage: (text: string) => void,
  ) {
    for (const folder of splitFolders(paths)) {
      try {
        const added = files.list(folder).filter((path) => this.add(path));
        if (added.length === 0) this.faults.push(`there are no Syzygy tables in ${quote(folder, 400)}`);
      } catch (error) {
        this.faults.push(`cannot read Syzygy tables from ${quote(folder, 400)}: ${messageOf(error)}`);
      }
    }
    for (const { name } of this.entries.rtbw.values()) this.maxMen = Math.max(this.maxMen, name.length - 1);
  }

  count(kind: TableKind): number {
    return this.entries[kind].size;
  }

  /** Gives what `read` finds in the position's table, or NaN if that is missing or damaged. */
  read<Value>(kind: TableKind, position: Position, read: (table: Table, white: Color) => Value): Value | number {
    const [white, black] = [keyOfArmy(position, WHITE), keyOfArmy(position, BLACK)];
    const direct = this.entries[kind].get(joinKeys(white, black));
    const entry = direct ?? this.entries[kind].get(joinKeys(black, white));
    if (!entry) this.onMissing?.(`${nameOf(position)}.${kind}`);
    if (!entry || entry.isDamaged) return Number.NaN;
    let file: OpenFile | undefined = entry.table?.file.file;
    try {
      file ??= this.files.open(entry.path);
      entry.table ??= new Table(new PagedFile(file, this.cache), entry.name, kind);
      return read(entry.table, direct ? WHITE : BLACK);
    } catch (error) {
      file?.close();
      Object.assign(entry, { isDamaged: true, table: undefined });
      this.onDamage(`cannot use the Syzygy table ${quote(entry.path, 400)}: ${messageOf(error)}`);
      return Number.NaN;
    }
  }

  close(): void {
    for (const entry of [...this.entries.rtbw.values(), ...this.entries.rtbz.values()]) {
      entry.table?.file.file.close();
      entry.table = undefined;
    }
  }

  /** Tells whether the path is a table's. Of two files for one ending, the first counts. */
  private add(path: string): boolean {
    const [, white = '', black = '', kind] = FILE_NAME.exec(path) ?? [];
    if (!kind || white.length + black.length > MAX_MEN) return false;
    const entries = this.entries[kind.toLowerCase() as TableKind];
    const key = joinKeys(keyOfName(white), keyOfName(black));
    if (!entries.has(key)) entries.set(key, { name: `${white.toUpperCase()}v${black.toUpperCase()}`, path });
    return true;
  }
}
