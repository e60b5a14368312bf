import { replay } from '../core/chess/game.ts';
import { NO_MOVE } from '../core/chess/move.ts';
import { makeUci, parseUci } from '../core/chess/uci-move.ts';
import { quote, UserError } from '../core/errors.ts';
import { findOption, type OptionValues } from '../core/options.ts';
import { reportedError, UciClient } from '../protocol/client/client.ts';
import type { Info } from '../protocol/messages/replies.ts';
import type { Command } from '../runtime/os/child-process.ts';
import type { Searcher } from './searcher.ts';

/** A program that has not moved this long after a stop has hung. */
const STOP_TIMEOUT_MS = 5000;

/** Starts a UCI program. Once it has crashed or hung, every call rejects. */
export async function uciSearcher(
  command: Command,
  notify: (text: string) => void,
  signal?: AbortSignal,
): Promise<Searcher> {
  const client = await UciClient.start(command, {}, undefined, signal);
  let sent: OptionValues = {};
  const configure = async (options: OptionValues): Promise<void> => {
    const names = Object.keys({ ...sent, ...options }).filter((name) => options[name] !== sent[name]);
    for (const name of names) client.setOption(name, options[name] ?? findOption(client.options, name).default);
    sent = options;
    if (names.length > 0) await client.ready();
    const error = reportedError(client);
    for (const text of client.messages.splice(0)) notify(text);
    if (error) throw new UserError(error);
  };
  return {
    name: client.name,
    options: client.options,
    searches: true,
    configure,
    async search({ game, limits, options, signal, onReport }) {
      await configure(options);
      const onInfo = ({ text, pv, score, depth = 0, nodes = 0, ...info }: Info): void => {
        if (text !== undefined) notify(text);
        else if (pv?.length && score) onReport({ ...info, pv, score, depth, nodes });
      };
      let timer: NodeJS.Timeout | undefined;
      const awaitStop = (): void => {
        timer = setTimeout(() => client.close(0), STOP_TIMEOUT_MS);
      };
      if (signal.aborted) awaitStop();
      signal.addEventListener('abort', awaitStop);
      const { move: text } = await client.search(game, limits, { signal, onInfo }).finally(() => {
        signal.removeEventListener('abort', awaitStop);
        clearTimeout(timer);
      });
      const error = reportedError(client);
      client.messages.length = 0;
      const move = parseUci(replay(game), text ?? '');
      if (move === NO_MOVE) throw new UserError(error ?? `${client.name} answered ${quote(text ?? 'no move', 20)}`);
      return makeUci(move, game.chess960);
    },
    newGame: () => client.newGame(),
    close: () => client.close(),
  };
}
