import type { CheckOption, ComboOption, SpinOption, StringOption } from '../../core/options.ts';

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

export const LIMIT_STRENGTH: CheckOption = {
  name: 'UCI_LimitStrength',
  description: 'Plays at the level of `UCI_Elo`, on one thread.',
  type: 'check',
  default: false,
  restarts: true,
};

export const ELO: SpinOption = {
  name: 'UCI_Elo',
  description: "The level, on the scale of Stockfish 15.1's own `UCI_Elo`. The highest is full strength.",
  type: 'spin',
  default: 1500,
  min: 1400,
  max: 2600,
};

export const SEED: SpinOption = {
  name: 'Seed',
  description: 'Makes a limited level repeat its mistakes. With 0 each game gets new ones.',
  type: 'spin',
  default: 0,
  min: 0,
  max: 2 ** 31 - 1,
};
