/** The static site's Web Worker. It answers the page as the server's socket does. */
import { replay } from '../../core/chess/game.ts';
import type { Engine, EngineHost } from '../../core/engine.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { budgetTime } from '../../core/search/time-budget.ts';
import { MOVE_OVERHEAD, MULTI_PV } from '../../core/standard-options.ts';
import { createEngine } from '../../engines/mlp/engine.ts';
import { lineReply, type Order, type Reply } from '../api.ts';

function send(reply: Reply): void {
  postMessage(reply);
}

const host: EngineHost = {
  // The site is flat: each asset lies beside this script.
  async readAsset(path) {
    const response = await fetch(path.slice(path.lastIndexOf('/') + 1));
    if (!response.ok) throw new UserError(`the site answered ${response.status} for ${response.url}`);
    return new Uint8Array(await response.arrayBuffer());
  },
  readFile: () => Promise.reject(new UserError('a web page cannot read files')),
  allocate: (bytes) => new ArrayBuffer(bytes),
  notify: (text) => send({ type: 'note', text }),
};

let engine: Engine;
let options: OptionValues;

async function obey(order: Order): Promise<void> {
  if (order.type === 'start') {
    options = order.options;
    engine = await createEngine(options, host);
    send({ type: 'ready' });
  } else if (order.type === 'think') {
    const { game, limits } = order;
    const { softMs, hardMs } = budgetTime(limits, replay(game).side, MOVE_OVERHEAD.default);
    const startedAt = performance.now();
    const now = (): number => performance.now() - startedAt;
    const { move } = await engine.think(
      { game, limits, softMs, lineCount: optionValue(options, MULTI_PV), options },
      { now, shouldStop: () => now() >= hardMs, report: (report) => send(lineReply(report)) },
    );
    send({ type: 'move', move });
  }
}

addEventListener('message', ({ data }: MessageEvent<Order>) => {
  obey(data).catch((error) => send({ type: 'failed', reason: messageOf(error) }));
});
