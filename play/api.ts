/** What passes between the page and whatever runs its engines and reads its files. All of it is plain data. */
import type { Game } from '../core/chess/game.ts';
import type { Report } from '../core/engine.ts';
import type { Limits } from '../core/limits.ts';
import type { Option, OptionValues } from '../core/options.ts';

/** The routes are relative to the page's own address. */
export const ROUTES = {
  /** GET: a list of `EngineDescriptor`s. */
  engines: 'api/engines',
  /** A WebSocket for `ClientMessage`s and `ServerMessage`s. Each socket runs one engine, which ends when it closes. */
  engine: 'api/engine',
  /** POST a file, with `?name=`: a `FileContents` of `Puzzle`s. */
  puzzles: 'api/puzzles',
  /** POST a file of games, with `?name=`: its text, as a JSON string. */
  text: 'api/text',
} as const;

export const MAX_UPLOAD_MIB = 512;
export const TOO_LARGE = `the file is larger than ${MAX_UPLOAD_MIB} MiB`;

export interface EngineDescriptor {
  name: string;
  description: string;
  searches: boolean;
  /** The options that a page may set. */
  options: Option[];
}

export type PageLimits = Pick<
  Limits,
  | 'depth'
  | 'nodes'
  | 'searchMoves'
  | 'moveTimeMs'
  | 'whiteTimeMs'
  | 'blackTimeMs'
  | 'whiteIncrementMs'
  | 'blackIncrementMs'
>;

export interface ThinkOrder {
  game: Game;
  limits: PageLimits;
  /** These values hold for one search. */
  options?: OptionValues;
  /** If true, the engine first forgets its earlier searches. */
  isFresh?: boolean;
}

/** `start` comes first and once, and is answered by `ready`. Each `think` is answered by one `move`. */
export type ClientMessage =
  { type: 'start'; engine: string; options: OptionValues } | ({ type: 'think' } & ThinkOrder) | { type: 'stop' };

export type Line = Pick<Report, 'pv' | 'score' | 'depth' | 'nodes' | 'probability'>;

/** `failed` is the last message on its socket. */
export type ServerMessage =
  | { type: 'ready' }
  | { type: 'line'; multipv: number; line: Line }
  | { type: 'note'; text: string }
  | { type: 'move'; move: string }
  | { type: 'failed'; reason: string };

export interface Puzzle {
  /** The game ends with the solver to move. It has at most one move, the opponent's last. */
  game: Game;
  /** The solver's move, the reply, the solver's move and so on, in coordinate notation. */
  solution: string[];
  /** The event and the players, or a table's title or id for the puzzle. */
  title: string;
  rating?: number;
  themes: string[];
}

export interface FileContents<Item> {
  items: Item[];
  /** Whether reading stopped before the end of the file. */
  isCut: boolean;
  /** How many bad games or rows were left out. */
  skipped: number;
  /** What was wrong with the first few bad games or rows, and which columns or cells were ignored. */
  faults: string[];
  /** How many readable games of a puzzle file gave no puzzle. */
  gamesWithoutPuzzle?: number;
}

export function lineMessage({ multipv = 1, pv, score, depth, nodes, probability }: Report): ServerMessage {
  return { type: 'line', multipv, line: { pv, score, depth, nodes, probability } };
}
