/** JSON over HTTP with a language model's server. No text that leaves this file holds the key. */
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, quote, UserError } from '../../core/errors.ts';

export const KEY_VARIABLE = 'ROOKERY_API_KEY';

const MAX_REPLY_BYTES = 4 << 20;
/** For a busy server that does not say how long to wait. It doubles. */
const FIRST_WAIT_MS = 250;
const MAX_BUSY_RETRIES = 3;
/** A longer wait is not sat out: moves are made without the server until it is over. */
const MAX_WAIT_MS = 2000;
const MAX_PAUSE_MS = 600_000;

export class StatusError extends UserError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new UserError('its reply is over 4 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** `Retry-After` is in seconds, or a date. NaN without one. */
function requestedWaitMs({ headers }: Response): number {
  const text = headers.get('retry-after') ?? '';
  return /^\d+(\.\d+)?$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now();
}

export class Server {
  private readonly key = process.env[KEY_VARIABLE]?.trim() ?? '';
  private pausedUntil = 0;

  constructor() {
    if (/[^!-~]/.test(this.key)) throw new UserError(`${KEY_VARIABLE} holds a space, or a character beyond ASCII`);
  }

  /** A POST if there is a body. Gives `undefined` for a reply that is not JSON. */
  async request(url: URL, body: object | undefined, signal: AbortSignal): Promise<unknown> {
    for (let retries = 0; ; retries++) {
      const pauseMs = this.pausedUntil - performance.now();
      if (pauseMs > MAX_WAIT_MS)
        throw new UserError(`it asked to be left alone for ${Math.ceil(pauseMs / 1000)} s more`);
      if (pauseMs > 0) await sleep(pauseMs, undefined, { signal });
      const { response, text } = await this.send(url, body, signal);
      if (response.ok) return this.parse(text);
      const { status } = response;
      const isBusy = status === 429 || status === 503;
      if (isBusy)
        this.pausedUntil =
          performance.now() + Math.min(MAX_PAUSE_MS, requestedWaitMs(response) || FIRST_WAIT_MS * 2 ** retries);
      if (isBusy && retries < MAX_BUSY_RETRIES) continue;
      // What a server says of a bad key often quotes a part of it.
      const detail = status === 401 || status === 403 ? `check ${KEY_VARIABLE}` : quote(this.withoutKey(text), 200);
      throw new StatusError(status, `it answered ${status}: ${detail}`);
    }
  }

  private async send(
    url: URL,
    body: object | undefined,
    signal: AbortSignal,
  ): Promise<{ response: Response; text: string }> {
    const headers = { 'content-type': 'application/json', ...(this.key && { authorization: `Bearer ${this.key}` }) };
    try {
      // A redirect is not followed, so that the key goes only where the user said.
      const response = await fetch(url, {
        method: body ? 'POST' : 'GET',
        headers,
        body: JSON.stringify(body),
        redirect: 'manual',
        signal,
      });
      return { response, text: await readBody(response) };
    } catch (error) {
      signal.throwIfAborted();
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      throw new UserError(this.withoutKey(cause?.message || cause?.code || messageOf(error)));
    }
  }

  private parse(text: string): unknown {
    try {
      return JSON.parse(text, (_, value) => (typeof value === 'string' ? this.withoutKey(value) : value));
    } catch {
      return undefined;
    }
  }

  private withoutKey(text: string): string {
    // A placeholder such as "x", for a server that checks none, would be found in every answer.
    if (this.key.length < 8) return text;
    return text.replaceAll(this.key, '[key]').replaceAll(this.key.replaceAll('/', '\\/'), '[key]');
  }
}
