/** The contract between the supervision of an engine and a platform's threads. runtime/node and runtime/web fulfil it. */
import type { EngineHost } from '../../core/engine.ts';
import type { FromWorker, ToWorker, WorkerData } from './messages.ts';
import type { SearchState } from './search-state.ts';

export interface ThreadEvents {
  onMessage(message: FromWorker): void;
  onDeath(reason: string): void;
}

export interface Thread {
  /** A thread that downloads its engine may take any time to load it. */
  readonly downloads?: boolean;
  post(message: ToWorker): void;
  /** Keeps the thread informed of a search's state. */
  share(state: SearchState): SharedState;
  terminate(): Promise<void>;
}

export interface SharedState {
  /** This goes to the thread in the request, and the thread's `watch` takes it. */
  handle: unknown;
  /** Tells whether the engine has sent a heartbeat since the last call, on a platform that can know. */
  takeHeartbeat?(): boolean;
}

export type StartThread = (data: WorkerData, events: ThreadEvents) => Thread;

/** The engine's thread sees a search's state through this. */
export interface WatchedState extends Pick<SearchState, 'isStopped' | 'elapsedMs'> {
  heartbeat?(): void;
}

/** This is what the engine's own thread has of its platform. */
export interface ThreadSide {
  data: WorkerData;
  host: EngineHost;
  onRequest(listener: (message: ToWorker) => void): void;
  post(message: FromWorker): void;
  watch(handle: unknown): WatchedState;
  /** A platform whose threads share no memory starts no helpers. */
  helpers?: { start: StartThread; cores: number };
}
