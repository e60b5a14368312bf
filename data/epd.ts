/** EPD, and plain lists of FENs: one position a line, with operations such as `bm Nf3; id "one";`. */
import { makeFen } from '../core/chess/fen.ts';
import type { Move } from '../core/chess/move.ts';
import type { Position } from '../core/chess/position.ts';
import { type Entry, type ReadOptions, readEntries } from './entries.ts';
import { listOf, parseMove, parsePosition, parseWhole } from './fields.ts';
import { checkLength, readLines } from './lines.ts';
import { evenPolicy, packScore, type Sample } from './sample.ts';

export interface EpdRecord {
  line: number;
  position: Position;
  /** Of six fields. */
  fen: string;
  /** Every operation, such as `c0`, by its name in lower case. Operands are without their quotes. */
  operations: Map<string, string>;
  /** `bm`. */
  bestMoves: Move[];
  /** `am`. */
  avoidMoves: Move[];
  id?: string;
  /** `dm N` or `bm #N`, in moves. Negative if the side to move gets mated. */
  mateIn?: number;
}

const FEN_FIELDS = /^((?:[^\s;]+\s+){3}[^\s;]+)((?:\s+\d+(?=[\s;]|$)){0,2})/;
const OPERATION = /([^\s;"]+)((?:[^;"]+|"[^"]*"?)*)/g;
const COMMENT = /^(#|;|%|\/\/|```)/;
const BOARD = /\/.*\/.*\//;

function parseOperations(text: string): Map<string, string> {
  const operations = new Map<string, string>();
  for (const [, name, operands] of text.replace(/[“”]/g, '"').matchAll(OPERATION)) {
    operations.set(name.toLowerCase(), operands.replaceAll('"', '').trim());
  }
  return operations;
}

/** Throws a `UserError` for a bad position or an illegal move. */
export function parseEpd(text: string, { chess960 }: ReadOptions = {}): Omit<EpdRecord, 'line'> {
  checkLength(text);
  const trimmed = text.trim();
  const [head, fields, counters] = FEN_FIELDS.exec(trimmed) ?? [trimmed, trimmed, ''];
  const operations = parseOperations(trimmed.slice(head.length));
  const stated = counters || ` ${operations.get('hmvc') ?? 0} ${operations.get('fmvn') ?? 1}`;
  const position = parsePosition(head === trimmed ? head : fields + stated, chess960);
  const best = listOf(operations.get('bm'), 'bm');
  const toMoves = (texts: string[]): Move[] => texts.map((move) => parseMove(position, move));
  return {
    position,
    fen: makeFen(position),
    operations,
    bestMoves: toMoves(best.filter((word) => word[0] !== '#')),
    avoidMoves: toMoves(listOf(operations.get('am'), 'am')),
    id: operations.get('id'),
    mateIn: parseWhole(operations.get('dm') ?? best.find((word) => word[0] === '#')?.slice(1), 'the distance to mate'),
  };
}

export async function* epdEntries(path: string, options: ReadOptions): AsyncGenerator<Entry<EpdRecord>> {
  let count = 0;
  let isPastTitle = false;
  for await (const lines of readLines(path)) {
    for (const text of lines) {
      const line = ++count;
      isPastTitle ||= BOARD.test(text.slice(0, 100));
      if (!isPastTitle || text.trim() === '' || COMMENT.test(text.trimStart())) continue;
      yield { line, read: () => ({ line, ...parseEpd(text, options) }) };
    }
  }
}

export function readEpd(path: string, options: ReadOptions = {}): AsyncGenerator<EpdRecord> {
  return readEntries(path, epdEntries(path, options), options);
}

/** `ce` and the distance to mate are for the side to move. Tuning sets keep the game's result in `c9` or `c2`. */
export function sampleOfEpd({ position, operations, bestMoves, mateIn }: EpdRecord, game: number): Sample {
  const cp = parseWhole(operations.get('ce'), 'ce');
  const score = mateIn === undefined ? (cp === undefined ? undefined : { cp }) : { mate: mateIn };
  const result = ['0-1', '1/2-1/2', '1-0'].indexOf(operations.get('c9') ?? operations.get('c2') ?? '');
  return {
    position,
    move: bestMoves[0],
    policy: bestMoves.length > 1 ? evenPolicy(bestMoves) : undefined,
    score: score && packScore(score),
    result: result < 0 ? undefined : result - 1,
    game,
  };
}
