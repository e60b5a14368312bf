import { type CheckOption, DECIMAL_PATTERN, type SpinOption, type StringOption } from '../../core/options.ts';

export const MODEL: StringOption = {
  name: 'Model',
  description:
    'An ONNX file with a policy, or a network in the format of Lc0 such as Maia, in place of the shipped network.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

export const TEMPERATURE: StringOption = {
  name: 'Temperature',
  description:
    '0 always plays the likeliest move, 1 plays each as often as the network expects it, and more is wilder. ' +
    '`auto` draws from a shortlist, or as the level requires. For a network of Lc0 it is 0.',
  type: 'string',
  default: 'auto',
  form: { pattern: `^(auto|${DECIMAL_PATTERN})$`, expected: 'auto, or a number from 0 to 999 such as 0.8' },
};

export const LIMIT_STRENGTH: CheckOption = {
  name: 'UCI_LimitStrength',
  description: 'Imitates a player rated `UCI_Elo`, and does not play its best.',
  type: 'check',
  default: false,
};

export const ELO: SpinOption = {
  name: 'UCI_Elo',
  description: 'The Lichess rating to imitate.',
  type: 'spin',
  default: 1500,
  min: 800,
  max: 2400,
};
