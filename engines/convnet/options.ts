import type { ComboOption, SpinOption, StringOption } from '../../core/options.ts';
import { HASH as STANDARD_HASH } from '../../core/standard-options.ts';
import { VIEWS } from './model-format.ts';

export const SEARCH: ComboOption = {
  name: 'Search',
  description: 'Minimax with alpha-beta pruning, or Monte Carlo tree search, which wants a network with a policy.',
  type: 'combo',
  default: 'minimax',
  choices: ['minimax', 'mcts'],
};

export const EVALUATOR: ComboOption = {
  name: 'Evaluator',
  description:
    'What values a position: the network, material and 0.1 pawn for each extra legal move, or material alone.',
  type: 'combo',
  default: 'convnet',
  choices: ['convnet', 'mobility', 'material'],
  restarts: true,
};

export const MODEL: StringOption = {
  name: 'Model',
  description: 'An ONNX file, from `rookery train convnet` or of your own making, in place of the shipped network.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

export const ENCODING: ComboOption = {
  name: 'Encoding',
  description: "The layout of the model's input, if its metadata names none.",
  type: 'combo',
  default: 'auto',
  choices: ['auto', 'planes-12', 'planes-18', 'planes-77', 'features-782'],
  restarts: true,
};

export const VIEW: ComboOption = {
  name: 'View',
  description: 'Whose value the model gives, or that it sees every mover as White, if its metadata does not say.',
  type: 'combo',
  default: 'auto',
  choices: ['auto', ...VIEWS],
  restarts: true,
};

export const BEAM: SpinOption = {
  name: 'Beam',
  description: 'How many of the most promising moves minimax tries in each position below the root; 0 for all.',
  type: 'spin',
  default: 6,
  min: 0,
  max: 256,
};

export const BATCH_SIZE: SpinOption = {
  name: 'BatchSize',
  description: 'Positions to evaluate at once. A GPU wants hundreds.',
  type: 'spin',
  default: 16,
  min: 1,
  max: 4096,
};

export const HASH: SpinOption = {
  ...STANDARD_HASH,
  description: 'Memory for the search tree and the cache of evaluations, in MiB, roughly.',
  default: 128,
};
