import type { EngineHost } from '../../core/engine.ts';
import type { EnginePlugin } from '../../core/plugin/plugin.ts';
import type { FromWorker, ToWorker } from './messages.ts';
import type { StartThread, WatchedState } from './thread.ts';
import { serveEngine } from './worker-main.ts';

/** Runs a whole engine's definition on the calling thread, since its functions cannot be sent to another. */
export function callerThread(
  plugin: EnginePlugin,
  hostFor: (notify: (text: string) => void) => EngineHost,
): StartThread {
  return (data, { onMessage }) => {
    let receive: ((message: ToWorker) => void) | undefined;
    // Messages arrive in a later task, as they would from another thread.
    const post = (message: FromWorker): void => queueMicrotask(() => receive && onMessage(message));
    const noOtherEngine = (): never => {
      throw new Error('only the plugin runs on this thread');
    };
    serveEngine(noOtherEngine, {
      data,
      host: { ...hostFor((text) => post({ type: 'notice', text })), importPlugin: async () => plugin },
      onRequest: (listener) => {
        receive = listener;
      },
      post,
      watch: (state) => state as WatchedState,
    });
    return {
      post: (message) => receive?.(message),
      share: (state) => ({ handle: state }),
      terminate: async () => {
        receive = undefined;
      },
    };
  };
}
