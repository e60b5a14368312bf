/** What the convnet engine and its trainer agree on about a model's file. */

export const MODEL_FORMAT_VERSION = 1;

/**
 * How a network sees a position. `mirrored`: the colours are exchanged when Black is to move, so the mover is always
 * White. `mover` and `white`: the board is as it stands, and the value is for that side.
 */
export const VIEWS = ['mirrored', 'mover', 'white'] as const;
export type View = (typeof VIEWS)[number];
