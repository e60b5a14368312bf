/**
 * A table stores its values compressed twice. Recursive pairing gives a symbol to each common run of values, as a pair
 * of two other symbols. The symbols are then written in a canonical Huffman code, in blocks of equal size.
 */
import { UserError } from '../errors.ts';
import type { PagedFile } from './pages.ts';

const SINGLE_VALUE = 128;
const MAX_CODE_BITS = 32;
/** A symbol that has this as its right half is no pair, and its left half is a value. */
const NO_SYMBOL = 0xfff;
const SPARSE_ENTRY_BYTES = 6;

function damaged(): UserError {
  return new UserError('it is damaged');
}

export class CompressedValues {
  readonly flags: number;
  /** The header ends at this offset. */
  readonly end: number;
  // The header gives the sizes of three sections. The table lays them out, and sets their offsets.
  readonly sizes = { sparseIndex: 0, blockLengths: 0, blocks: 0 };
  readonly offsets = { sparseIndex: 0, blockLengths: 0, blocks: 0 };

  private readonly singleValue?: number;
  private readonly blockBytes: number = 0;
  /** The sparse index has an entry for the middle of each run of this many values. */
  private readonly span: number = 0;
  private readonly shortestCode: number = 0;
  // Each length of code, from the shortest on, has its lowest code and that code's symbol. Longer codes are lower.
  private readonly lowestCodes: number[] = [];
  private readonly lowestSymbols: number[] = [];
  private readonly lefts: number[] = [];
  private readonly rights: number[] = [];
  /** Each symbol stands for this many values. */
  private readonly runLengths: number[] = [];

  /** Reads the header at `at`, of a list of `count` values. */
  constructor(
    private readonly file: PagedFile,
    at: number,
    count: number,
  ) {
    this.flags = file.byte(at);
    if (this.flags & SINGLE_VALUE) {
      this.singleValue = file.byte(at + 1);
      this.end = at + 2;
      return;
    }
    this.blockBytes = 2 ** file.byte(at + 1);
    this.span = 2 ** file.byte(at + 2);
    const blockCount = file.uint32(at + 4);
    this.sizes = {
      sparseIndex: SPARSE_ENTRY_BYTES * Math.ceil(count / this.span),
      blockLengths: 2 * (blockCount + file.byte(at + 3)),
      blocks: this.blockBytes * blockCount,
    };
    this.shortestCode = file.byte(at + 9);
    this.end = this.readSymbols(this.readCodes(at + 10, file.byte(at + 8)));
  }

  valueAt(index: number): number {
    if (this.singleValue !== undefined) return this.singleValue;
    const { file, offsets, span } = this;
    const entry = offsets.sparseIndex + SPARSE_ENTRY_BYTES * Math.floor(index / span);
    let block = file.uint32(entry);
    let place = file.uint16(entry + 4) + (index % span) - span / 2;
    while (place < 0) place += this.lengthOf(--block);
    while (place >= this.lengthOf(block)) place -= this.lengthOf(block++);
    return this.valueInBlock(offsets.blocks + block * this.blockBytes, place);
  }

  private lengthOf(block: number): number {
    if (block < 0 || 2 * block >= this.sizes.blockLengths) throw damaged();
    return this.file.uint16(this.offsets.blockLengths + 2 * block) + 1;
  }

  private valueInBlock(start: number, placeInBlock: number): number {
    const { file, lowestCodes, runLengths, lefts, rights } = this;
    let place = placeInBlock;
    let symbol: number;
    // The window holds the next 32 bits, and `spare` the `spareBits` that follow them.
    let window = 0;
    let next = start;
    let spare = 0;
    let spareBits = 0;
    for (let used = MAX_CODE_BITS; ; ) {
      for (; used > spareBits; spareBits = 8) {
        window = (window << spareBits) | spare;
        used -= spareBits;
        spare = file.byte(next++);
      }
      spareBits -= used;
      window = (window << used) | (spare >> spareBits);
      spare &= (1 << spareBits) - 1;

      let rank = 0;
      used = this.shortestCode;
      for (; window >>> (MAX_CODE_BITS - used) < lowestCodes[rank]; used++) rank++;
      symbol = this.lowestSymbols[rank] + (window >>> (MAX_CODE_BITS - used)) - lowestCodes[rank];
      if (!(symbol < runLengths.length)) throw damaged();
      if (place < runLengths[symbol]) break;
      place -= runLengths[symbol];
    }
    while (rights[symbol] !== NO_SYMBOL) {
      const left = lefts[symbol];
      symbol = place < runLengths[left] ? left : rights[symbol];
      if (place >= runLengths[left]) place -= runLengths[left];
    }
    return lefts[symbol];
  }

  /** Returns the offset after the codes. */
  private readCodes(at: number, longestCode: number): number {
    const { lowestCodes, lowestSymbols } = this;
    const lengths = longestCode - this.shortestCode + 1;
    if (lengths < 1 || this.shortestCode < 1 || longestCode > MAX_CODE_BITS) throw damaged();
    for (let rank = 0; rank < lengths; rank++) {
      lowestSymbols.push(this.file.uint16(at + 2 * rank));
      lowestCodes.push(0);
    }
    for (let rank = lengths - 2; rank >= 0; rank--) {
      lowestCodes[rank] = Math.floor((lowestCodes[rank + 1] + lowestSymbols[rank] - lowestSymbols[rank + 1]) / 2);
    }
    return at + 2 * lengths;
  }

  /** Returns the offset after the symbols. Each has two halves of 12 bits. */
  private readSymbols(at: number): number {
    const { file, lefts, rights, runLengths } = this;
    const count = file.uint16(at);
    if (count > NO_SYMBOL) throw damaged();
    for (let pair = at + 2; lefts.length < count; pair += 3) {
      lefts.push(file.uint16(pair) & 0xfff);
      rights.push(file.uint16(pair + 1) >> 4);
      runLengths.push(0);
    }
    const measure = (symbol: number): number => {
      // A symbol is negative while it is being measured, so one that contains itself is found out.
      if (!(runLengths[symbol] >= 0)) throw damaged();
      if (runLengths[symbol] > 0) return runLengths[symbol];
      runLengths[symbol] = -1;
      runLengths[symbol] = rights[symbol] === NO_SYMBOL ? 1 : measure(lefts[symbol]) + measure(rights[symbol]);
      return runLengths[symbol];
    };
    for (let symbol = 0; symbol < count; symbol++) measure(symbol);
    return at + 2 + 3 * count + (count & 1);
  }
}
