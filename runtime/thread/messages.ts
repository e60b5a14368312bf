/** This module defines the messages between the main thread and an engine's worker thread. */

import type { Game } from '../../core/chess/game.ts';
import type { Aids, Choice, EngineHost, EngineOrigin, Report, ThinkRequest } from '../../core/engine.ts';
import type { OptionValues } from '../../core/options.ts';
import type { PluginSummary } from '../../core/plugin/summary.ts';

export interface WorkerData {
  engine: string;
  origin?: EngineOrigin;
  options: OptionValues;
  /** A helper thread has no aids, since the main thread alone chooses the move. */
  aids?: Aids;
  /** The plugin is an evaluator that stays on the caller's thread, and answers through this memory. */
  callerEvaluator?: { summary: PluginSummary; answer: SharedArrayBuffer };
  helping?: EngineHost['helping'];
}

export type ToWorker =
  | { type: 'think'; id: number; request: ThinkRequest; hardMs: number; state: unknown }
  | { type: 'newGame'; id: number }
  | { type: 'close'; id: typeof CLOSE_ID };

/** Each request ends in one `done` or `failed` message with its id. Loading the engine is request 0. */
export type FromWorker =
  | { type: 'done'; id: number; reports: Report[]; choice?: Choice }
  | { type: 'failed'; id: number; reports: Report[]; reason: string }
  | { type: 'progress'; id: number; reports: Report[] }
  | { type: 'evaluate'; game: Game }
  | { type: 'notice'; text: string }
  | { type: 'plugin'; path: string; isImporting: boolean };

export const LOAD_ID = 0;
export const CLOSE_ID = -1;
