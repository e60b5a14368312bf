import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
const SUB_PATH = '/some/where/';

/** Serves a folder on loopback until the test ends, with no header but those given. `requests` lists the files asked for. */
export async function serveFolder(folder, { headers = {}, path = SUB_PATH } = {}) {
  const requests = [];
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, 'http://127.0.0.1');
    const name = pathname.slice(path.length) || 'index.html';
    requests.push(name);
    const bytes = pathname.startsWith(path) && (await readFile(join(folder, name)).catch(() => undefined));
    response.writeHead(bytes ? 200 : 404, {
      'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
      ...headers,
    });
    response.end(bytes || undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}${path}`, requests, close };
}
