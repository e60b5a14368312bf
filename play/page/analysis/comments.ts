/** A move's comments hold the user's words, and commands such as `[%clk 0:03:00]` or the shapes drawn on the board. */
import type { MoveNode } from '../../../core/chess/move-tree.ts';

const COMMAND = /\[%[^\]]*\]/g;
/** Lichess and ChessBase write arrows as `[%cal Ge2e4,Rd1d8]` and rings as `[%csl Ge4]`, each after its colour. */
const SHAPES = /\[%c[as]l\s([^\]]*)\]/g;
const SHAPE = /^[A-Z]([a-h][1-8])([a-h][1-8])?$/;

export function wordsIn(comments: readonly string[]): string {
  return comments.join(' ').replace(COMMAND, '').trim();
}

export function setWords(node: MoveNode, words: string): void {
  // A closing brace would end the comment.
  const text = [
    words.replaceAll('}', ')').replaceAll('{', '(').trim(),
    ...(node.comments.join(' ').match(COMMAND) ?? []),
  ];
  node.comments = [text.join(' ').trim()].filter(Boolean);
}

function entriesIn({ comments }: MoveNode): string[] {
  return [...comments.join(' ').matchAll(SHAPES)].flatMap(([, list]) => list.split(',').map((entry) => entry.trim()));
}

function shapeOf(entry: string): string | undefined {
  const [, from, to = from] = SHAPE.exec(entry) ?? [];
  return from && from + to;
}

export function shapesOn(node: MoveNode): string[] {
  return entriesIn(node).flatMap((entry) => shapeOf(entry) ?? []);
}

export function toggleShape(node: MoveNode, shape: string): void {
  const old = entriesIn(node);
  const entries = old.filter((entry) => shapeOf(entry) !== shape);
  if (entries.length === old.length) entries.push(`G${shape.replace(/^(..)\1$/, '$1')}`);
  const command = (name: string, list: string[]): string => (list.length > 0 ? `[%${name} ${list.join(',')}]` : '');
  const [rings, arrows] = [true, false].map((isRing) => entries.filter((entry) => (entry.length === 3) === isRing));
  const rest = node.comments.join(' ').replace(SHAPES, '').trim();
  node.comments = [`${rest} ${command('csl', rings)}${command('cal', arrows)}`.trim()].filter(Boolean);
}
