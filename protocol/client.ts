import { makeCoordinates } from '../core/chess/coordinates.ts';
import { makeFen } from '../core/chess/fen.ts';
import { type Game, replay } from '../core/chess/game.ts';
import type { Choice } from '../core/engine.ts';
import { quote, UserError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import { findOption, type Option, type OptionValue, parseOptionValue } from '../core/options.ts';
import { CHESS_960 } from '../core/standard-options.ts';
import type { Command } from '../runtime/child-process.ts';
import { makeGo, makePosition, words } from './commands.ts';
import { EngineProcess } from './engine-process.ts';
import { type Info, parseBestMove, parseInfo, parseOption, parseProbability } from './replies.ts';

const HANDSHAKE_TIMEOUT_MS = 20_000;
const READY_TIMEOUT_MS = 60_000;
/** Allowed on top of a search's own time limit. */
const SEARCH_GRACE_MS = 10_000;
/** For a search with no time limit, whose length cannot be known. */
const UNTIMED_SEARCH_TIMEOUT_MS = 3_600_000;
const MAX_LINES = 500;
const MAX_MESSAGES = 50;
const MAX_NAME_LENGTH = 200;

export interface SearchResult extends Partial<Choice> {
  /** The last scored report for each rank, best first. */
  lines: Info[];
  /** The last node count reported. */
  nodes?: number;
  /** From `go` to `bestmove`, on our clock. */
  elapsedMs: number;
}

export interface SearchControls {
  timeoutMs?: number;
  onInfo?(info: Info): void;
  /** Sends `stop`. The search still ends with the engine's move. */
  signal?: AbortSignal;
}

/** Drives any UCI engine. An engine that hangs, crashes or floods is killed, and the call throws an `EngineFailure`. */
export class UciClient {
  readonly options: Option[] = [];
  /** The latest `info string`s, which is where an engine says why it has no move. */
  readonly messages: string[] = [];
  private chess960 = false;

  private constructor(private readonly engine: EngineProcess) {}

  /** Returns once the engine has taken its options and is ready. `signal` gives up the wait and ends the process. */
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
      await client.shakeHands(handshakeTimeoutMs);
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

  /** From `id name`, or else the command line. */
  get name(): string {
    return this.engine.name;
  }

  get isAlive(): boolean {
    return this.engine.isAlive;
  }

  hasOption(name: string): boolean {
    return this.options.some((option) => option.name.toLowerCase() === name.toLowerCase());
  }

  /** Throws a `UserError` unless the engine declared the option and admits the value. */
  setOption(name: string, value: OptionValue): void {
    if (!this.hasOption(name)) {
      const names = this.options.map((option) => option.name).join(', ') || 'none';
      throw new UserError(`${this.name} has no option named ${quote(name)}; it has ${names}`);
    }
    const option = findOption(this.options, name);
    const checked = parseOptionValue(option, String(value));
    if (/[\r\n]/.test(String(checked))) throw new UserError(`option ${option.name} cannot hold a line break`);
    if (option.name === CHESS_960.name) this.chess960 = checked === true;
    this.engine.send(`setoption name ${option.name} value ${checked}`);
  }

  async ready(timeoutMs: number = READY_TIMEOUT_MS): Promise<void> {
    await this.engine.ask(['isready'], 'readyok', timeoutMs, (line) => {
      if (line.startsWith('info')) this.readInfo(words(line));
      return line === 'readyok' || undefined;
    });
  }

  async newGame(timeoutMs?: number): Promise<void> {
    this.engine.send('ucinewgame');
    await this.ready(timeoutMs);
  }

  /** `move` is absent if the engine had none, and is not checked: a referee must see what was sent. */
  async search(game: Game, limits: Limits, { timeoutMs, onInfo, signal }: SearchControls = {}): Promise<SearchResult> {
    const safeGame = normalise(game);
    if (safeGame.chess960 !== this.chess960) {
      if (!this.hasOption(CHESS_960.name)) throw new UserError(`${this.name} does not play Chess960`);
      this.setOption(CHESS_960.name, safeGame.chess960);
    }
    const lines: Info[] = [];
    let nodes: number | undefined;
    let probability: number | undefined;
    const startedAt = performance.now();
    const request = [makePosition(safeGame), makeGo(limits)];
    const reply = this.engine.ask(request, 'bestmove', timeoutMs ?? defaultTimeoutMs(limits), (line) => {
      const tokens = words(line);
      if (tokens[0] === 'bestmove') return { ...parseBestMove(tokens), elapsedMs: performance.now() - startedAt };
      if (tokens[0] !== 'info') return undefined;
      const info = this.readInfo(tokens);
      if (probability !== undefined && info.pv) info.probability = probability;
      probability = parseProbability(info.text ?? '');
      if (probability !== undefined) return undefined;
      const { rank = 1 } = info;
      if (info.score && Number.isInteger(rank) && rank >= 1 && rank <= MAX_LINES) lines[rank - 1] = info;
      nodes = info.nodes ?? nodes;
      onInfo?.(info);
      return undefined;
    });
    const stop = (): void => this.engine.send('stop');
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      return { ...(await reply), lines: lines.filter(Boolean), nodes };
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  /** An engine that has not quit within `timeoutMs` is killed. */
  close(timeoutMs?: number): Promise<void> {
    return this.engine.close(timeoutMs);
  }

  private async shakeHands(timeoutMs: number): Promise<void> {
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

  private readInfo(tokens: string[]): Info {
    const info = parseInfo(tokens);
    if (info.text !== undefined && this.messages.push(info.text) > MAX_MESSAGES) this.messages.shift();
    return info;
  }
}

/** What one of our engines has said about why it cannot play. */
export function reportedError(client: UciClient): string | undefined {
  return client.messages.findLast((message) => message.startsWith('error:'))?.replace(/^error:\s*/, '');
}

/** Stockfish crashes on false castling rights and silently drops a bad move list, so it gets only what we have checked. */
function normalise(game: Game): Game {
  const position = replay(game);
  const moves = game.moves.map((_, ply) => makeCoordinates(position.pastMove(position.ply - ply), position.chess960));
  while (position.ply > 0) position.undo();
  return { fen: makeFen(position), moves, chess960: position.chess960 };
}

function defaultTimeoutMs({ moveTimeMs, whiteTimeMs, blackTimeMs, infinite, ponder }: Limits): number {
  if (infinite || ponder) return Infinity;
  if ((moveTimeMs ?? whiteTimeMs ?? blackTimeMs) === undefined) return UNTIMED_SEARCH_TIMEOUT_MS;
  return (moveTimeMs ?? Math.max(whiteTimeMs ?? 0, blackTimeMs ?? 0)) + SEARCH_GRACE_MS;
}
