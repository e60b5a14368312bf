/** Starts an engine's thread in a browser. */
import type { FromWorker, WorkerData } from '../thread/messages.ts';
import type { StartThread } from '../thread/thread.ts';
import type { AssetUrls } from './asset-urls.ts';
import type { Download } from './download.ts';
import { shareState } from './shared-state.ts';

/** This is the first message to the worker. */
export interface WebWorkerData {
  data: WorkerData;
  urls: AssetUrls;
}

export type FromWebWorker = FromWorker | { type: 'download'; progress: Download };

/** A worker's script must be of the page's origin, but it may import a script from another, such as a CDN. */
function startWorker(url: string): Worker {
  if (new URL(url).origin === location.origin) return new Worker(url, { type: 'module' });
  const importer = URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: 'text/javascript' }));
  const worker = new Worker(importer, { type: 'module' });
  worker.addEventListener('message', () => URL.revokeObjectURL(importer), { once: true });
  return worker;
}

export function webThreads(urls: AssetUrls, onProgress?: (progress: Download) => void): StartThread {
  return (data, { onMessage, onDeath }) => {
    const script = urls['dist/web/worker.js'];
    const worker = startWorker(script);
    worker.onmessage = ({ data: message }: MessageEvent<FromWebWorker>) =>
      message.type === 'download' ? onProgress?.(message.progress) : onMessage(message);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      onDeath(event.message ?? `cannot start a worker from ${script}`);
    };
    worker.postMessage({ data, urls } satisfies WebWorkerData);
    return {
      downloads: true,
      post: (message) => worker.postMessage(message),
      share: shareState,
      terminate: async () => worker.terminate(),
    };
  };
}
