import { SEED } from '../../core/imitation.ts';
import type { CheckOption, ComboOption, SpinOption, StringOption } from '../../core/options.ts';

function localText(name: string, description: string): StringOption {
  return { name, description, type: 'string', default: '', local: true, restarts: true };
}

export const MODEL = localText(
  'Model',
  'A GGUF file, or the hf:USER/REPO that `rookery model pull` fetched, in place of the shipped model.',
);
export const ENDPOINT = localText(
  'Endpoint',
  'The URL of an Ollama or OpenAI-compatible server, to ask in place of a GGUF file.',
);
export const ENDPOINT_MODEL = localText(
  'EndpointModel',
  'The model to ask for at the endpoint. If empty, the first that it lists.',
);
export const PROMPT_TEMPLATE = localText(
  'PromptTemplate',
  "`full`, `compact` or a file. If empty, the model's own, and otherwise `full`.",
);
export const STOCKFISH_PATH = localText(
  'StockfishPath',
  'The judge. If empty, Stockfish is looked for; with none there, or with `none`, the mlp engine judges.',
);
export const ERROR_TABLE = localText(
  'ErrorTable',
  'A table from `rookery errors --table`, in place of the shipped one.',
);

export const PROPOSER: ComboOption = {
  name: 'Proposer',
  description: 'Who proposes moves: the language model, or the policy engine.',
  type: 'combo',
  default: 'llm',
  choices: ['llm', 'policy'],
  restarts: true,
};

export const NO_LLM: CheckOption = {
  name: 'NoLLM',
  description: 'Proposes random moves, which are judged as usual.',
  type: 'check',
  default: false,
  restarts: true,
};

export const MAX_ATTEMPTS: SpinOption = {
  name: 'MaxAttempts',
  description: 'Most proposals for one move. With 1, the first is always played.',
  type: 'spin',
  default: 5,
  min: 1,
  max: 20,
};

export const PANIC_THRESHOLD: SpinOption = {
  name: 'PanicModeThreshold',
  description: 'Seconds on the game clock under which the policy engine proposes in place of the language model.',
  type: 'spin',
  default: 15,
  min: 0,
  max: 600,
};

/** This is a string option, because UCI has no type for decimal numbers. */
export const TEMPERATURE: StringOption = {
  name: 'Temperature',
  description: "The language model's sampling temperature at its first attempt. Each retry is warmer.",
  type: 'string',
  default: '0.4',
  form: { pattern: '^([01](\\.\\d*)?|2(\\.0*)?|\\.\\d+)$', expected: 'a number from 0 to 2, such as 0.7' },
};

export const JUDGE_DEPTH: SpinOption = {
  name: 'JudgeDepth',
  description: 'Plies that the judge searches.',
  type: 'spin',
  default: 8,
  min: 1,
  max: 20,
};

export const ENDPOINT_TIMEOUT: SpinOption = {
  name: 'EndpointTimeout',
  description: 'Most seconds to wait for one answer from the endpoint, if the clock allows that long.',
  type: 'spin',
  default: 30,
  min: 1,
  max: 3600,
};

export const PROMPT_RATING: SpinOption = {
  name: 'PromptRating',
  description: 'The rating that the prompt gives both players. The published model expects 1600.',
  type: 'spin',
  default: 1600,
  min: 100,
  max: 3500,
};

export const DEVICE: ComboOption = {
  name: 'Device',
  description: 'Where a GGUF model runs. `auto` takes a GPU if there is one, except for the shipped model.',
  type: 'combo',
  default: 'auto',
  choices: ['auto', 'cpu', 'cuda', 'vulkan', 'metal'],
  restarts: true,
};

export const POTATO_OPTIONS = [
  MAX_ATTEMPTS,
  PANIC_THRESHOLD,
  NO_LLM,
  PROPOSER,
  TEMPERATURE,
  SEED,
  MODEL,
  DEVICE,
  PROMPT_TEMPLATE,
  PROMPT_RATING,
  ENDPOINT,
  ENDPOINT_MODEL,
  ENDPOINT_TIMEOUT,
  STOCKFISH_PATH,
  JUDGE_DEPTH,
  ERROR_TABLE,
];
