/** The page as `rookery play` serves it. */

import { h } from 'preact';
import { UserError } from '../../core/errors.ts';
import { type EngineDescriptor, MAX_UPLOAD_MIB, ROUTES, type ServerMessage, TOO_LARGE } from '../api.ts';
import { LIVE_ROUTE, type LiveSnapshot } from '../live-api.ts';
import { showViews, startApp } from './app.tsx';
import type { Channel } from './backend.ts';
import { LiveView } from './live/live-view.tsx';

const NO_SERVER = 'the server does not answer: is rookery play still running?';

async function request(route: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(route, init).catch(() => {
    throw new UserError(NO_SERVER);
  });
  if (!response.ok) throw new UserError((await response.json()).error);
  return response;
}

async function call<T>(route: string, init?: RequestInit): Promise<T> {
  return (await request(route, init)).json();
}

async function upload<T>(route: string, file: File): Promise<T> {
  if (file.size > MAX_UPLOAD_MIB * 2 ** 20) throw new UserError(TOO_LARGE);
  return call(`${route}?${new URLSearchParams({ name: file.name })}`, { method: 'POST', body: file });
}

function connect(receive: (message: ServerMessage) => void): Channel {
  const socket = new WebSocket(`ws://${location.host}/${ROUTES.engine}`);
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = () => receive({ type: 'failed', reason: NO_SERVER });
  return {
    send: (message) => void opened.then(() => socket.send(JSON.stringify(message))),
    close: () => socket.close(),
  };
}

const engines = await call<EngineDescriptor[]>(ROUTES.engines);
// A match or a tournament serves the page without engines.
if (engines.length === 0) showViews({ Live: h(LiveView, { poll: () => call<LiveSnapshot>(LIVE_ROUTE) }) });
else {
  await startApp({
    engines,
    connect,
    readPuzzles: (file) => upload(ROUTES.puzzles, file),
    readText: (file) => upload(ROUTES.text, file),
    postDataset: (route, query, body) => request(`${route}?${new URLSearchParams(query)}`, { method: 'POST', body }),
  });
}
