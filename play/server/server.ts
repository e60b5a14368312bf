/** Serves the page, its engines and its file readers, to this machine alone. */
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { WebSocketServer } from 'ws';
import { messageOf, UserError } from '../../core/errors.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { ROUTES } from '../api.ts';
import { DATASET_ROUTES } from '../dataset-api.ts';
import { LIVE_ROUTE, type LiveSnapshot } from '../live-api.ts';
import { type HostedEngine, refuse, serveSocket } from './engine-socket.ts';
import { checkRequest, HttpError, LOOPBACK, SECURITY_HEADERS } from './guards.ts';
import { editDataset, listDatasetRows, readGameText, readPuzzles, type Upload, withUpload } from './uploads.ts';

export const PAGE_FOLDER = 'dist/play';
export const MAX_ENGINES = 6;
const MAX_UPLOADS = 2;
const MAX_MESSAGE_BYTES = 256 * 1024;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

interface Body {
  type: string;
  bytes: Uint8Array | string;
}

function json(value: unknown): Body {
  return { type: 'application/json', bytes: JSON.stringify(value) };
}

/** Each handler answers with a body, or with the path of a file beside the upload. */
const UPLOAD_HANDLERS = new Map<string, (upload: Upload) => Promise<Body | string>>([
  [ROUTES.puzzles, async (upload) => json(await readPuzzles(upload))],
  [ROUTES.text, async (upload) => json(await readGameText(upload))],
  [DATASET_ROUTES.rows, listDatasetRows],
  [DATASET_ROUTES.download, editDataset],
]);

function writeHead(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, { ...SECURITY_HEADERS, 'content-type': type, 'cache-control': 'no-store' });
}

function send(response: ServerResponse, status: number, { type, bytes }: Body): void {
  writeHead(response, status, type).end(bytes);
}

/** Returns the page's files by path. They are all read at the start, so no request ever names a file on disk. */
async function readPage(): Promise<Map<string, Body>> {
  const files = new Map<string, Body>();
  for (const name of await readdir(assetPath(PAGE_FOLDER))) {
    const type = CONTENT_TYPES[extname(name)] ?? 'text/plain; charset=utf-8';
    files.set(name === 'index.html' ? '' : name, { type, bytes: await readFile(assetPath(join(PAGE_FOLDER, name))) });
  }
  return files;
}

function track(running: Set<Promise<unknown>>, work: Promise<unknown>): void {
  const settled: Promise<unknown> = work.catch(() => {}).then(() => running.delete(settled));
  running.add(settled);
}

function statusOf(error: unknown): number {
  return error instanceof HttpError ? error.status : 500;
}

export class BoardServer {
  private readonly http = createServer((request, response) => void this.respond(request, response));
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  private readonly runningEngines = new Set<Promise<unknown>>();
  private readonly runningUploads = new Set<Promise<unknown>>();

  private constructor(
    private readonly engines: readonly HostedEngine[],
    private readonly readable: Map<string, Body>,
    private readonly live?: () => LiveSnapshot,
  ) {
    readable.set(ROUTES.engines, json(engines.map(({ descriptor }) => descriptor)));
    this.http.on('upgrade', (request, socket, head) => this.upgrade(request, socket, head));
  }

  /** Port 0 takes any free port. The page offers the first engine first. Without engines, it shows `live`. */
  static async start(port: number, engines: readonly HostedEngine[], live?: () => LiveSnapshot): Promise<BoardServer> {
    const server = new BoardServer(engines, await readPage(), live);
    await once(server.http.listen(port, LOOPBACK), 'listening').catch((error) => {
      if (error.code !== 'EADDRINUSE') throw error;
      throw new UserError(
        `port ${port} is in use, perhaps by another rookery play: give another with --${live ? 'live-' : ''}port`,
      );
    });
    return server;
  }

  get url(): string {
    const { address, port } = this.http.address() as AddressInfo;
    return `http://${address}:${port}/`;
  }

  /** Settles once every engine has ended and every upload is deleted. */
  async close(): Promise<void> {
    this.http.close();
    this.http.closeAllConnections();
    for (const socket of this.sockets.clients) socket.terminate();
    await Promise.all([...this.runningEngines, ...this.runningUploads]);
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      await this.route(request, response);
    } catch (error) {
      // A file that fails halfway must not look whole to the client.
      if (response.headersSent) response.destroy();
      else send(response, statusOf(error), json({ error: messageOf(error) }));
    }
  }

  private async route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = checkRequest(request);
    const path = pathname.slice(1);
    const body = path === LIVE_ROUTE && this.live ? json(this.live()) : this.readable.get(path);
    const handle = UPLOAD_HANDLERS.get(path);
    if (body && (request.method === 'GET' || request.method === 'HEAD')) return send(response, 200, body);
    if (!body && !handle) throw new HttpError(404, 'there is no such page');
    if (!handle || request.method !== 'POST') throw new HttpError(405, `this takes ${handle ? 'POST' : 'GET'} only`);
    if (this.runningUploads.size >= MAX_UPLOADS) throw new HttpError(429, 'other files are being read: try again soon');
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    const answering = withUpload(request, searchParams, closed.signal, async (upload) => {
      const answer = await handle(upload);
      if (typeof answer !== 'string') writeHead(response, 200, answer.type).write(answer.bytes);
      else
        await pipeline(createReadStream(answer), writeHead(response, 200, 'application/octet-stream'), { end: false });
    });
    track(this.runningUploads, answering);
    await answering;
    // The answer ends only now, so that a client's next upload finds this one's slot free.
    response.end();
  }

  private upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    stream.on('error', () => {});
    try {
      if (checkRequest(request).pathname !== `/${ROUTES.engine}`) throw new HttpError(404, 'there is no such socket');
    } catch (error) {
      const status = statusOf(error);
      stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`, () => stream.destroy());
      return;
    }
    this.sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      // A browser hides the status of a refused handshake from the page, so the reason goes over the socket.
      if (this.runningEngines.size >= MAX_ENGINES) refuse(socket, `${MAX_ENGINES} engines are running: close a tab`);
      else track(this.runningEngines, serveSocket(socket, this.engines));
    });
  }
}
