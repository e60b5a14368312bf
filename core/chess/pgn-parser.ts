/** Splits PGN text into games, without checking the moves. `pgn-replay.ts` plays the moves on a board. */
import { MAX_TEXT_LENGTH, TOO_LONG } from '../errors.ts';
import type { SourceKeeper } from './pgn-source.ts';
import { normalizeNotation } from './typography.ts';

const MAX_NESTING = 100;

export interface PgnGame {
  /** The line of the file on which the game starts, counted from 1. */
  line: number;
  tags: Map<string, string>;
  /** The moves of the main line, as written and not yet checked. Variations are left to `pgn-tree.ts`. */
  moves: string[];
  /** The line of the file that each move is on. */
  moveLines: number[];
  /** The main line's comments, by the number of moves before them. */
  comments: Map<number, string>;
  /** The game termination marker, such as `1-0`, if the game has one. */
  ending?: string;
  /** This is set if the text is not a complete game. */
  fault?: { line: number; cause: string };
  /** If the parser keeps text, this is all of it since the game before. The head ends where the movetext begins. */
  source?: { head: string; movetext: string };
}

/** Writers forget to escape quotes and backslashes, so a value runs to the first quote that a bracket follows. */
const TAG = /\[\s*(\w[\w+#=:-]*)\s*["“”](.*?)["“”]\s*\]/y;
const TAG_LINE = /^\s*\[\s*\w+\s*["“”]/;
/** Matches the first line of a game without tags. Any other text between games is a title or a note. */
const MOVES_LINE = /^\s*(\{|\d+\s*\.+\s*($|\{|\S{1,4}[1-8]|[O0]-)|(\d+\s*)?(N?[a-h]\d){1,2}(\s|$))/;
const BRACKETED_NOTE = /^\s*\[[^"\]]*\]\s*$/;
const FIRST_MOVE = /^\s*1\s*\.(?!\.)/;
/**
 * Matches one token of movetext. Glyphs such as `!?` and `+-` match nothing and are skipped. A letter beyond ASCII
 * becomes part of a move, so that the move is reported as illegal and not misread.
 */
export const TOKEN =
  /e\.p\.?|[A-Za-z\xc0-\u1fff](?:(?!e\.?p\b)[\w@\xc0-\u1fff]|[=:-](?=[A-Za-z])){0,20}[+#]?|0-0(?:-0)?|[01][.,][05]-[01][.,][05]|1-0|0-1|1\/2(?:-1\/2)?|\$?\d+|--|@@@@|[{};()[*]/g;
export const ENDING = /^(1-0|0-1|1\/2(-1\/2)?|\*|\d[.,]\d-.*)$/;
/** Words that annotators put among the moves: en passant, novelty, diagram. */
export const REMARKS = new Set(['e.p.', 'e.p', 'ep', 'N', 'TN', 'D']);
const KNOWN_TAGS = new Map(
  ['Event', 'Result', 'FEN', 'Variant', 'WhiteElo', 'BlackElo', 'TimeControl'].map((tag) => [tag.toLowerCase(), tag]),
);

/** Takes a file's lines in order, and appends each game to `games` once the game is known to have ended. */
export class PgnParser {
  readonly games: PgnGame[] = [];
  private game: PgnGame | undefined;
  private line = 0;
  private length = 0;
  private nesting = 0;
  private isPastTags = false;
  private followsBlank = false;
  /** The line on which the open comment began, or 0. */
  private commentLine = 0;
  /** While this is set, the current game has been reported as faulty, and its remaining lines are dropped. */
  private isDropping = false;

  /** With a keeper, each game gets its `source`, and the keeper is left with the text after the last game. */
  constructor(private readonly keeper?: SourceKeeper) {}

  addLine(text: string): void {
    this.line++;
    this.keeper?.startLine(text);
    const isBlank = text.trim() === '';
    if (!isBlank && (text[0] !== '%' || this.commentLine > 0)) this.readLine(text);
    this.keeper?.endLine();
    this.followsBlank = isBlank;
  }

  endGame(): void {
    const { game } = this;
    if (game && this.commentLine > 0) game.fault ??= { line: this.commentLine, cause: 'a comment is never closed' };
    if (game && this.nesting > 0) game.fault ??= { line: game.line, cause: 'a variation is never closed' };
    if (game && (game.fault || game.tags.size > 0 || game.moves.length > 0)) {
      if (this.keeper) game.source = this.keeper.takeGame();
      this.games.push(game);
    }
    this.keeper?.forgetMovetext();
    this.game = undefined;
    this.length = this.nesting = this.commentLine = 0;
    this.isPastTags = false;
  }

  private readLine(text: string): void {
    const isTag = TAG_LINE.test(text);
    // One missing brace must not swallow the games that follow.
    if (this.commentLine > 0 && isTag && (this.followsBlank || text.startsWith('[Event '))) this.endGame();
    if (this.isDropping) {
      if (!(isTag && (this.followsBlank || text.startsWith('[Event ')))) return;
      this.isDropping = false;
    }
    if (this.isPastTags && this.commentLine === 0 && (isTag || this.startsNewGame(text))) this.endGame();
    this.length += text.length;
    if (this.length > MAX_TEXT_LENGTH) this.drop(TOO_LONG);
    else this.scan(text);
  }

  /** Games with neither tags nor results are told apart by a blank line and a first move. */
  private startsNewGame(text: string): boolean {
    return this.followsBlank && this.nesting === 0 && this.open().moves.length > 0 && FIRST_MOVE.test(text);
  }

  private open(): PgnGame {
    this.game ??= { line: this.line, tags: new Map(), moves: [], moveLines: [], comments: new Map() };
    return this.game;
  }

  private markFaulty(cause: string): void {
    this.open().fault ??= { line: this.line, cause };
  }

  private drop(cause: string): void {
    this.markFaulty(cause);
    this.endGame();
    this.isDropping = true;
  }

  private scan(line: string): void {
    const text = line[0] !== '[' && /[\xbd\xd7\u2010-\u265f\uff01-\uff5e]/.test(line) ? plainMovetext(line) : line;
    let at = this.commentLine > 0 ? this.readComment(text, 0) : 0;
    while (at < text.length && !this.isDropping) {
      if (!this.game && !/^\s*\[/.test(text.slice(at, at + 80)) && !MOVES_LINE.test(text.slice(at, at + 80))) return;
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(text)?.[0];
      if (token === undefined || token === ';') return;
      at = TOKEN.lastIndex;
      if (token !== '[') this.keeper?.markMovetext(at - token.length);
      this.keeper?.leaveUnread(text.length - (token === '[' ? at - 1 : at));
      if (token === '[') at = this.readTag(text, at - 1);
      else if (token === '{') at = this.readComment(text, at);
      else this.readToken(token);
    }
  }

  private readToken(token: string): void {
    const game = this.open();
    // Without this check, the tail of a game could pass for a game from the start position.
    if (!this.isPastTags && game.tags.size === 0 && Number(token) > 1)
      this.markFaulty(`the game starts at move ${token}`);
    this.isPastTags = true;
    if (token === '(') {
      if (++this.nesting > MAX_NESTING) this.drop(`variations are nested more than ${MAX_NESTING} deep`);
    } else if (token === ')') {
      // A stray closing parenthesis is harmless: if the opening one was lost, the moves before it are illegal.
      this.nesting = Math.max(0, this.nesting - 1);
    } else if (this.nesting > 0 || token === '}') {
      return;
    } else if (token[0] <= '9' && ENDING.test(token)) {
      game.ending = token;
      this.endGame();
    } else if (token[0] > '9' ? !REMARKS.has(token) : /^(0-|--|0000$)/.test(token)) {
      game.moves.push(token);
      game.moveLines.push(this.line);
    }
  }

  /** Returns the index in `text` at which scanning continues. */
  private readTag(text: string, at: number): number {
    TAG.lastIndex = at;
    const match = TAG.exec(text);
    if (!match) {
      // A line such as [Draft] is only a title.
      if (this.isPastTags || !BRACKETED_NOTE.test(text)) this.markFaulty('a tag is not of the form [Name "value"]');
      return text.length;
    }
    const name = KNOWN_TAGS.get(match[1].toLowerCase()) ?? match[1];
    const repeats = this.game?.tags.has(name) && (this.followsBlank || name === 'Event');
    if (this.isPastTags || repeats) this.endGame();
    this.open().tags.set(name, match[2].replace(/\\(["\\])/g, '$1'));
    return at + match[0].length;
  }

  /** Returns the index in `text` at which scanning continues. */
  private readComment(text: string, start: number): number {
    const { comments, moves, tags } = this.open();
    const close = text.indexOf('}', start);
    const end = close < 0 ? text.length : close;
    if (this.nesting === 0) {
      const before = comments.get(moves.length);
      const comment = text.slice(start, end).trim();
      comments.set(moves.length, before ? `${before} ${comment}` : comment);
    }
    this.commentLine = close < 0 ? this.commentLine || this.line : 0;
    // A comment between two games belongs to neither.
    if (close >= 0 && tags.size === 0 && !this.isPastTags) this.endGame();
    return end + 1;
  }
}

function plainMovetext(line: string): string {
  // The line is split at its comments, which must stay as written.
  return line
    .split(/(\{[^{}]*\}?)/)
    .map((part) => (part[0] === '{' ? part : normalizeNotation(part)))
    .join('');
}

export function splitGames(pgn: string, keeper?: SourceKeeper): PgnGame[] {
  const parser = new PgnParser(keeper);
  for (const line of pgn.split(/\r\n|\n|\r/)) parser.addLine(line);
  parser.endGame();
  return parser.games;
}
