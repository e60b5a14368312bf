/** A model behind Ollama's API or OpenAI's. */
import { UserError } from '../../core/errors.ts';
import { answerGrammar, MAX_GRAMMAR_TOKENS, parseAnswer, STOP_HEADING } from './prompt/answer.ts';
import { buildPrompt } from './prompt/template.ts';
import { MAX_ANSWER_TOKENS, movesOnOffer, nextSeed, type Proposer, type Task } from './proposer.ts';
import { KEY_VARIABLE, Server, StatusError } from './server.ts';

interface Api {
  isOllama: boolean;
  answers: URL;
  models: URL;
}

/** What is read of a reply. Any of it may be missing, or of another type. */
interface Reply {
  response?: unknown;
  choices?: { message?: { content?: unknown } }[];
  data?: { id?: unknown; owned_by?: unknown }[];
  models?: { name?: unknown }[];
}

/** The messages never quote the address, which may hold a secret. */
function apiAt(address: string): Api {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new UserError('Endpoint takes a URL that starts with http:// or https://');
  }
  const url = new URL(address);
  if (url.username || url.password) throw new UserError(`Endpoint cannot hold a password: set ${KEY_VARIABLE}`);
  const path = url.pathname.replace(/\/+$/, '');
  const at = (pathname: string): URL => Object.assign(new URL(url), { pathname });
  const ollama = /^(.*\/api)(\/generate|\/chat)?$/.exec(path)?.[1];
  if (ollama) return { isOllama: true, answers: at(`${ollama}/generate`), models: at(`${ollama}/tags`) };
  const base = path === '' ? '/v1' : path.replace(/(\/chat)?\/completions$/, '');
  return { isOllama: false, answers: at(`${base}/chat/completions`), models: at(`${base}/models`) };
}

export class EndpointProposer implements Proposer {
  readonly name = 'endpoint';
  private readonly server = new Server();
  private readonly api: Api;
  /** Unknown until the server has been asked for its models. llama.cpp's takes one, and OpenAI's refuses it. */
  private takesGrammar?: boolean;
  /** Some hosted models refuse a temperature, a stop text or a length. */
  private refusesSettings = false;

  /** Nothing is sent until the first move, so that a server that is down keeps no engine from starting. */
  constructor(
    address: string,
    private model: string,
    private readonly template: string,
  ) {
    this.api = apiAt(address);
  }

  begin(task: Task): ReturnType<Proposer['begin']> {
    const prompt = buildPrompt(this.template, task);
    return async (deadline, temperature) => {
      const request = new AbortController();
      const giveUp = (): void => request.abort(deadline.reason);
      const timeOut = (): void => request.abort(new UserError(`it gave no answer within ${task.timeoutMs / 1000} s`));
      const timer = setTimeout(timeOut, task.timeoutMs);
      deadline.addEventListener('abort', giveUp);
      try {
        if (this.takesGrammar === undefined) await this.meet(request.signal);
        const reply = await this.ask(prompt, task, temperature, request.signal);
        const text = reply?.response ?? reply?.choices?.[0]?.message?.content;
        return typeof text === 'string' ? parseAnswer(text, task.position) : {};
      } finally {
        clearTimeout(timer);
        deadline.removeEventListener('abort', giveUp);
      }
    };
  }

  private async meet(signal: AbortSignal): Promise<void> {
    const list = (await this.server.request(this.api.models, undefined, signal).catch((error) => {
      // Not every server has a list.
      if (!(error instanceof StatusError && [400, 403, 404, 405, 501].includes(error.status))) throw error;
    })) as Reply | undefined;
    const first = list?.data?.[0]?.id ?? list?.models?.[0]?.name;
    if (typeof first === 'string') this.model ||= first;
    this.takesGrammar = list?.data?.[0]?.owned_by === 'llamacpp';
  }

  private async ask(prompt: string, task: Task, temperature: number, signal: AbortSignal): Promise<Reply | undefined> {
    const post = (body: object): Promise<Reply | undefined> =>
      this.server.request(
        this.api.answers,
        { model: this.model || undefined, stream: false, ...body },
        signal,
      ) as Promise<Reply | undefined>;
    const sampling = { temperature, seed: nextSeed(task), stop: [STOP_HEADING] };
    if (this.api.isOllama)
      return post({ prompt, think: false, options: { ...sampling, num_predict: MAX_ANSWER_TOKENS } });

    const messages = [{ role: 'user', content: prompt }];
    const grammar = this.takesGrammar ? answerGrammar(movesOnOffer(task)) : undefined;
    const max_tokens = grammar ? MAX_GRAMMAR_TOKENS : MAX_ANSWER_TOKENS;
    try {
      if (!this.refusesSettings) return await post({ messages, ...sampling, max_tokens, grammar });
    } catch (error) {
      if (!(error instanceof StatusError && [400, 422].includes(error.status))) throw error;
    }
    const reply = await post({ messages });
    this.refusesSettings = true;
    return reply;
  }
}
