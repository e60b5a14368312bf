import type { CheckOption, SpinOption, StringOption } from '../../core/options.ts';

export const ELO: SpinOption = {
  name: 'UCI_Elo',
  description: 'The Lichess rating to play like.',
  type: 'spin',
  default: 1500,
  min: 600,
  max: 2600,
};

export const LIMIT_STRENGTH: CheckOption = {
  name: 'UCI_LimitStrength',
  description: 'Accepted for the GUIs that send it. The engine always plays at a rating.',
  type: 'check',
  default: true,
  inert: true,
};

export const HUMAN_PACE: CheckOption = {
  name: 'HumanPace',
  description: 'Waits before each move for as long as a person would think.',
  type: 'check',
  default: false,
};

export const MODEL: StringOption = {
  name: 'Model',
  description: "Any network that `policy` plays, such as one tuned to a player's style, in place of the shipped one.",
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};
