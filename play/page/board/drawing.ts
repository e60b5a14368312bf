/** The user draws an arrow from square to square, written as `e2e4`, or a ring on one square, written as `e4e4`. */
import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { type Square, squareName } from '../../../core/chess/squares.ts';
import { squareAt } from './geometry.ts';

/** While this is set, a finger or the left button draws, as the right button always does. */
export const isDrawing = signal(false);

const RIGHT_BUTTON = 2;

interface Pen {
  /** The shape in progress starts here. */
  start?: Square;
  /** The first call starts a shape, and the second ends it. Without a square, the shape is dropped. */
  touch(square?: Square): void;
  /** These go on the board's element. */
  handlers: Record<'onPointerDown' | 'onPointerUp' | 'onContextMenu', (event: MouseEvent) => void>;
}

export function usePen(flipped: boolean, onShape: (shape: string) => void): Pen {
  const [start, setStart] = useState<Square | undefined>(undefined);
  const touch = (square?: Square): void => {
    if (start !== undefined && square !== undefined) onShape(squareName(start) + squareName(square));
    setStart(start === undefined ? square : undefined);
  };
  const squareUnder = ({ clientX, clientY, currentTarget }: MouseEvent): Square => {
    const { left, top, width } = (currentTarget as Element).getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((offset) =>
      Math.max(0, Math.min(7, Math.floor((8 * offset) / width))),
    );
    return squareAt(8 * y + x, flipped);
  };
  const draws = ({ button }: MouseEvent): boolean => button === RIGHT_BUTTON || isDrawing.value;
  const handlers = {
    onPointerDown: (event: MouseEvent): void => setStart(draws(event) ? squareUnder(event) : undefined),
    onPointerUp: (event: MouseEvent): void =>
      touch(start !== undefined && draws(event) ? squareUnder(event) : undefined),
    onContextMenu: (event: MouseEvent): void => event.preventDefault(),
  };
  return { start, touch, handlers };
}
