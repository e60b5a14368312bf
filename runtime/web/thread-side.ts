import type { Assets } from '../onnx/wasm-runtime.ts';
import type { ToWorker } from '../thread/messages.ts';
import type { ThreadSide } from '../thread/thread.ts';
import type { Download } from './download.ts';
import { webAssets, webHost } from './host.ts';
import { watchState } from './shared-state.ts';
import { type FromWebWorker, type WebWorkerData, webThreads } from './thread.ts';

let assets: Assets;

/** The build puts this in place of each `import('./engine.ts')`, so that an engine's code is fetched when it is opened. */
export function importEngine(name: string): Promise<unknown> {
  return assets.import(`dist/engine-${name}.js`);
}

/** Sets up the worker that `webThreads` started, on that worker. */
export async function webThreadSide(): Promise<ThreadSide> {
  const {
    data: { data, urls },
  } = await new Promise<MessageEvent<WebWorkerData>>((resolve) => addEventListener('message', resolve, { once: true }));
  const post = (message: FromWebWorker): void => postMessage(message);
  const onProgress = (progress: Download): void => post({ type: 'download', progress });
  assets = webAssets(urls, onProgress);
  return {
    data,
    host: webHost(assets, (text) => post({ type: 'notice', text }), onProgress),
    post,
    onRequest: (listener) => addEventListener('message', (event: MessageEvent<ToWorker>) => listener(event.data)),
    watch: watchState,
    helpers: crossOriginIsolated ? { start: webThreads(urls), cores: navigator.hardwareConcurrency } : undefined,
  };
}
