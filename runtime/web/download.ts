import { messageOf, UserError } from '../../core/errors.ts';

export interface Download {
  url: string;
  /** This many bytes have arrived. */
  loaded: number;
  /** The size is unknown until the end if the server compresses the file. */
  total?: number;
}

export async function download(url: string, onProgress?: (progress: Download) => void): Promise<Uint8Array> {
  const response = await fetch(url).catch((error) => {
    throw new UserError(`cannot fetch ${url}: ${messageOf(error)}`);
  });
  const { ok, status, headers, body } = response;
  if (!ok || !body) throw new UserError(`cannot fetch ${url}: the server answered ${status}`);
  // The host of a single-page app answers with its page for any file that it lacks.
  if (headers.get('content-type')?.startsWith('text/html'))
    throw new UserError(`cannot fetch ${url}: it is a web page`);
  const total = (!headers.has('content-encoding') && Number(headers.get('content-length'))) || undefined;
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      onProgress?.({ url, loaded, total: total && Math.max(total, loaded) });
      controller.enqueue(chunk);
    },
  });
  const bytes = new Uint8Array(await new Response(body.pipeThrough(counter)).arrayBuffer());
  if (total !== loaded) onProgress?.({ url, loaded, total: loaded });
  return bytes;
}
