/** Opens the parts of potato that need Node: a language model, and Stockfish as the judge. */
import { open } from 'node:fs/promises';
import type { EngineHost } from '../../core/engine.ts';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { THREADS } from '../../core/standard-options.ts';
import { isHubName, pulledPath } from '../../runtime/node/hub-models.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { isFile } from '../../runtime/os/programs.ts';
import { findStockfish, hasStockfish } from '../../runtime/os/stockfish.ts';
import { EndpointProposer } from './endpoint.ts';
import { type GgufSettings, NoLlamaError, openGguf } from './gguf.ts';
import { type Judge, withSubstitute } from './judge.ts';
import { DEVICE, ENDPOINT, ENDPOINT_MODEL, MODEL, PROMPT_TEMPLATE, STOCKFISH_PATH } from './options.ts';
import { FULL_TEMPLATE, loadTemplate } from './prompt/template.ts';
import type { Proposer } from './proposer.ts';
import { StockfishJudge } from './stockfish-judge.ts';

const SHIPPED_MODEL = 'models/potato.gguf';
const GGUF_MAGIC = 'GGUF';

export async function openLanguageModel(options: OptionValues, host: EngineHost): Promise<Proposer> {
  const source = optionValue(options, PROMPT_TEMPLATE);
  const template = source ? await loadTemplate(source, host.readFile) : undefined;
  const address = optionValue(options, ENDPOINT);
  if (address) return EndpointProposer.open(address, optionValue(options, ENDPOINT_MODEL), template ?? FULL_TEMPLATE);

  const name = optionValue(options, MODEL);
  const device = optionValue(options, DEVICE) as GgufSettings['device'];
  try {
    const path = await findGguf(name);
    // Starting a GPU takes longer than the shipped model needs for a whole game.
    return await openGguf(
      { path, template, device: !name && device === 'auto' ? 'cpu' : device, threads: optionValue(options, THREADS) },
      host,
    );
  } catch (error) {
    if (error instanceof NoLlamaError && !name) {
      host.notify(`${error.message}, so fallback moves are played`);
      return { name: 'gguf', begin: () => () => Promise.reject(error) };
    }
    throw new UserError(`cannot use the model ${quote(name || SHIPPED_MODEL, 400)}: ${messageOf(error)}`);
  }
}

async function findGguf(name: string): Promise<string> {
  const path = isHubName(name) ? pulledPath(name) : name || assetPath(SHIPPED_MODEL);
  if (!isFile(path))
    throw new UserError(isHubName(name) ? `first run: rookery model pull ${name}` : 'there is no such file');
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(GGUF_MAGIC.length)).finally(() => file.close());
  if (buffer.toString() !== GGUF_MAGIC) throw new UserError('it is not a GGUF file');
  return path;
}

/** `substitute` opens another judge, and is told why Stockfish does not judge. */
export async function openJudge(
  options: OptionValues,
  host: EngineHost,
  substitute: (reason: string) => Promise<Judge>,
): Promise<Judge> {
  const path = optionValue(options, STOCKFISH_PATH);
  if (path === 'none') return substitute('StockfishPath is none');
  if (!path && !hasStockfish()) return substitute('Stockfish was not found');
  try {
    return withSubstitute(await StockfishJudge.start(findStockfish(path || undefined), host.notify), substitute);
  } catch (error) {
    return substitute(messageOf(error));
  }
}
