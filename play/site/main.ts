/** The static site: the same page, with its engines and its file readers in Web Workers and no server behind it. */
import { openInBrowser } from '../../api/open-in-browser.ts';
import { ENGINES, FIRST_OPPONENT } from '../../engines/registry.ts';
import { describeEngine } from '../descriptors.ts';
import { EngineChannel, type OpenClient } from '../engine-channel.ts';
import { startApp } from '../page/app.tsx';
import { postDataset, readPuzzles, readText } from './files.ts';
import { LIBRARY_FOLDER } from './layout.ts';

const open: OpenClient = (engine, options, settings) =>
  openInBrowser(engine, options, { ...settings, baseUrl: LIBRARY_FOLDER });
const cores = crossOriginIsolated ? navigator.hardwareConcurrency : 1;
const isFirst = ({ name }: { name: string }): number => Number(name === FIRST_OPPONENT);

await startApp({
  engines: ENGINES.toSorted((a, b) => isFirst(b) - isFirst(a)).map((engine) => describeEngine(engine, cores)),
  connect: (receive) => new EngineChannel(open, receive),
  readPuzzles,
  readText,
  postDataset,
});
// A page that is served without HTTPS, or in some private windows, has no service worker and then needs the network.
void navigator.serviceWorker?.register('offline.js').catch(() => {});
