import { type Game, NEW_GAME, replay } from '../../core/chess/game.ts';
import type { EngineDefinition, Report } from '../../core/engine.ts';
import { isUserError, messageOf, quote, UserError } from '../../core/errors.ts';
import {
  findOption,
  type Option,
  type OptionValue,
  type OptionValues,
  optionValue,
  parseOptionValue,
} from '../../core/options.ts';
import { estimateWdl } from '../../core/search/wdl.ts';
import { allOptions, CHESS_960, DEBUG_LOG_FILE, SHOW_WDL } from '../../core/standard-options.ts';
import { VERSION } from '../../core/version.ts';
import { nodeThreads } from '../../runtime/node/thread.ts';
import { SearchRequest } from '../../runtime/thread/search-request.ts';
import { EngineSupervisor } from '../../runtime/thread/supervisor.ts';
import { type CommandName, parseGo, parsePosition, parseSetOption, splitCommand } from '../messages/commands.ts';
import { makeBestMove, makeInfo, makeInfoString, makeOption, makeProbability } from '../messages/replies.ts';
import { Transcript } from './transcript.ts';

/**
 * A client sends its options in a burst. Loading waits for the burst to end, but not for an `isready` that may never
 * come.
 */
const PRELOAD_DELAY_MS = 10;

export interface SessionSettings {
  engine: EngineDefinition;
  /** These options come from the command line, and serve as the defaults. */
  options: OptionValues;
  /** This script serves an engine that is not in the registry. */
  workerEntry?: string;
}

/**
 * Implements the engine's side of UCI. Every command takes effect at once, and each `go` keeps the position and options
 * that were set when it arrived.
 */
export class UciSession {
  private readonly declared: Option[];
  private readonly supervisor: EngineSupervisor;
  private readonly transcript = new Transcript();
  private options: OptionValues = {};
  /** After a refused `position` command, this field holds the error instead of a game. */
  private game: Game | UserError = NEW_GAME;
  /** Holds the searches that have not been answered yet, oldest first. */
  private readonly searches = new Set<SearchRequest>();
  /** Settles once every `isready` so far has been answered. */
  private readiness: Promise<unknown> = Promise.resolve();
  private preloadTimer?: NodeJS.Timeout;
  private isDebugging = false;

  private readonly handlers: Record<CommandName, (rest: string) => void> = {
    uci: () => this.identify(),
    debug: (rest) => {
      this.isDebugging = rest !== 'off';
    },
    isready: () => this.confirmReady(),
    setoption: (rest) => {
      const { name, text } = parseSetOption(rest);
      const option = findOption(this.declared, name);
      this.setOption(option, parseOptionValue(option, text));
    },
    register: () => {},
    ucinewgame: () => this.supervisor.newGame(),
    position: (rest) => this.setPosition(rest),
    go: (rest) => this.go(rest),
    stop: () => this.stop(),
    ponderhit: () => [...this.searches].at(-1)?.ponderHit(),
    quit: () => this.onQuit(),
  };

  constructor(
    private readonly settings: SessionSettings,
    private readonly write: (line: string) => void,
    private readonly onQuit: () => void,
  ) {
    this.declared = allOptions(settings.engine);
    this.supervisor = new EngineSupervisor(
      settings.engine,
      (text) => this.notify(text),
      nodeThreads(settings.workerEntry),
    );
    for (const [name, value] of Object.entries(settings.options))
      this.setOption(findOption(this.declared, name), value);
    this.preloadSoon();
  }

  receive(line: string): void {
    this.transcript.record('>>', line);
    const command = splitCommand(line);
    try {
      if (command) this.handlers[command.name](command.rest);
      else this.notify(`unknown command ${quote(line, 40)}`);
    } catch (error) {
      if (!isUserError(error)) throw error;
      this.notify(`error: ${error.message}`);
    }
  }

  /** Takes the start of a line that was too long to read. The line still counts as a bad `position`, or as a `go`. */
  refuseLongLine(start: string): void {
    const error = new UserError(`a line of over 1 MB was refused: ${quote(start, 30)}`);
    this.notify(`error: ${error.message}`);
    const name = splitCommand(start)?.name;
    if (name === 'position') this.game = error;
    if (name === 'go')
      this.enqueue(new SearchRequest(undefined, {}, this.options, { onReport: () => {}, onNotice: () => {} }));
  }

  stop(): void {
    for (const search of this.searches) search.stop();
  }

  /** Sends the outstanding replies, stops any search that would never end, and closes the engine. */
  async finish(): Promise<void> {
    clearTimeout(this.preloadTimer);
    this.stopOpenEnded();
    await Promise.all([this.readiness, ...[...this.searches].map((search) => search.answer)]);
    await this.supervisor.close();
  }

  private send(line: string): void {
    this.transcript.record('<<', line);
    this.write(line);
  }

  private notify(text: string): void {
    this.send(makeInfoString(text));
  }

  private identify(): void {
    this.send(`id name Rookery ${this.settings.engine.name} ${VERSION}`);
    this.send('id author the Rookery developers');
    for (const option of this.declared) {
      this.send(makeOption({ ...option, default: optionValue(this.settings.options, option) } as Option));
    }
    this.send('uciok');
  }

  private confirmReady(): void {
    const ready = this.searches.size > 0 ? this.supervisor.loaded() : this.supervisor.ready(this.options);
    const failure = ready.then(() => undefined, messageOf);
    const { options } = this;
    this.readiness = Promise.all([failure, this.readiness]).then(([reason]) => {
      // A failed load is not reported if the options have changed since it began.
      if (reason !== undefined && options === this.options) this.notify(`error: ${reason}`);
      this.send('readyok');
    });
  }

  private setOption(option: Option, value: OptionValue): void {
    if (option.name === DEBUG_LOG_FILE.name) this.transcript.open(String(value));
    if (value === optionValue(this.options, option)) return;
    if (option.inert) this.notify(`${option.name} has no effect on this engine`);
    this.options = { ...this.options, [option.name]: value };
    if (option.restarts) this.preloadSoon();
  }

  private preloadSoon(): void {
    clearTimeout(this.preloadTimer);
    this.preloadTimer = setTimeout(() => {
      // A failure is reported to the `isready` or `go` that needs the engine.
      if (this.searches.size === 0) this.supervisor.prepare(this.options).catch(() => {});
    }, PRELOAD_DELAY_MS);
  }

  private setPosition(rest: string): void {
    try {
      const game = parsePosition(rest, optionValue(this.options, CHESS_960));
      replay(game);
      this.game = game;
    } catch (error) {
      if (isUserError(error)) this.game = error;
      throw error;
    }
  }

  private go(rest: string): void {
    const { limits, faults } = parseGo(rest);
    for (const fault of faults) this.notify(`error: ${fault}`);
    const { game, options } = this;
    if (game instanceof Error) this.notify(`error: there is no position to search: ${game.message}`);
    const onReport = (report: Report, timeMs: number): void => {
      const wdl = optionValue(options, SHOW_WDL) ? (report.wdl ?? estimateWdl(report.score)) : undefined;
      if (report.probability !== undefined) this.send(makeProbability(report.pv[0], report.probability));
      this.send(makeInfo({ ...report, wdl }, timeMs));
    };
    const onNotice = (text: string): void => this.notify(text);
    const onDebug = this.isDebugging ? onNotice : undefined;
    this.enqueue(
      new SearchRequest(game instanceof Error ? undefined : game, limits, options, { onReport, onNotice, onDebug }),
    );
  }

  private enqueue(search: SearchRequest): void {
    this.stopOpenEnded();
    this.searches.add(search);
    void search.answer.then((choice) => {
      this.searches.delete(search);
      this.send(makeBestMove(choice));
    });
    this.supervisor.play(search);
  }

  private stopOpenEnded(): void {
    for (const search of this.searches) if (search.isOpenEnded) search.stop();
  }
}
