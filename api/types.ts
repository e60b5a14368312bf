/** The library's public types. docs/library.md is the guide. */
import type { GameReview, MoveReview } from '../arena/review/types.ts';
import type { Outcome } from '../core/chess/outcome.ts';
import type { Score, Wdl } from '../core/engine.ts';
import type { Option } from '../core/options.ts';
import type { EnginePlugin, EvaluatorPlugin } from '../core/plugin/plugin.ts';
import type { EngineOptions } from './options.ts';

export type EngineName = keyof EngineOptions;

/** The keys are the options' UCI names. A file may be given as a URL. */
export type AnyOptions = Readonly<Record<string, string | number | boolean | URL | undefined>>;

/** This is as much of a chess.js game as the library reads. */
export interface ChessJsGame {
  fen(): string;
  history(options: { verbose: true }): { before: string; lan: string }[];
}

export interface GameInput {
  /** The moves are played from this position, or else from the usual start. */
  fen?: string;
  /** The moves are in UCI notation or in SAN, as a list or as one text. */
  moves?: readonly string[] | string;
  chess960?: boolean;
}

/** A string is a FEN. */
export type PositionInput = GameInput | ChessJsGame | string;

/** The limits have UCI's names, and times are in milliseconds. The first limit that is reached ends the search. */
export interface SearchOptions {
  depth?: number;
  nodes?: number;
  movetime?: number;
  mate?: number;
  wtime?: number;
  btime?: number;
  winc?: number;
  binc?: number;
  movestogo?: number;
  /** The engine chooses among these moves, which are in UCI notation or in SAN. */
  searchmoves?: readonly string[];
  /** The search goes on until `signal` aborts or the engine is closed. */
  infinite?: boolean;
  /** The engine gives this many lines. */
  multipv?: number;
  /** Aborting stops the search, which then resolves with the best so far. */
  signal?: AbortSignal;
  /** This is called with each line that the engine finds on its way. */
  onInfo?(line: Line): void;
}

export interface Line {
  /** Lines are numbered from 1 for the best. */
  multipv: number;
  /** The moves are in UCI notation. */
  pv: string[];
  /** The score is for the side to move. */
  score: Score;
  /** A bound says that the search has shown only that the true score lies beyond this one. */
  bound?: 'lower' | 'upper';
  wdl?: Wdl;
  depth: number;
  nodes: number;
  /** People play the line's first move with this probability, according to `policy` or `human`. */
  probability?: number;
}

export interface SearchResult {
  /** The move is in UCI notation, and is `null` when the game is over. */
  move: string | null;
  /** This is the same move in SAN. */
  san: string | null;
  /** The score is for the side to move. It is `null` if the engine gave none, as for a book's move. */
  score: Score | null;
  /** The line starts with the move. */
  pv: string[];
  depth: number;
  nodes: number;
  /** The move's own line comes first. */
  lines: Line[];
  /** If the game is over, this says why. */
  outcome?: Outcome;
  /** Given clocks, `human` says that a person would take this many milliseconds over the move. */
  thinktime?: number;
  /** The engine said these things during the search. One that starts with `error:` reports a fault that it survived. */
  notices: string[];
}

/** Calls are answered in the order in which they were made. */
export interface EngineClient<Options = AnyOptions> {
  readonly name: string;
  /** The list declares each option that the engine has. */
  readonly options: readonly Option[];
  /** Without a limit, an engine that searches thinks for a second. */
  play(position?: PositionInput, options?: SearchOptions): Promise<SearchResult>;
  /** This differs from `play` in one way: with a signal and no limit, a search goes on until the signal aborts. */
  analyse(position?: PositionInput, options?: SearchOptions): Promise<SearchResult>;
  setOptions(options: Options): Promise<void>;
  /** Makes the engine forget what its earlier searches learnt. */
  newGame(): Promise<void>;
  /** The search in progress resolves with the best so far, and the calls that are still waiting reject. */
  close(): Promise<void>;
}

export interface OpenSettings {
  /** Aborting gives up the opening, which then rejects. */
  signal?: AbortSignal;
  /** This is called with each thing that the engine says, such as where its network runs. */
  onNotice?(text: string): void;
  /** In a browser, the engine's files are fetched from the copy of the package's folder at this address. */
  baseUrl?: string | URL;
  /** In a browser, this is called as each file arrives. `total` may be unknown until the file is whole. */
  onProgress?(download: { url: string; loaded: number; total?: number }): void;
}

/** A URL is a plugin's module. A list, or text that names no engine of ours, is a UCI program's command, in Node. */
export type EngineSource = string | readonly string[] | URL | EvaluatorPlugin | EnginePlugin;

type OptionsOf<Source> = Source extends EngineName ? EngineOptions[Source] : AnyOptions;

/** Resolves once the engine is ready to move. */
export type OpenEngine = <const Source extends EngineName | EngineSource = 'mlp'>(
  engine?: Source,
  options?: NoInfer<OptionsOf<Source>>,
  settings?: OpenSettings,
) => Promise<EngineClient<OptionsOf<Source>>>;

/** A string is a PGN. A chess.js game is read through its PGN, which has its tags and comments. */
export type ReviewInput = string | GameInput | (ChessJsGame & { pgn?(): string });

export interface ReviewOptions
  extends Pick<SearchOptions, 'depth' | 'nodes' | 'movetime'>,
    Pick<OpenSettings, 'baseUrl' | 'onProgress'> {
  /** A PGN of several games needs this. Its first game is number 1. */
  game?: number;
  /** The moves are compared with those of people of this rating, in place of the ratings in the tags. */
  rating?: number;
  /** This engine is the judge, with these options. */
  engine?: EngineSource;
  options?: AnyOptions;
  /** This many judges work at once. */
  concurrency?: number;
  /** Aborting ends the review, which then rejects. */
  signal?: AbortSignal;
  /** This is called with each move as it is reviewed, in the order of the game. */
  onMove?(move: MoveReview): void;
}

export interface ReviewResult extends GameReview {
  /** This is the game with all that it had, and with the review in it. */
  pgn: string;
}

/** Opens the engines that it needs, and has closed them when it settles. */
export type Review = (game: ReviewInput, options?: ReviewOptions) => Promise<ReviewResult>;
