/** Reads one Syzygy file. Its name, such as KRvKP, gives the men of the side that it calls White, and then Black's. */
import { lowestBit } from '../chess/bitboard.ts';
import { BLACK, type Color, makePiece, type Piece, parsePiece, typeOf, WHITE } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import { fileOf, type Square } from '../chess/squares.ts';
import { UserError } from '../errors.ts';
import { Indexing, type Material, pawnRank } from './indexing.ts';
import type { PagedFile } from './pages.ts';
import { CompressedValues } from './values.ts';

/** These results are for the side to move. A cursed win or a blessed loss is a draw by the fifty-move rule. */
export const LOSS = -2;
export const BLESSED_LOSS = -1;
export const DRAWN = 0;
export const CURSED_WIN = 1;
export const WIN = 2;

export type TableKind = 'rtbw' | 'rtbz';
const MAGIC_NUMBERS = { rtbw: 0x5d23e871, rtbz: 0xa50c66d7 };
const FIRST_HEADER_AT = 5;
const CHECKSUM_BYTES = 16;

// These are the flags of a DTZ table's part.
const BLACK_TO_MOVE = 1;
const IS_MAPPED = 2;
const WINS_IN_PLIES = 4;
const LOSSES_IN_PLIES = 8;
const HAS_WIDE_MAPS = 16;
/** A mapped part has a list of distances for each of these results, and its values index those lists. */
const MAPPED_RESULTS = [WIN, LOSS, CURSED_WIN, BLESSED_LOSS];

/** A part holds the positions with one side to move, and with the leading pawn on one file. */
interface Part {
  indexing: Indexing;
  values: CompressedValues;
  maps: number[];
}

function alignedTo(bytes: number, offset: number): number {
  return Math.ceil(offset / bytes) * bytes;
}

export class Table {
  private readonly material: Material;
  private readonly isSymmetric: boolean;
  /** The parts are indexed by file, and then by side. A DTZ or a symmetric table has only one side. */
  private readonly parts: Part[][];

  /** Reads the header, and throws a `UserError` unless it fits the name and the file's size. */
  constructor(
    readonly file: PagedFile,
    name: string,
    kind: TableKind,
  ) {
    const armies = name.split('v');
    this.isSymmetric = armies[WHITE] === armies[BLACK];
    this.material = {
      hasPawns: name.includes('P'),
      bothHavePawns: armies.every((army) => army.includes('P')),
      hasUniquePiece: armies.some((army) => [...'QRBNP'].some((letter) => army.split(letter).length === 2)),
    };
    if (file.uint32(0) !== MAGIC_NUMBERS[kind]) throw new UserError(`it is not a Syzygy .${kind} file`);
    const men = armies.flatMap((army, color) => [...army].map((man) => makePiece(color, typeOf(parsePiece(man)))));
    const { indexings, end } = this.readIndexings(men, kind === 'rtbw' && !this.isSymmetric ? 2 : 1);

    let at = alignedTo(2, end);
    this.parts = indexings.map((bySide) =>
      bySide.map((indexing) => {
        const values = new CompressedValues(file, at, indexing.size);
        at = values.end;
        return { indexing, values, maps: [] };
      }),
    );
    if (kind === 'rtbz') at = alignedTo(2, this.findMaps(at));
    for (const section of ['sparseIndex', 'blockLengths', 'blocks'] as const) {
      for (const { values } of this.parts.flat()) {
        values.offsets[section] = section === 'blocks' ? alignedTo(64, at) : at;
        at = values.offsets[section] + values.sizes[section];
      }
    }
    if (alignedTo(64, at) + CHECKSUM_BYTES !== file.file.size) throw new UserError('it is cut short or damaged');
  }

  /**
   * Gives the stored result, which may be too low if the best move is a capture. `white` is the position's colour that
   * has the men of the table's White.
   */
  wdl(position: Position, white: Color): number {
    const { part, squares } = this.locate(position, white);
    const wdl = part.values.valueAt(part.indexing.indexOf(squares)) + LOSS;
    if (wdl > WIN) throw new UserError('it is damaged');
    return wdl;
  }

  /** Gives the stored plies to a zeroing move for this result, or `undefined` if only the other side to move is stored. */
  dtz(position: Position, white: Color, wdl: number): number | undefined {
    const { part, squares, side } = this.locate(position, white);
    const { flags } = part.values;
    if ((flags & BLACK_TO_MOVE) !== side && (this.material.hasPawns || !this.isSymmetric)) return undefined;
    let value = part.values.valueAt(part.indexing.indexOf(squares));
    if (flags & IS_MAPPED) {
      const map = part.maps[MAPPED_RESULTS.indexOf(wdl)];
      value = flags & HAS_WIDE_MAPS ? this.file.uint16(map + 2 * value) : this.file.byte(map + value);
    }
    const isInPlies = (wdl === WIN && flags & WINS_IN_PLIES) || (wdl === LOSS && flags & LOSSES_IN_PLIES);
    return (isInPlies ? value : 2 * value) + 1;
  }

  private locate(position: Position, white: Color): { part: Part; squares: Square[]; side: Color } {
    // A symmetric table has only White to move.
    const flip = this.isSymmetric ? position.side : white;
    const side = position.side ^ flip;
    let file = 0;
    const squares: Square[] = [];
    if (this.material.hasPawns) {
      addSquares(squares, position, this.parts[0][0].indexing.pieces[0], flip);
      squares.sort((a, b) => pawnRank(b) - pawnRank(a));
      file = Math.min(fileOf(squares[0]), 7 - fileOf(squares[0]));
    }
    const part = this.parts[file][side] ?? this.parts[file][0];
    const { pieces } = part.indexing;
    while (squares.length < pieces.length) addSquares(squares, position, pieces[squares.length], flip);
    return { part, squares, side };
  }

  /** Each byte of this header has a half for each side to move. */
  private readIndexings(men: Piece[], sides: number): { indexings: Indexing[][]; end: number } {
    const placeCount = this.material.bothHavePawns ? 2 : 1;
    const length = placeCount + men.length;
    const indexings = Array.from({ length: this.material.hasPawns ? 4 : 1 }, (_, file) =>
      Array.from({ length: sides }, (_, side) => {
        const start = FIRST_HEADER_AT + file * length;
        const halves = Array.from({ length }, (_, at) => (this.file.byte(start + at) >> (4 * side)) & 15);
        const pieces = halves.slice(placeCount);
        if (pieces.toSorted().join() !== men.toSorted().join()) throw new UserError('it holds another ending');
        return new Indexing(this.material, pieces, halves.slice(0, placeCount), file);
      }),
    );
    return { indexings, end: FIRST_HEADER_AT + indexings.length * length };
  }

  /** Each list starts with its length. Returns the offset after the last. */
  private findMaps(start: number): number {
    let at = start;
    for (const [{ values, maps }] of this.parts) {
      if (!(values.flags & IS_MAPPED)) continue;
      const width = values.flags & HAS_WIDE_MAPS ? 2 : 1;
      at = alignedTo(width, at);
      for (const _ of MAPPED_RESULTS) {
        maps.push(at + width);
        at += width * (1 + (width === 2 ? this.file.uint16(at) : this.file.byte(at)));
      }
    }
    return at;
  }
}

/** Adds the squares of all men of one kind. With `flip`, the colours are swapped and the ranks reversed. */
function addSquares(squares: Square[], { bitboards }: Position, piece: Piece, flip: Color): void {
  for (let half = 0; half < 2; half++) {
    for (let left = bitboards[2 * (piece ^ (flip << 3)) + half]; left !== 0; left &= left - 1) {
      squares.push((32 * half + lowestBit(left)) ^ (56 * flip));
    }
  }
}
