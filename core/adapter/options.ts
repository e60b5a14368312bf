/** These options describe a network whose file does not describe itself. */
import type { ComboOption, StringOption } from '../options.ts';

/**
 * A view says how a network sees a position. With `mirrored`, the colours are flipped when Black is to move, so the
 * mover is always White. With `mover` and `white`, the board is unchanged, and the value is for the named side.
 */
export const VIEWS = ['mirrored', 'mover', 'white'] as const;
export type View = (typeof VIEWS)[number];

export const ENCODING: ComboOption = {
  name: 'Encoding',
  description: "The layout of the model's input, if its metadata names none.",
  type: 'combo',
  default: 'auto',
  choices: ['auto', 'planes-12', 'planes-18', 'planes-77', 'features-782', 'planes-112'],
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

export const ENCODER: StringOption = {
  name: 'Encoder',
  description: "An ES module that fills the model's input, in place of Encoding. It runs as a program of yours.",
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};
