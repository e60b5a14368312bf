import { UserError } from '../errors.ts';
import type { OpenFile } from '../files.ts';

const PAGE_BYTES = 4096;
/** The pages of all tables take at most 16 MiB on each thread. The operating system caches far more. */
const MAX_PAGES = 4096;

/** Keeps the pages that were read last, from any number of files. */
export class PageCache {
  private readonly owners: ([pages: Map<number, Uint8Array>, page: number] | undefined)[] = [];
  private next = 0;

  admit(pages: Map<number, Uint8Array>, page: number): void {
    const oldest = this.owners[this.next];
    oldest?.[0].delete(oldest[1]);
    this.owners[this.next] = [pages, page];
    this.next = (this.next + 1) % MAX_PAGES;
  }
}

/** Reads single numbers from anywhere in a file, and throws for an offset beyond it. */
export class PagedFile {
  private readonly pages = new Map<number, Uint8Array>();
  private lastStart = 0;
  private lastPage: Uint8Array = new Uint8Array();

  constructor(
    readonly file: OpenFile,
    private readonly cache: PageCache,
  ) {}

  byte(offset: number): number {
    if (!(offset >= this.lastStart && offset < this.lastStart + this.lastPage.length)) this.turnTo(offset);
    return this.lastPage[offset - this.lastStart];
  }

  /** Numbers of several bytes are little-endian. */
  uint16(offset: number): number {
    return this.byte(offset) | (this.byte(offset + 1) << 8);
  }

  uint32(offset: number): number {
    return this.uint16(offset) + this.uint16(offset + 2) * 65_536;
  }

  private turnTo(offset: number): void {
    if (!(offset >= 0 && offset < this.file.size)) throw new UserError('it is cut short or damaged');
    const index = Math.floor(offset / PAGE_BYTES);
    const start = index * PAGE_BYTES;
    let page = this.pages.get(index);
    if (!page) {
      page = this.file.read(start, Math.min(PAGE_BYTES, this.file.size - start));
      this.cache.admit(this.pages, index);
      this.pages.set(index, page);
    }
    this.lastStart = start;
    this.lastPage = page;
  }
}
