/** Holds a PGN's text while the parser reads it, and hands it out game by game, so that none of it is lost. */
export class SourceKeeper {
  /** The text that no game has taken yet. */
  text = '';
  private lineStart = 0;
  /** The parser has read the text up to this offset. */
  private readTo = 0;
  private movetextStart: number | undefined;

  startLine(line: string): void {
    this.readTo = this.lineStart = this.text.length;
    this.text += line;
  }

  endLine(): void {
    this.text += '\n';
    this.readTo = this.text.length;
  }

  /** The place is counted from the line's end, since the parser may have respelt what comes before it. */
  leaveUnread(characters: number): void {
    this.readTo = Math.max(0, this.text.length - characters);
  }

  /** Only a game's first mark counts. */
  markMovetext(column: number): void {
    this.movetextStart ??= this.lineStart + column;
  }

  forgetMovetext(): void {
    this.movetextStart = undefined;
  }

  takeGame(): { head: string; movetext: string } {
    const { text, readTo, movetextStart = readTo } = this;
    this.text = text.slice(readTo);
    this.lineStart -= readTo;
    this.readTo = 0;
    return { head: text.slice(0, movetextStart), movetext: text.slice(movetextStart, readTo) };
  }
}
