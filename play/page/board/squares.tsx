// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA makes a grid of a table in just this way
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { NO_PIECE } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { fileOf, rankOf, type Square, squareName } from '../../../core/chess/squares.ts';
import { squareAt } from './geometry.ts';
import { pieceName } from './notation.ts';

const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];
/** How many columns and rows each key moves the focus. */
const KEY_STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-7, 0],
  End: [7, 0],
};
/** The place, in reading order, that has the focus at first: e2 when White is at the bottom. */
const FIRST_FOCUS = 52;

interface SquaresProps {
  position: Position;
  flipped: boolean;
  selected?: Square;
  targets: readonly Square[];
  lastMove: readonly Square[];
  marked: readonly Square[];
  /** Selects a square or moves to it. Without a square, it clears the selection. */
  onActivate(square?: Square): void;
  /** Starts or ends an arrow on a square. Without a square, it drops the arrow. */
  onDraw(square?: Square): void;
}

/** The squares and their marks, as a grid that a keyboard and a screen reader can walk and play on. */
export function Squares(props: SquaresProps): JSX.Element {
  const { position, flipped, selected, targets, lastMove, marked, onActivate, onDraw } = props;
  const focus = useSignal(FIRST_FOCUS);

  const onKeyDown = (event: KeyboardEvent, place: number): void => {
    const step = KEY_STEPS[event.key];
    if (step) {
      const [x, y] = [fileOf(place) + step[0], rankOf(place) + step[1]].map((at) => Math.max(0, Math.min(7, at)));
      const grid = (event.currentTarget as Element).closest('.squares');
      grid?.querySelectorAll<HTMLElement>('.cell')[8 * y + x].focus();
    } else if (event.key === 'Enter' || event.key === ' ') onActivate(squareAt(place, flipped));
    else if (event.key.toLowerCase() === 'a' && !event.ctrlKey && !event.metaKey) onDraw(squareAt(place, flipped));
    else if (event.key === 'Escape') {
      onActivate(undefined);
      onDraw(undefined);
    } else return;
    event.preventDefault();
  };

  const cell = (place: number): JSX.Element => {
    const square = squareAt(place, flipped);
    const name = squareName(square);
    const piece = position.board[square];
    const isTarget = targets.includes(square);
    const classes = [
      'cell',
      (fileOf(square) + rankOf(square)) % 2 === 0 ? 'dark' : 'light',
      lastMove.includes(square) && 'last',
      marked.includes(square) && 'marked',
      isTarget && (piece === NO_PIECE ? 'target' : 'capture'),
      position.inCheck && square === position.kingSquare(position.side) && 'check',
    ];
    return (
      <td
        key={place}
        role="gridcell"
        class={classes.filter(Boolean).join(' ')}
        tabIndex={place === focus.value ? 0 : -1}
        aria-label={`${name}, ${piece === NO_PIECE ? 'empty' : pieceName(piece)}${isTarget ? ', legal move' : ''}`}
        aria-selected={square === selected}
        data-rank={fileOf(place) === 0 ? name[1] : undefined}
        data-file={rankOf(place) === 7 ? name[0] : undefined}
        onFocus={() => {
          focus.value = place;
        }}
        onKeyDown={(event) => onKeyDown(event, place)}
        onClick={() => onActivate(square)}
      >
        <i />
      </td>
    );
  };

  return (
    <table
      class="squares"
      role="grid"
      aria-label="Board. Arrow keys move about; Enter lifts a piece or puts it down; A starts or ends an arrow."
    >
      <tbody>
        {EIGHT.map((row) => (
          <tr key={row}>{EIGHT.map((column) => cell(8 * row + column))}</tr>
        ))}
      </tbody>
    </table>
  );
}
