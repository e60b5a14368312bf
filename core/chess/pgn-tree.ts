/** Reads a PGN game with everything that it holds, and writes it back. */
import { UserError } from '../errors.ts';
import { START_FEN } from './fen.ts';
import { type Game, replay } from './game.ts';
import { lookBack } from './history.ts';
import { MoveNode } from './move-tree.ts';
import { ENDING, type PgnGame, REMARKS, splitGames, TOKEN } from './pgn-parser.ts';
import { replayPgn } from './pgn-replay.ts';
import { SourceKeeper } from './pgn-source.ts';
import { makeTags, moveNumberPrefix, wrapMovetext } from './pgn-writer.ts';
import { makeResult, parseResultText } from './result.ts';
import { normalizeNotation } from './typography.ts';

export interface GameTree {
  /** The tags, and any text before them, are written back as they were read. */
  head: string;
  tags: ReadonlyMap<string, string>;
  root: MoveNode;
  result: string;
  /** This white space followed the movetext. */
  tail: string;
}

/** Each sign that annotators use has its NAG. A NAG is shown as the first of its signs. */
// biome-ignore format: a table
export const NAGS_OF_SIGNS: ReadonlyMap<string, number> = new Map([
  ['!', 1], ['?', 2], ['!!', 3], ['??', 4], ['!?', 5], ['?!', 6], ['□', 7], ['=', 10], ['∞', 13],
  ['⩲', 14], ['+=', 14], ['+/=', 14], ['⩱', 15], ['=+', 15], ['=/+', 15], ['±', 16], ['+/-', 16], ['∓', 17], ['-/+', 17],
  ['+-', 18], ['-+', 19], ['N', 146], ['TN', 146],
]);

const COMMENT = /(\{[^}]*\}|;.*|^%.*)/m;
const TOKENS = new RegExp(`(${TOKEN.source})`);
const MOVE = /^([^\d${}()[*]|0-0|0000$)/;
const NO_CONTENT = /^([.…+#}]*|\d+|e\.?p\.?)$/;

/** Splits text into games from which `treeOf` can make trees. */
export function splitWithSource(pgn: string): PgnGame[] {
  return splitGames(pgn, new SourceKeeper());
}

/** The game must have its source. Throws a `UserError` for a fault, unless that is an illegal move in a variation. */
export function treeOf(game: PgnGame): GameTree {
  const { head = '', movetext = '' } = game.source ?? {};
  const { position, result } = replayPgn(game);
  const root = lookBack(position, position.ply, MoveNode.rootAt);
  const builder = new TreeBuilder(root);
  for (const [at, part] of movetext.split(COMMENT).entries()) {
    if (at % 2 === 1) builder.addComment(part.slice(1, part[0] === '{' ? -1 : undefined));
    else
      for (const [index, piece] of normalizeNotation(part).split(TOKENS).entries())
        builder.read(piece, index % 2 === 1);
  }
  const ending = game.ending === undefined ? result : parseResultText(game.ending);
  const tail = movetext.slice(movetext.trimEnd().length);
  return { head, tags: game.tags, root, result: ending === undefined ? '*' : makeResult(ending), tail };
}

/** The tags that give the game's start are added to `tags`. */
export function treeOfGame(game: Game, tags: Readonly<Record<string, string>> = {}): GameTree {
  const root = MoveNode.rootAt(replay({ ...game, moves: [] }));
  root.follow(game.moves);
  const all = {
    ...{ Event: '?', Site: '?', Date: '????.??.??', Round: '?', White: '?', Black: '?', Result: '*', ...tags },
    ...(game.chess960 && { Variant: 'Chess960' }),
    ...(root.fen !== START_FEN && { SetUp: '1', FEN: root.fen as string }),
  };
  return { head: makeTags(all), tags: new Map(Object.entries(all)), root, result: all.Result, tail: '\n' };
}

class TreeBuilder {
  /** Each open variation is an alternative to one of these moves. */
  private readonly resumeAt: MoveNode[] = [];
  /** Comments wait here for a variation's first move. */
  private intro: string[] | undefined;
  /** In `Nf3+-`, the plus is read with the move, and belongs to the sign if the move gives no check. */
  private strayPlus = '';

  constructor(private node: MoveNode) {}

  addComment(text: string): void {
    (this.intro ?? this.node.comments).push(text);
  }

  read(text: string, isToken: boolean): void {
    const { strayPlus } = this;
    this.strayPlus = '';
    if (!isToken || REMARKS.has(text)) for (const word of (strayPlus + text).split(/\s+/)) this.readRemark(word);
    else if (text === '(') this.openVariation();
    else if (text === ')') this.closeVariation();
    else if (text[0] === '$' && !this.intro) this.node.nags.push(Number(text.slice(1)));
    else if (MOVE.test(text)) this.addMove(text);
    else if (this.resumeAt.length > 0 || !ENDING.test(text)) this.readRemark(text);
  }

  /** Whatever is neither a move nor a known sign becomes a comment. */
  private readRemark(word: string): void {
    const nag = NAGS_OF_SIGNS.get(word);
    if (nag && !this.intro) this.node.nags.push(nag);
    else if (!NO_CONTENT.test(word)) this.addComment(word);
  }

  private addMove(text: string): void {
    this.node = this.node.add(text);
    if (text.endsWith('+') && !this.node.san.endsWith('+')) this.strayPlus = '+';
    this.node.intro = this.intro ?? [];
    this.intro = undefined;
  }

  private openVariation(): void {
    if (!this.node.parent || this.intro) throw new UserError('a variation has no move before it');
    this.resumeAt.push(this.node);
    this.node = this.node.parent;
    this.intro = [];
  }

  private closeVariation(): void {
    this.node = this.resumeAt.pop() ?? this.node;
    this.node.comments.push(...(this.intro ?? []));
    this.intro = undefined;
  }
}

export function writeTree({ head, root, result, tail }: GameTree): string {
  const tokens = root.comments.map(commentToken);
  writeChoices(root, true, tokens);
  const gap = head.trim() === '' ? head : `${head.trimEnd()}\n\n`;
  return gap + wrapMovetext([...tokens, result]) + tail;
}

/** Only a comment that runs to the end of its line can hold a closing brace. */
function commentToken(text: string): string {
  return text.includes('}') ? `;${text.replaceAll('\n', ' ')}\n` : `{${text}}`;
}

/** Writes all that follows `start`. Black's move needs its number wherever something stands between it and White's. */
function writeChoices(start: MoveNode, isInterrupted: boolean, tokens: string[]): void {
  let needsNumber = isInterrupted || start.comments.length > 0;
  for (let node = start; node.children.length > 0; [node] = node.children) {
    const [main, ...variations] = node.children;
    writeMove(main, needsNumber, tokens);
    for (const variation of variations) {
      tokens.push('(');
      writeMove(variation, true, tokens);
      writeChoices(variation, false, tokens);
      tokens.push(')');
    }
    needsNumber = variations.length + main.comments.length > 0;
  }
}

function writeMove({ intro, ply, san, nags, comments }: MoveNode, needsNumber: boolean, tokens: string[]): void {
  const number = moveNumberPrefix((ply + 1) >> 1, (ply + 1) % 2, needsNumber || intro.length > 0);
  tokens.push(...intro.map(commentToken), number + san, ...nags.map((nag) => `$${nag}`), ...comments.map(commentToken));
}
