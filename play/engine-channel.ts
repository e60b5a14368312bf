import type { Client } from '../api/client.ts';
import type { OpenSettings } from '../api/types.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { OptionValues } from '../core/options.ts';
import { type ClientMessage, lineMessage, type ServerMessage } from './api.ts';

export type OpenClient = (engine: string, options: OptionValues, settings: OpenSettings) => Promise<Client>;

/** Answers a page's messages with one engine, behind the server's socket or within the static site. */
export class EngineChannel {
  private readonly closing = new AbortController();
  private opening?: Promise<Client>;
  private client?: Client;
  private search?: AbortController;

  constructor(
    private readonly open: OpenClient,
    private readonly deliver: (message: ServerMessage) => void,
  ) {}

  /** A fault is sent as the channel's last message. */
  send(message: ClientMessage): void {
    if (!this.closing.signal.aborted) this.handle(message).catch((error) => this.fail(messageOf(error)));
  }

  fail(reason: string): void {
    this.reply({ type: 'failed', reason });
    void this.close();
  }

  /** Settles once the engine has ended. */
  async close(): Promise<void> {
    this.closing.abort();
    await (await this.opening?.catch(() => undefined))?.close();
  }

  private async handle(message: ClientMessage): Promise<void> {
    if (message.type === 'start') await this.start(message);
    else if (message.type === 'think') await this.think(message);
    else this.search?.abort();
  }

  private async start({ engine, options }: ClientMessage & { type: 'start' }): Promise<void> {
    if (this.opening) throw new UserError('this socket has its engine already');
    const onNotice = (text: string): void => {
      // A think time is meant for programs.
      if (!text.startsWith('thinktime ')) this.reply({ type: 'note', text });
    };
    this.opening = this.open(engine, options, { signal: this.closing.signal, onNotice });
    this.client = await this.opening;
    this.reply({ type: 'ready' });
  }

  private async think({ game, limits, options, isFresh }: ClientMessage & { type: 'think' }): Promise<void> {
    const { client } = this;
    if (!client || this.search) throw new UserError(`the engine is ${client ? 'still thinking' : 'not ready'}`);
    this.search = new AbortController();
    const { move } = await client.search(game, limits, {
      options,
      isFresh,
      signal: this.search.signal,
      onInfo: (line) => this.reply(lineMessage(line)),
    });
    this.search = undefined;
    if (!move) throw new UserError('the game is over');
    this.reply({ type: 'move', move });
  }

  private reply(message: ServerMessage): void {
    if (!this.closing.signal.aborted) this.deliver(message);
  }
}
