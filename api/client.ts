/** The one client over an engine. The library gives it to its callers, and the board and `rookery move` use it too. */

import { type Game, replay } from '../core/chess/game.ts';
import { outcomeOf } from '../core/chess/outcome.ts';
import { makeSan } from '../core/chess/san.ts';
import { parseUci } from '../core/chess/uci-move.ts';
import { parseThinkTime } from '../core/clock.ts';
import type { Report } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { isBounded, type Limits } from '../core/limits.ts';
import { findOption, type Option, type OptionValues, parseOptionValue } from '../core/options.ts';
import { CHESS_960, MULTI_PV } from '../core/standard-options.ts';
import { checkFields, entriesOf, gameOf, limitsOf } from './inputs.ts';
import type { Searcher } from './searcher.ts';
import type { EngineClient, Line, OpenSettings, PositionInput, SearchOptions, SearchResult } from './types.ts';

const DEFAULT_MOVE_TIME_MS = 1000;
const MAX_NOTICES = 100;

/** Turns the value of an option that names a file into the text that the platform's host reads. */
export type Locate = (option: Option, value: string | URL) => string;

export interface Controls extends Pick<SearchOptions, 'multipv' | 'signal' | 'onInfo'> {
  /** These values hold for one search. */
  options?: OptionValues;
  /** If true, the engine first forgets its earlier searches. */
  isFresh?: boolean;
}

export class Client implements EngineClient {
  private searcher!: Searcher;
  private values: OptionValues = {};
  /** Settles once every call so far has been answered. */
  private queue: Promise<unknown> = Promise.resolve();
  private current?: { stopper: AbortController; notices: string[] };
  private closed?: Promise<void>;

  private constructor(private readonly locate: Locate) {}

  static async open(
    makeSearcher: (notify: (text: string) => void) => Searcher | Promise<Searcher>,
    options: object,
    settings: OpenSettings,
    locate: Locate,
  ): Promise<Client> {
    checkFields(settings, ['signal', 'onNotice', 'baseUrl', 'onProgress'], "openEngine's settings");
    const { signal, onNotice } = settings;
    const client = new Client(locate);
    const giveUp = (): void => void client.searcher?.close();
    signal?.addEventListener('abort', giveUp);
    try {
      signal?.throwIfAborted();
      client.searcher = await makeSearcher((text) => {
        if (client.current && client.current.notices.length < MAX_NOTICES) client.current.notices.push(text);
        onNotice?.(text);
      });
      signal?.throwIfAborted();
      await client.setOptions(options);
      return client;
    } catch (error) {
      await client.searcher?.close();
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener('abort', giveUp);
    }
  }

  get name(): string {
    return this.searcher.name;
  }

  get options(): readonly Option[] {
    return this.searcher.options;
  }

  play(position: PositionInput = {}, options: SearchOptions = {}): Promise<SearchResult> {
    return this.searchFor(position, options, { moveTimeMs: DEFAULT_MOVE_TIME_MS });
  }

  analyse(position: PositionInput = {}, options: SearchOptions = {}): Promise<SearchResult> {
    return this.searchFor(
      position,
      options,
      options?.signal ? { infinite: true } : { moveTimeMs: DEFAULT_MOVE_TIME_MS },
    );
  }

  /** If the engine cannot play with the new values, the former ones stay. */
  async setOptions(options: object): Promise<void> {
    const changes = this.parse(options);
    await this.inTurn(async () => {
      const values = { ...this.values, ...changes };
      await this.searcher.configure(values);
      this.values = values;
    });
  }

  newGame(): Promise<void> {
    return this.inTurn(async () => this.searcher.newGame());
  }

  close(): Promise<void> {
    this.closed ??= this.queue.then(() => this.searcher.close());
    this.current?.stopper.abort();
    return this.closed;
  }

  /** Searches a game that is known to be legal, within limits that have been checked. */
  search(game: Game, limits: Limits, { multipv, options, isFresh, ...controls }: Controls = {}): Promise<SearchResult> {
    const hasLines = this.options.some(({ name }) => name === MULTI_PV.name);
    const lines = multipv === undefined || (multipv === 1 && !hasLines) ? {} : this.parse({ [MULTI_PV.name]: multipv });
    return this.inTurn(async () => {
      if (isFresh) await this.searcher.newGame();
      return this.runSearch(game, limits, { ...this.values, ...options, ...lines }, controls);
    });
  }

  /** The position is read at once, since the caller may go on changing it. */
  private async searchFor(position: PositionInput, options: SearchOptions, usualLimit: Limits): Promise<SearchResult> {
    const game = gameOf(position, this.values[CHESS_960.name] === true);
    const limits = limitsOf(options, game);
    const endsByItself = isBounded(limits) || limits.infinite || !this.searcher.searches;
    return this.search(game, endsByItself ? limits : { ...limits, ...usualLimit }, options);
  }

  private async runSearch(
    game: Game,
    limits: Limits,
    options: OptionValues,
    { signal, onInfo }: Controls,
  ): Promise<SearchResult> {
    const position = replay(game);
    const outcome = outcomeOf(position);
    const nothing = { pv: [], depth: 0, nodes: 0, lines: [], notices: [] };
    if (outcome)
      return { move: null, san: null, score: outcome === 'checkmate' ? { mate: 0 } : { cp: 0 }, ...nothing, outcome };

    const stopper = new AbortController();
    const notices: string[] = [];
    const stop = (): void => stopper.abort();
    const latest: Line[] = [];
    const callbackErrors: unknown[] = [];
    const onReport = (report: Report): void => {
      const line = lineOf(report);
      if (line.multipv >= 1 && line.multipv <= MULTI_PV.max) latest[line.multipv - 1] = line;
      try {
        if (callbackErrors.length === 0) onInfo?.(line);
      } catch (error) {
        callbackErrors.push(error);
        stop();
      }
    };
    this.current = { stopper, notices };
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      const move = await this.searcher.search({ game, limits, options, signal: stopper.signal, onReport });
      if (callbackErrors.length > 0) throw callbackErrors[0];
      const lines = rankedLines(latest, move);
      const { score = null, pv = [move], depth = 0, nodes = 0 } = lines[0]?.pv[0] === move ? lines[0] : {};
      const [thinktime] = notices.flatMap((text) => parseThinkTime(text) ?? []);
      const san = makeSan(position, parseUci(position, move));
      return { move, san, score, pv, depth, nodes, lines, ...(thinktime !== undefined && { thinktime }), notices };
    } finally {
      this.current = undefined;
      signal?.removeEventListener('abort', stop);
    }
  }

  private parse(options: object): OptionValues {
    const entries = entriesOf(options).map(([name, value]) => {
      const option = findOption(this.options, name);
      const isFile = value instanceof URL || (option.local && typeof value === 'string' && value !== '');
      return [
        option.name,
        parseOptionValue(option, isFile ? this.locate(option, value as string | URL) : String(value)),
      ];
    });
    return Object.fromEntries(entries);
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => {
      if (this.closed) throw new UserError('the engine was closed');
      return work();
    });
    this.queue = result.catch(() => {});
    return result;
  }
}

function lineOf({ multipv = 1, pv, score, bound, wdl, depth, nodes, probability }: Report): Line {
  const known = { ...(bound && { bound }), ...(wdl && { wdl }), ...(probability !== undefined && { probability }) };
  return { multipv, pv, score, depth, nodes, ...known };
}

/** A search that stops in mid-iteration can name one move in two lines, and a limited engine may not play its first. */
function rankedLines(latest: readonly Line[], move: string): Line[] {
  const lines = latest.filter((line, at) => line && latest.findIndex((other) => other?.pv[0] === line.pv[0]) === at);
  const isPlayed = ({ pv }: Line): number => Number(pv[0] === move);
  return lines.sort((a, b) => isPlayed(b) - isPlayed(a)).map((line, at) => ({ ...line, multipv: at + 1 }));
}
