/**
 * Shares a search's state with a Web Worker. Only a page with cross-origin isolation has shared memory. On any other, the
 * stop is the revoking of a blob's URL, which a busy worker can see through a synchronous request.
 */
import type { SearchState } from '../thread/search-state.ts';
import type { SharedState, WatchedState } from '../thread/thread.ts';

/** A request takes about a millisecond. The caller does not wait for it, since the supervisor answers a stop itself. */
const POLL_MS = 50;

interface Handle {
  /** The library never ponders, so the clock runs from before the request is sent. */
  elapsedMs?: number;
  stopFlag?: Int32Array;
  liveUrl?: string;
}

export function shareState(state: SearchState): SharedState {
  const stopFlag = globalThis.crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  const liveUrl = stopFlag ? undefined : URL.createObjectURL(new Blob());
  state.onChange = () => {
    if (state.isStopped && stopFlag) Atomics.store(stopFlag, 0, 1);
    if (state.isStopped && liveUrl) URL.revokeObjectURL(liveUrl);
  };
  state.onChange();
  return { handle: { elapsedMs: state.elapsedMs, stopFlag, liveUrl } satisfies Handle };
}

function isLive(url: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open('GET', url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

let canPoll: boolean | undefined;

/** If a content security policy forbids the request, no stop is seen, and the supervisor replaces the worker instead. */
function isRevoked(url: string): boolean {
  canPoll ??= isLive(URL.createObjectURL(new Blob()));
  return canPoll && !isLive(url);
}

export function watchState(handle: unknown): WatchedState {
  const { elapsedMs, stopFlag, liveUrl = '' } = handle as Handle;
  const receivedAt = performance.now();
  let [polledAt, hasSeenStop] = [receivedAt, false];
  return {
    get isStopped() {
      if (stopFlag) return Atomics.load(stopFlag, 0) !== 0;
      if (!hasSeenStop && performance.now() > polledAt + POLL_MS) {
        hasSeenStop = isRevoked(liveUrl);
        polledAt = performance.now();
      }
      return hasSeenStop;
    },
    get elapsedMs() {
      return elapsedMs === undefined ? undefined : elapsedMs + performance.now() - receivedAt;
    },
  };
}
