import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UserError } from '../core/errors.ts';
import { ENGINES } from '../engines/registry.ts';
import { resolveCommand } from '../engines/resolve-command.ts';
import { engineOfPlugin } from '../engines/variants.ts';
import { nodeHost } from '../runtime/node/host.ts';
import { summarisePlugin } from '../runtime/node/plugin-summary.ts';
import { nodeThreads } from '../runtime/node/thread.ts';
import { Client } from './client.ts';
import { searcherOfDefinition } from './plugin-searcher.ts';
import { type Searcher, supervisedSearcher } from './searcher.ts';
import type { EngineSource, OpenSettings } from './types.ts';
import { uciSearcher } from './uci-searcher.ts';

function pathOf(file: string | URL): string {
  return file instanceof URL && file.protocol === 'file:' ? fileURLToPath(file) : String(file);
}

async function searcherOf(
  source: EngineSource,
  notify: (text: string) => void,
  signal?: AbortSignal,
): Promise<Searcher> {
  if (typeof source === 'string') {
    const engine = ENGINES.find(({ name }) => name === source);
    return engine
      ? supervisedSearcher(engine, nodeThreads(), notify)
      : uciSearcher(resolveCommand(source), notify, signal);
  }
  if (Array.isArray(source)) {
    if (source.length === 0) throw new UserError('a command needs a program');
    const [file, ...args] = source.map(pathOf);
    return uciSearcher({ file, args }, notify, signal);
  }
  if (!(source instanceof URL)) return searcherOfDefinition(source, nodeThreads(), nodeHost, notify);
  const path = resolve(pathOf(source));
  return supervisedSearcher(engineOfPlugin(path, await summarisePlugin(path)), nodeThreads(), notify);
}

export function openInNode(
  source: EngineSource = ENGINES[0].name,
  options: object = {},
  settings: OpenSettings = {},
): Promise<Client> {
  return Client.open(
    (notify) => searcherOf(source, notify, settings.signal),
    options,
    settings,
    (_, file) => pathOf(file),
  );
}
