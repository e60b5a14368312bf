/** Proposes moves with a GGUF model that runs in this process, through node-llama-cpp. */
import { setImmediate } from 'node:timers/promises';
import { Template } from '@huggingface/jinja';
import type { Llama, LlamaContextSequence, LlamaGpuType, LlamaModel, Token } from 'node-llama-cpp';
import pLimit from 'p-limit';
import { NEW_GAME, replay } from '../../core/chess/game.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import type { EngineHost } from '../../core/engine.ts';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { importLlama, type LlamaLibrary, llamaBuildHint } from '../../runtime/node/llama.ts';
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

/** This context size holds the full prompt of a position with a hundred moves, and the answer. */
const CONTEXT_TOKENS = 4096;
/** llama.cpp cannot be stopped inside a call, so the prompt is evaluated in batches of this size. */
const CPU_BATCH_TOKENS = 64;
const GPU_BATCH_TOKENS = 512;
/** Min-p sampling drops the many unlikely tokens that make a small model write nonsense. */
const MIN_P = 0.02;

export interface GgufSettings {
  path: string;
  device: 'auto' | 'cpu' | Exclude<LlamaGpuType, false>;
  threads: number;
  /** Overrides the prompt template that is stored in the model. */
  template?: string;
}

/** Thrown when node-llama-cpp has no build of llama.cpp that loads on this system. */
export class NoLlamaError extends UserError {
  constructor() {
    const needs = process.platform === 'linux' ? ', whose build for Linux needs glibc 2.34 or later' : '';
    const isOptional = process.arch !== 'x64' && process.platform !== 'darwin';
    super(`this system cannot run llama.cpp${needs}${isOptional ? ` (${llamaBuildHint()})` : ''}`);
  }
}

/** Opens llama.cpp for the device, or for the CPU if that fails. */
async function openLlama(
  library: LlamaLibrary,
  { device, threads }: GgufSettings,
  host: EngineHost,
  onError: (text: string) => void,
): Promise<{ llama: Llama; usesGpu: boolean }> {
  const open = (gpu: 'auto' | LlamaGpuType): Promise<Llama | undefined> =>
    library
      .getLlama({
        gpu,
        maxThreads: threads,
        // By default node-llama-cpp downloads and compiles llama.cpp when no prebuilt binary fits.
        build: 'never',
        skipDownload: true,
        progressLogs: false,
        logLevel: library.LlamaLogLevel.error,
        logger: (_, text) => onError(text),
      })
      .catch(() => undefined);
  // Apple Silicon has only a Metal build, which computes on the CPU when no layer is put on the GPU.
  const cpuBuild = process.platform === 'darwin' && process.arch === 'arm64' ? 'metal' : false;
  const requested = device === 'cpu' ? undefined : await open(device);
  const llama = requested ?? (await open(cpuBuild));
  if (!llama) throw new NoLlamaError();
  const usesGpu = Boolean(requested?.gpu);
  if (usesGpu) host.notify(`the language model runs on ${llama.gpu}`);
  else if (device !== 'cpu' && device !== 'auto') {
    host.notify(`llama.cpp cannot use the device ${device}, so it uses the CPU. ${llamaBuildHint(device)}`);
  }
  return { llama, usesGpu };
}

async function loadModel(
  library: LlamaLibrary,
  settings: GgufSettings,
  host: EngineHost,
): Promise<LlamaContextSequence> {
  let firstError = '';
  const { llama, usesGpu } = await openLlama(library, settings, host, (text) => {
    firstError ||= text.trim();
  });
  try {
    const model = await llama.loadModel({ modelPath: settings.path, gpuLayers: usesGpu ? 'auto' : 0 });
    const contextSize = Math.min(CONTEXT_TOKENS, model.trainContextSize);
    const context = await model.createContext({ contextSize, threads: settings.threads, swaFullCache: true });
    return context.getSequence();
  } catch (error) {
    // llama.cpp queues its log lines before it fails, so this turn of the event loop delivers them all. Lines that are
    // still queued when the thread ends would go to stderr.
    await setImmediate();
    throw new UserError((firstError || messageOf(error)).split('\n')[0]);
  }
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

/** Brings the KV cache to exactly these tokens. The cached prefix is kept, so a retry does not evaluate the prompt again. */
async function evaluatePrompt(sequence: LlamaContextSequence, tokens: Token[], signal: AbortSignal): Promise<void> {
  if (tokens.length + MAX_ANSWER_TOKENS > sequence.contextSize) {
    throw new UserError(`a prompt of ${tokens.length} tokens leaves no room in a context of ${sequence.contextSize}`);
  }
  await sequence.adaptStateToTokens(tokens, false);
  const batch = sequence.model.gpuLayers > 0 ? GPU_BATCH_TOKENS : CPU_BATCH_TOKENS;
  while (sequence.nextTokenIndex < tokens.length) {
    signal.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(
      tokens.slice(sequence.nextTokenIndex, sequence.nextTokenIndex + batch),
    );
  }
}

export async function openGguf(settings: GgufSettings, host: EngineHost): Promise<Proposer> {
  // Calls are serialized, because an aborted attempt may still be inside llama.cpp when the next one begins.
  const serialize = pLimit(1);
  const native = <Result>(work: () => Promise<Result>): Promise<Result> =>
    serialize(() => host.runNative?.(work) ?? work());

  const library = await importLlama();
  const sequence = await native(() => loadModel(library, settings, host));
  const { model } = sequence;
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

  // A warm-up pass reads the weights from disk, and exposes a broken chat template before the first move.
  const position = replay(NEW_GAME);
  const firstPrompt = buildPrompt(template, { position, moves: legalMoves(position), random: new Random() });
  await native(() => evaluatePrompt(sequence, tokenize(firstPrompt).slice(0, 2), new AbortController().signal));
  return proposer;
}
