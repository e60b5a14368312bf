/** The contract between an engine and whatever hosts it. All that crosses it is plain data. */
import type { Game } from './chess/game.ts';
import type { BatchEvaluator, Wdl } from './evaluation/batch-evaluator.ts';
import type { FileSystem } from './files.ts';
import type { Limits } from './limits.ts';
import type { Network, NetworkSettings } from './onnx/network.ts';
import type { Option, OptionValues } from './options.ts';

/** A score is for the side to move. `mate` counts moves, and is negative for the side that gets mated. */
export type Score = { cp: number } | { mate: number };

export type { Wdl };

/** A report is one line of an engine's search so far, as in UCI's `info`. */
export interface Report {
  /** The PV is in UCI notation. The first move of the best line is played if the engine fails. */
  pv: string[];
  score: Score;
  /** A bound says that the search has shown only that the true score lies beyond this one. */
  bound?: 'lower' | 'upper';
  wdl?: Wdl;
  /** Lines are numbered from 1 for the best, which is the default. */
  multipv?: number;
  /** A policy network gives the line's first move this probability, from 0 to 1. */
  probability?: number;
  depth: number;
  selectiveDepth?: number;
  nodes: number;
  /** This many thousandths of the transposition table are in use. */
  hashFull?: number;
  /** This many positions were found in the endgame tablebases. */
  tablebaseHits?: number;
}

export interface ThinkRequest {
  game: Game;
  /** `searchMoves`, if given, holds at least one move and only legal ones. The position always has a legal move. */
  limits: Limits;
  /** The engine should aim to finish by this time on the context's clock. It is `Infinity` without a time limit. */
  softMs: number;
  /** The engine should report this many lines. */
  multiPv: number;
  options: OptionValues;
}

export interface ThinkContext {
  /** Turns true after a stop, or at the hard time limit. It is cheap enough to call every thousand nodes. */
  shouldStop(): boolean;
  /** Gives the milliseconds spent on the engine's own clock, which stands at 0 while pondering. */
  now(): number;
  report(report: Report): void;
  /** Tells the user something about this search, in one line. */
  notify?(text: string): void;
}

export interface Choice {
  /** The best move is in UCI notation. */
  move: string;
  /** The ponder move is the reply that the engine expects. */
  ponder?: string;
}

export interface Engine {
  think(request: ThinkRequest, context: ThinkContext): Choice | Promise<Choice>;
  /** Forgets what earlier searches learnt. */
  newGame?(): void;
  /** Frees what the engine holds outside its thread. It is called between requests, and given half a second. */
  close?(): void | Promise<void>;
  /** An engine that sets its own pace is asked even for a book's move, with only that move allowed. */
  readonly pacesItself?: boolean;
  /** Tools that measure the engine's network use this, but never while the engine thinks. */
  readonly evaluator?: BatchEvaluator;
}

/** A helper is a copy of an engine on another thread. Its reports and its move are discarded. */
export interface Helper {
  /** Starts a search and returns at once. The function returned stops the search, and settles once it has stopped. */
  think(request: ThinkRequest): () => Promise<void>;
  newGame(): void;
}

/** The host gives an engine what it needs from its platform, so that the engine can do without `node:` imports. */
export interface EngineHost {
  /** Reads a file that ships with Rookery, by its path from the package's root. */
  readAsset(path: string): Promise<Uint8Array>;
  /** Reads a file that the user named. */
  readFile(path: string): Promise<Uint8Array>;
  /** Reads parts of the files that the user named. A host without a file system lacks this. */
  readonly files?: FileSystem;
  /** Allocates zeroed memory, which is shared between threads where the platform allows. */
  allocate(bytes: number): ArrayBufferLike;
  /** Tells the user something, in one line. */
  notify(text: string): void;
  /** Readies the bytes of an ONNX file to run, and tells the user where. A host without a runtime lacks this. */
  loadNetwork?(bytes: Uint8Array, settings: NetworkSettings): Promise<Network>;
  /**
   * Runs work that calls a native library. Ending a thread inside one aborts the process, so the host waits for such
   * work, which should end soon after a stop. Once the engine is being ended, this neither starts work nor settles.
   */
  runNative?<Result>(work: () => Promise<Result>): Promise<Result>;
  /**
   * Creates up to `count` helpers with the engine's own options. They end with it. Each gets a structured clone of
   * `shared`, in which any memory from `allocate` stays shared.
   */
  startHelpers?(count: number, shared: unknown): Promise<Helper[]>;
  /** This is set when the engine being created is itself a helper. `index` counts from 0. */
  readonly helping?: { index: number; shared: unknown };
  /** Runs an ES module that the user named, and gives its default export. */
  importPlugin?(path: string): Promise<unknown>;
}

/** An origin tells another thread or process how to create an engine of the user's own. */
export interface EngineOrigin {
  /** The user's engine is a variant of this built-in one. */
  base?: string;
  /** Without a base, this module defines the whole engine. */
  plugin?: string;
  /** These options override any value that the user sets. */
  fixedOptions: OptionValues;
  /** `rookery` must be started with these flags to have the engine. */
  flags: readonly string[];
}

/** The host wraps an engine in each of these aids that is true. */
export interface Aids {
  book: boolean;
  tablebases: boolean;
}

export interface EngineDefinition {
  name: string;
  description: string;
  /** An engine that searches finds short mates, and goes on after a bare `go` until it is stopped. */
  searches: boolean;
  /** An engine that imitates people leaves this out, since perfect endings would spoil its purpose. */
  usesTablebases?: boolean;
  /**
   * The engine's first iterations take microseconds, and it calls `shouldStop` about every millisecond. The host may
   * therefore pass its reports on in bursts.
   */
  iteratesQuickly?: boolean;
  /** The list has the engine's own options, and the standard ones that it honours. */
  options: readonly Option[];
  origin?: EngineOrigin;
  /** Loads and warms the engine. Throws a `UserError` if it cannot play, as for a missing model. */
  create(options: OptionValues, host: EngineHost): Promise<Engine>;
}
