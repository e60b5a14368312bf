import { isAscii } from 'node:buffer';

export const MAX_LINE_BYTES = 1 << 20;

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * Cute Chess writes Latin-1, and most other programs write UTF-8. Accented Latin-1 text is almost never valid UTF-8.
 */
function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return bytes.toString('latin1');
  }
}

/** Cuts a stream of bytes into trimmed lines, in bounded memory. Blank lines are dropped. */
export class LineSplitter {
  private pieces: Buffer[] = [];
  private length = 0;

  constructor(
    private readonly onLine: (line: string) => void,
    /** Receives the start of a line as soon as the line passes the limit, once. The rest of that line is skipped. */
    private readonly onOverflow: (start: string) => void,
  ) {}

  /**
   * Overwrites the chunk's carriage returns with line feeds, since UCI lets a line end in either character, or both.
   */
  push(chunk: Buffer): void {
    for (let at = chunk.indexOf(CARRIAGE_RETURN); at !== -1; at = chunk.indexOf(CARRIAGE_RETURN, at)) {
      chunk[at] = LINE_FEED;
    }
    if (this.length === 0 && chunk.length <= MAX_LINE_BYTES && chunk.at(-1) === LINE_FEED && isAscii(chunk)) {
      // Nearly every chunk is whole lines of ASCII, and decoding them at once is several times as fast.
      for (const line of chunk.toString('latin1').split('\n')) this.emit(line);
      return;
    }
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      this.append(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    if (start < chunk.length) this.append(chunk.subarray(start));
  }

  /** The caller also calls this method at the end of the stream, whose last line may lack its line feed. */
  endLine(): void {
    const { pieces } = this;
    this.pieces = [];
    this.length = 0;
    this.emit(decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces)));
  }

  private emit(text: string): void {
    const line = text.trim();
    if (line) this.onLine(line);
  }

  private append(piece: Buffer): void {
    if (this.length > MAX_LINE_BYTES) return;
    this.length += piece.length;
    this.pieces.push(piece);
    if (this.length <= MAX_LINE_BYTES) return;
    const start = Buffer.concat(this.pieces, 40).toString('latin1').trim();
    this.pieces = [];
    this.onOverflow(start);
  }
}
