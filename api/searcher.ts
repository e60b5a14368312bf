/** A searcher is one of our engines on a thread, or a UCI program. The client makes one call of it at a time. */
import type { Game } from '../core/chess/game.ts';
import type { EngineDefinition, Report } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import type { Option, OptionValues } from '../core/options.ts';
import { estimateWdl } from '../core/search/wdl.ts';
import { allOptions, DEBUG_LOG_FILE, SHOW_WDL } from '../core/standard-options.ts';
import { SearchRequest } from '../runtime/thread/search-request.ts';
import { EngineSupervisor } from '../runtime/thread/supervisor.ts';
import type { StartThread } from '../runtime/thread/thread.ts';

export interface SearchOrder {
  /** The game is legal, and not over. */
  game: Game;
  limits: Limits;
  /** These are all the values that have been set so far. */
  options: OptionValues;
  signal: AbortSignal;
  onReport(report: Report): void;
}

export interface Searcher {
  readonly name: string;
  readonly options: readonly Option[];
  /** An engine that does not search ends without a limit. */
  readonly searches: boolean;
  /** Resolves once the engine is ready with these options, and rejects if it cannot play with them. */
  configure(options: OptionValues): Promise<void>;
  /** Resolves to a move in UCI notation. */
  search(order: SearchOrder): Promise<string>;
  newGame(): void | Promise<void>;
  close(): Promise<void>;
}

/** The engine gets the safety net of the UCI loop: it always answers with a legal move, and is replaced if it hangs. */
export function supervisedSearcher(
  definition: EngineDefinition,
  startThread: StartThread,
  notify: (text: string) => void,
): Searcher {
  const supervisor = new EngineSupervisor(definition, notify, startThread);
  return {
    name: definition.name,
    // There is no UCI text to log.
    options: allOptions(definition).filter((option) => option !== DEBUG_LOG_FILE),
    searches: definition.searches,
    configure: (options) => supervisor.ready(options),
    async search({ game, limits, options, signal, onReport }) {
      // A worker that replaces a hung one must not load on the search's time.
      await supervisor.ready(options);
      const withWdl = (report: Report): Report => ({ ...report, wdl: report.wdl ?? estimateWdl(report.score) });
      const search = new SearchRequest(game, limits, options, {
        onReport: (report) => onReport(options[SHOW_WDL.name] ? withWdl(report) : report),
        onNotice: notify,
      });
      supervisor.play(search);
      if (signal.aborted) search.stop();
      signal.addEventListener('abort', () => search.stop());
      const choice = await search.answer;
      if (!choice) throw new UserError(`${definition.name} gave no move`);
      return choice.move;
    },
    newGame: () => supervisor.newGame(),
    close: () => supervisor.close(),
  };
}
