import type { EngineHost } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { loadPlugin } from '../core/plugin/plugin.ts';
import { summarise } from '../core/plugin/summary.ts';
import { ENGINES, findEngine } from '../engines/registry.ts';
import { engineOfPlugin } from '../engines/variants.ts';
import { assetUrls } from '../runtime/web/asset-urls.ts';
import { webAssets, webHost } from '../runtime/web/host.ts';
import { webThreads } from '../runtime/web/thread.ts';
import { Client, type Locate } from './client.ts';
import { searcherOfDefinition } from './plugin-searcher.ts';
import { type Searcher, supervisedSearcher } from './searcher.ts';
import type { EngineSource, OpenSettings } from './types.ts';

/** A browser can fetch the files that these options name. The other local options need a disk or a program. */
const FETCHED_OPTIONS = ['Model', 'Plugin', 'Encoder', 'ErrorTable'];

async function searcherOf(
  source: EngineSource,
  { baseUrl, onProgress }: OpenSettings,
  notify: (text: string) => void,
): Promise<Searcher> {
  const urls = assetUrls(baseUrl);
  const threads = webThreads(urls, onProgress);
  const hostFor = (tell: (text: string) => void): EngineHost => webHost(webAssets(urls, onProgress), tell, onProgress);
  if (typeof source === 'string') return supervisedSearcher(findEngine(source), threads, notify);
  if (Array.isArray(source)) throw new UserError('a browser cannot start a UCI program');
  if (!(source instanceof URL)) return searcherOfDefinition(source, threads, hostFor, notify);
  const summary = summarise(await loadPlugin(hostFor(notify), source.href));
  return supervisedSearcher(engineOfPlugin(source.href, summary), threads, notify);
}

export function openInBrowser(
  source: EngineSource = ENGINES[0].name,
  options: object = {},
  settings: OpenSettings = {},
): Promise<Client> {
  const locate: Locate = ({ name }, file) => {
    // potato's model is a language model, which needs llama.cpp.
    const isFetched = FETCHED_OPTIONS.includes(name) && !(source === 'potato' && name === 'Model');
    if (!isFetched) throw new UserError(`option ${name} does not work in a browser`);
    // A worker would resolve a relative address against its own script.
    return new URL(file, location.href).href;
  };
  return Client.open((notify) => searcherOf(source, settings, notify), options, settings, locate);
}
