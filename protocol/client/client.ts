import { makeFen } from '../../core/chess/fen.ts';
import { type Game, replay } from '../../core/chess/game.ts';
import { Position } from '../../core/chess/position.ts';
import { makeUci } from '../../core/chess/uci-move.ts';
import { quote, UserError } from '../../core/errors.ts';
import type { Limits } from '../../core/limits.ts';
import { findOption, type Option, type OptionValue, parseOptionValue } from '../../core/options.ts';
import { CHESS_960 } from '../../core/standard-options.ts';
import type { Command } from '../../runtime/os/child-process.ts';
import { makeGo, makePosition, words } from '../messages/commands.ts';
import { type Info, parseInfo, parseOption } from '../messages/replies.ts';
import { EngineProcess } from './engine-process.ts';
import { SearchReader, type SearchResult } from './search-reader.ts';

const HANDSHAKE_TIMEOUT_MS = 20_000;
const READY_TIMEOUT_MS = 60_000;
/** A search may overrun its own time limit by this much before it times out. */
const SEARCH_GRACE_MS = 10_000;
/** A search without a time limit, whose length cannot be known, times out after this long. */
const UNTIMED_SEARCH_TIMEOUT_MS = 3_600_000;
/** This many searches are sent ahead at once, so that their replies stay far below the limit on an engine's output. */
const PIPELINED_SEARCHES = 200;
const MAX_MESSAGES = 50;
const MAX_NAME_LENGTH = 200;

export interface Search {
  game: Game;
  limits: Limits;
}

export interface SearchControls {
  timeoutMs?: number;
  onInfo?(info: Info): void;
  /** Aborting the signal sends `stop`. The search still ends with the engine's move. */
  signal?: AbortSignal;
}

/** Drives any UCI engine. An engine that hangs, crashes or floods is killed, and the call throws an `EngineFailure`. */
export class UciClient {
  readonly options: Option[] = [];
  /** Holds the latest `info string` lines, in which an engine may say why it has no move. */
  readonly messages: string[] = [];
  private chess960 = false;

  private constructor(private readonly engine: EngineProcess) {}

  /** Resolves once the engine has taken its options and is ready. Aborting `signal` ends the wait and the process. */
  static async start(
    command: Command,
    options: Readonly<Record<string, OptionValue>> = {},
    handshakeTimeoutMs: number = HANDSHAKE_TIMEOUT_MS,
    signal?: AbortSignal,
  ): Promise<UciClient> {
    const client = new UciClient(new EngineProcess(command));
    const giveUp = (): Promise<void> => client.close();
    signal?.addEventListener('abort', giveUp);
    try {
      await client.handshake(handshakeTimeoutMs);
      for (const [name, value] of Object.entries(options)) client.setOption(name, value);
      await client.ready();
      return client;
    } catch (error) {
      await client.close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', giveUp);
    }
  }

  /** The name comes from `id name`, or else from the command line. */
  get name(): string {
    return this.engine.name;
  }

  get isAlive(): boolean {
    return this.engine.isAlive;
  }

  hasOption(name: string): boolean {
    return this.options.some((option) => option.name.toLowerCase() === name.toLowerCase());
  }

  /** Throws a `UserError` unless the engine declared the option and the value is valid for that option. */
  setOption(name: string, value: OptionValue): void {
    this.engine.send(this.optionCommand(name, value));
  }

  private optionCommand(name: string, value: OptionValue): string {
    if (!this.hasOption(name)) {
      const names = this.options.map((option) => option.name).join(', ') || 'none';
      throw new UserError(`${this.name} has no option named ${quote(name)}; it has ${names}`);
    }
    const option = findOption(this.options, name);
    const checked = parseOptionValue(option, String(value));
    if (/[\r\n]/.test(String(checked))) throw new UserError(`option ${option.name} cannot hold a line break`);
    if (option.name === CHESS_960.name) this.chess960 = checked === true;
    return `setoption name ${option.name} value ${checked}`;
  }

  async ready(timeoutMs: number = READY_TIMEOUT_MS): Promise<void> {
    await this.engine.ask(['isready'], 'readyok', timeoutMs, (line) => {
      const text = line.startsWith('info') ? parseInfo(words(line)).text : undefined;
      if (text !== undefined) this.keepMessage(text);
      return line === 'readyok' || undefined;
    });
  }

  async newGame(timeoutMs?: number): Promise<void> {
    this.engine.send('ucinewgame');
    await this.ready(timeoutMs);
  }

  /**
   * The result has no `move` if the engine had none. The move is not checked, since an arbiter must see what was sent.
   */
  async search(game: Game, limits: Limits, { timeoutMs, onInfo, signal }: SearchControls = {}): Promise<SearchResult> {
    const request = this.commandsFor({ game, limits });
    const reader = new SearchReader(this.keepMessage, onInfo);
    const reply = this.engine.ask(request, 'bestmove', timeoutMs ?? defaultTimeoutMs(limits), (line) =>
      reader.read(line),
    );
    const stop = (): void => this.engine.send('stop');
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      return await reply;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  /**
   * Runs searches in order. UCI allows one at a time, but Stockfish reads a command only once it can act on it. It is
   * therefore sent searches of one ply in batches, since waiting for each would take as long as the search itself.
   */
  async searchAll(searches: readonly Search[]): Promise<SearchResult[]> {
    const results: SearchResult[] = [];
    if (!this.name.startsWith('Stockfish ') || searches.some(({ limits }) => limits.depth !== 1)) {
      for (const { game, limits } of searches) results.push(await this.search(game, limits));
    }
    while (results.length < searches.length) {
      const end = Math.min(searches.length, results.length + PIPELINED_SEARCHES);
      const request = searches.slice(results.length, end).flatMap((search) => this.commandsFor(search));
      let reader = new SearchReader(this.keepMessage);
      await this.engine.ask(request, 'bestmove', UNTIMED_SEARCH_TIMEOUT_MS, (line) => {
        const result = reader.read(line);
        if (!result) return undefined;
        reader = new SearchReader(this.keepMessage);
        return results.push(result) === end || undefined;
      });
    }
    return results;
  }

  /** An engine that has not quit within `timeoutMs` is killed. */
  close(timeoutMs?: number): Promise<void> {
    return this.engine.close(timeoutMs);
  }

  private async handshake(timeoutMs: number): Promise<void> {
    await this.engine.ask(['uci'], 'uciok', timeoutMs, (line) => {
      const [first, second, ...rest] = words(line.replace(/\p{Cc}/gu, ' '));
      if (first === 'id' && second === 'name' && rest.length > 0) {
        this.engine.name = rest.join(' ').slice(0, MAX_NAME_LENGTH);
      }
      const option = line.startsWith('option') ? parseOption(line) : undefined;
      if (option) this.options.push(option);
      return line === 'uciok' || undefined;
    });
  }

  /** Returns the commands that start a search, which include a change of variant if the game needs one. */
  private commandsFor({ game, limits }: Search): string[] {
    const safeGame = normalise(game);
    const commands = [makePosition(safeGame), makeGo(limits)];
    if (safeGame.chess960 === this.chess960) return commands;
    if (!this.hasOption(CHESS_960.name)) throw new UserError(`${this.name} does not play Chess960`);
    return [this.optionCommand(CHESS_960.name, safeGame.chess960), ...commands];
  }

  private readonly keepMessage = (text: string): void => {
    if (this.messages.push(text) > MAX_MESSAGES) this.messages.shift();
  };
}

/** Returns the last error that a Rookery engine reported, which says why the engine cannot play. */
export function reportedError(client: UciClient): string | undefined {
  return client.messages.findLast((message) => message.startsWith('error:'))?.replace(/^error:\s*/, '');
}

const scratch = new Position();

/**
 * Stockfish crashes on false castling rights and silently drops a bad move list, so every game is checked and
 * rewritten.
 */
function normalise(game: Game): Game {
  const position = replay(game, scratch);
  const moves = game.moves.map((_, ply) => makeUci(position.pastMove(position.ply - ply), position.chess960));
  while (position.ply > 0) position.undo();
  return { fen: makeFen(position), moves, chess960: position.chess960 };
}

function defaultTimeoutMs({ moveTimeMs, whiteTimeMs, blackTimeMs, infinite, ponder }: Limits): number {
  if (infinite || ponder) return Infinity;
  if ((moveTimeMs ?? whiteTimeMs ?? blackTimeMs) === undefined) return UNTIMED_SEARCH_TIMEOUT_MS;
  return (moveTimeMs ?? Math.max(whiteTimeMs ?? 0, blackTimeMs ?? 0)) + SEARCH_GRACE_MS;
}
