/** A GGUF model in this process, through node-llama-cpp. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Template } from '@huggingface/jinja';
import type { LlamaContextSequence, LlamaGpuType, LlamaModel, Token } from 'node-llama-cpp';
import pLimit from 'p-limit';
import { NEW_GAME, replay } from '../../core/chess/game.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import type { EngineHost } from '../../core/engine.ts';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { answerGrammar, isWholeAnswer, MAX_GRAMMAR_TOKENS, parseAnswer } from './prompt/answer.ts';
import {
  buildPrompt,
  checkTemplate,
  FULL_TEMPLATE,
  PROMPT_VERSION,
  TEMPLATE_KEY,
  VERSION_KEY,
} from './prompt/template.ts';
import { MAX_ANSWER_TOKENS, movesOnOffer, nextSeed, type Proposer } from './proposer.ts';

type Library = typeof import('node-llama-cpp');

/** Room for the full prompt of a position with a hundred moves, and its answer. */
const CONTEXT_TOKENS = 4096;
/** llama.cpp cannot be stopped inside a call, so the prompt goes in by pieces of this size. */
const CPU_PIECE_TOKENS = 64;
const GPU_PIECE_TOKENS = 512;
/** Drops the long tail of nonsense that a small model has. */
const MIN_P = 0.02;
/** llama.cpp's log lines reach the logger through a queue. Any still there when the thread ends go to stderr. */
const LOG_DRAIN_MS = 50;

export interface GgufSettings {
  path: string;
  device: 'auto' | 'cpu' | Exclude<LlamaGpuType, false>;
  threads: number;
  /** In place of the model's own. */
  template?: string;
}

async function loadModel(
  library: Library,
  { path, device, threads }: GgufSettings,
  host: EngineHost,
): Promise<LlamaModel> {
  let lastError = '';
  const open = (gpu: 'auto' | LlamaGpuType): ReturnType<Library['getLlama']> =>
    library.getLlama({
      gpu,
      maxThreads: threads,
      // Otherwise it would download and compile llama.cpp where no binary fits.
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: library.LlamaLogLevel.error,
      logger: (_, text) => {
        lastError ||= text.trim();
      },
    });
  const llama = await open(device === 'cpu' ? false : device).catch((error) => {
    if (device === 'cpu') throw error;
    host.notify(`llama.cpp cannot use the device ${device}, so it uses the CPU`);
    return open(false);
  });
  if (llama.gpu) host.notify(`the language model runs on ${llama.gpu}`);
  return llama.loadModel({ modelPath: path }).catch(async (error) => {
    await sleep(LOG_DRAIN_MS);
    throw new UserError((lastError || messageOf(error)).split('\n')[0]);
  });
}

/** node-llama-cpp nests the metadata by the dots in its keys. */
function metadataOf(model: LlamaModel, key: string): string | undefined {
  const value = key
    .split('.')
    .reduce<unknown>((node, part) => (node as Record<string, unknown>)?.[part], model.fileInfo.metadata);
  return value === undefined ? undefined : String(value);
}

function ownTemplate(model: LlamaModel): string {
  const version = metadataOf(model, VERSION_KEY) ?? String(PROMPT_VERSION);
  if (version !== String(PROMPT_VERSION)) {
    throw new UserError(`its format version is ${quote(version)}, and this Rookery reads ${PROMPT_VERSION}`);
  }
  return checkTemplate(metadataOf(model, TEMPLATE_KEY) ?? FULL_TEMPLATE);
}

/** Wraps a prompt in the model's chat template, as its training did. */
function tokenizerFor(model: LlamaModel): (prompt: string) => Token[] {
  const source = metadataOf(model, 'tokenizer.chat_template');
  const chat = source === undefined ? undefined : new Template(source);
  const { bos, bosString, eosString, shouldPrependBosToken } = model.tokens;
  const variables = {
    bos_token: bosString ?? '',
    eos_token: eosString ?? '',
    add_generation_prompt: true,
    enable_thinking: false,
  };
  return (prompt) => {
    const text = chat?.render({ ...variables, messages: [{ role: 'user', content: prompt }] }) ?? `${prompt}\n\n`;
    const tokens = model.tokenize(text, true);
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  };
}

/** Leaves exactly these tokens evaluated, and keeps what is there of them: a retry costs no pass over the prompt. */
async function evaluatePrompt(sequence: LlamaContextSequence, tokens: Token[], signal: AbortSignal): Promise<void> {
  if (tokens.length + MAX_ANSWER_TOKENS > sequence.contextSize) {
    throw new UserError(`a prompt of ${tokens.length} tokens leaves no room in a context of ${sequence.contextSize}`);
  }
  await sequence.adaptStateToTokens(tokens, false);
  const piece = sequence.model.gpuLayers > 0 ? GPU_PIECE_TOKENS : CPU_PIECE_TOKENS;
  while (sequence.nextTokenIndex < tokens.length) {
    signal.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(
      tokens.slice(sequence.nextTokenIndex, sequence.nextTokenIndex + piece),
    );
  }
}

export async function openGguf(settings: GgufSettings, host: EngineHost): Promise<Proposer> {
  // An attempt that was given up may still be inside llama.cpp when the next begins.
  const inTurn = pLimit(1);
  const native = <Result>(work: () => Promise<Result>): Promise<Result> =>
    inTurn(() => host.runNative?.(work) ?? work());

  const library = await import('node-llama-cpp');
  const { model, sequence } = await native(async () => {
    const model = await loadModel(library, settings, host);
    const contextSize = Math.min(CONTEXT_TOKENS, model.trainContextSize);
    const context = await model.createContext({ contextSize, threads: settings.threads, swaFullCache: true });
    return { model, sequence: context.getSequence() };
  });
  const template = settings.template ?? ownTemplate(model);
  const tokenize = tokenizerFor(model);

  const proposer: Proposer = {
    name: 'gguf',
    begin(task) {
      const prompt = buildPrompt(template, task);
      const grammarText = answerGrammar(movesOnOffer(task));
      const write = async (seed: number, temperature: number, signal: AbortSignal): Promise<string> => {
        const tokens = tokenize(prompt);
        await evaluatePrompt(sequence, tokens.slice(0, -1), signal);
        const grammar = await model.llama.createGrammar({ grammar: grammarText });
        const grammarEvaluationState = new library.LlamaGrammarEvaluationState({ model, grammar });
        const sampling = { temperature, minP: MIN_P, topP: 1, seed, grammarEvaluationState };
        const room = Math.min(MAX_GRAMMAR_TOKENS, sequence.contextSize - tokens.length);
        const written: Token[] = [];
        for await (const token of sequence.evaluate(tokens.slice(-1), sampling)) {
          signal.throwIfAborted();
          if (written.push(token) >= room || isWholeAnswer(model.detokenize(written))) break;
        }
        return model.detokenize(written);
      };
      return async (signal, temperature) => {
        const seed = nextSeed(task);
        return parseAnswer(await native(() => write(seed, temperature, signal)), task.position);
      };
    },
    close: () => native(() => model.llama.dispose()),
  };

  // The first pass reads the weights from the disk, and shows a chat template that cannot be rendered.
  const position = replay(NEW_GAME);
  const firstPrompt = buildPrompt(template, { position, moves: legalMoves(position), random: new Random() });
  await native(() => evaluatePrompt(sequence, tokenize(firstPrompt).slice(0, 2), new AbortController().signal));
  return proposer;
}
