import type { CheckOption, ComboOption, SpinOption, StringOption } from '../options.ts';

export const OWN_BOOK: CheckOption = {
  name: 'OwnBook',
  description: 'Plays from `BookFile` while the position is in it.',
  type: 'check',
  default: false,
};

export const BOOK_FILE: StringOption = {
  name: 'BookFile',
  description: 'An opening book in the Polyglot format, a .bin file.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

export const BOOK_CHOICE: ComboOption = {
  name: 'BookChoice',
  description: 'Draws a book move in proportion to its weight, or plays the heaviest.',
  type: 'combo',
  default: 'weighted',
  choices: ['weighted', 'best'],
};

export const BOOK_DEPTH: SpinOption = {
  name: 'BookDepth',
  description: 'The number of the last move, by either side, that may come from the book.',
  type: 'spin',
  default: 100,
  min: 0,
  max: 1000,
};

export const BOOK_OPTIONS = [OWN_BOOK, BOOK_FILE, BOOK_CHOICE, BOOK_DEPTH];
