import type { ComboOption, SpinOption, StringOption } from '../../core/options.ts';

export const EVALUATOR: ComboOption = {
  name: 'Evaluator',
  description:
    'What values a position: the network, material alone, or material and 0.1 pawn for each extra legal move.',
  type: 'combo',
  default: 'mlp',
  choices: ['mlp', 'material', 'mobility'],
  restarts: true,
};

export const MODEL: StringOption = {
  name: 'Model',
  description: 'An ONNX file from `rookery train mlp` or `rookery model import`, in place of the shipped network.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

export const QUIESCENCE_DEPTH: SpinOption = {
  name: 'QuiescenceDepth',
  description: 'Most plies of captures searched beyond the nominal depth.',
  type: 'spin',
  default: 32,
  min: 0,
  max: 64,
};
