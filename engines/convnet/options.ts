import { type ComboOption, DECIMAL_PATTERN, type SpinOption, type StringOption } from '../../core/options.ts';
import { HASH as STANDARD_HASH } from '../../core/standard-options.ts';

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
  description:
    'An ONNX file, from `rookery train convnet` or of your own making, or a network in the format of Lc0, in place of the shipped network.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

const DECIMAL = { pattern: `^(${DECIMAL_PATTERN})$`, expected: 'a number from 0 to 999 such as 1.5' };

export const CPUCT: StringOption = {
  name: 'CPuct',
  description: "How much MCTS trusts the policy's moves over the values that it has seen. More searches wider.",
  type: 'string',
  default: '1',
  form: DECIMAL,
};

export const FPU_REDUCTION: StringOption = {
  name: 'FpuReduction',
  description:
    'First play urgency: MCTS takes a move that it has not tried to be up to this much worse than its position.',
  type: 'string',
  default: '0.3',
  form: DECIMAL,
};

export const BEAM: SpinOption = {
  name: 'Beam',
  description: 'How many of the most promising moves minimax tries in each position below the root; 0 for all.',
  type: 'spin',
  default: 12,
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
