import { UserError } from '../../../core/errors.ts';
import type { OptionValues } from '../../../core/options.ts';
import type { ClientMessage, ServerMessage, ThinkOrder } from '../../api.ts';
import type { Backend, Channel } from '../backend.ts';
import type { Thinking } from './record.ts';

/** Each move's thinking is saved with the game, so these limits bound its size. */
const MAX_LINE_PLIES = 12;
const MAX_NOTES = 60;
const MAX_NOTE_LENGTH = 600;

/** The page's handle on one running engine. */
export class RemoteEngine {
  private readonly channel: Channel;
  private last: Promise<unknown>;
  private awaited?: { resolve(message: ServerMessage): void; reject(error: Error): void };
  private failure?: Error;
  /** The lines and notes since the last move. Notes sent while the engine loads are shown with its first move. */
  private thinking: Thinking = { lines: [], notes: [] };
  private onThinking?: (thinking: Thinking) => void;

  constructor(backend: Backend, engine: string, options: OptionValues) {
    this.channel = backend.connect((message) => this.receive(message));
    this.last = this.ask({ type: 'start', engine, options });
  }

  get isAlive(): boolean {
    return this.failure === undefined;
  }

  /** Settles once the engine has loaded and has answered any search that was stopped. */
  async idle(): Promise<void> {
    await this.last;
  }

  /** Searches for a move. The caller must first await `idle()`. */
  async think(
    order: ThinkOrder,
    signal: AbortSignal,
    onThinking: (thinking: Thinking) => void,
  ): Promise<{ move: string; thinking: Thinking }> {
    const stop = (): void => {
      this.onThinking = undefined;
      this.channel.send({ type: 'stop' });
    };
    signal.addEventListener('abort', stop);
    this.onThinking = onThinking;
    const answer = this.ask({ type: 'think', ...order });
    this.last = answer;
    try {
      return { move: ((await answer) as ServerMessage & { type: 'move' }).move, thinking: this.thinking };
    } finally {
      signal.removeEventListener('abort', stop);
      this.thinking = { lines: [], notes: [] };
    }
  }

  close(reason = 'it was closed'): void {
    this.failure ??= new UserError(reason);
    this.awaited?.reject(this.failure);
    this.channel.close();
  }

  private ask(message: ClientMessage): Promise<ServerMessage> {
    if (this.failure) return Promise.reject(this.failure);
    this.channel.send(message);
    return new Promise((resolve, reject) => {
      this.awaited = { resolve, reject };
    });
  }

  private receive(message: ServerMessage): void {
    if (message.type === 'failed') this.close(message.reason);
    else if (message.type === 'ready' || message.type === 'move') this.awaited?.resolve(message);
    else {
      const lines = [...this.thinking.lines];
      const notes = [...this.thinking.notes];
      if (message.type === 'note') notes.push(message.text.slice(0, MAX_NOTE_LENGTH));
      else
        lines[Math.min(message.multipv - 1, lines.length)] = {
          ...message.line,
          pv: message.line.pv.slice(0, MAX_LINE_PLIES),
        };
      this.thinking = { lines, notes: notes.slice(-MAX_NOTES) };
      this.onThinking?.(this.thinking);
    }
  }
}
