import type { JSX } from 'preact';
import { BLACK, KNIGHT, makePiece, type Piece } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import type { Square } from '../../../core/chess/squares.ts';
import { FIRST_MOVE_PLANE, PLANES_77, TURN_PLANE } from '../../../core/encoding/inputs.ts';
import { STEPS } from '../../../core/encoding/move-index.ts';
import { cornerOf, squareAt } from '../board/geometry.ts';
import { pieceName } from '../board/notation.ts';
import { PieceImage } from '../board/pieces.tsx';
import { counted } from '../messages.ts';

const PLANE_COUNT = PLANES_77.shape[0];
/** The move planes come in rows of eight bearings: one row for each distance, then this one. */
const JUMP_ROW = 7;

/** The squares that are set in each plane. */
export function planesOf(position: Position): Square[][] {
  const tensor = new Float32Array(PLANES_77.size);
  PLANES_77.encode(position, tensor, 0);
  const planes = Array.from({ length: PLANE_COUNT }, (): Square[] => []);
  for (const [index, value] of tensor.entries()) if (value) planes[index >> 6].push(squareAt(index & 63, false));
  return planes;
}

/** Such as NE, or for a knight's jump NNE. */
function bearingOf([files, ranks]: readonly number[]): string {
  const north = ranks === 0 ? '' : ranks > 0 ? 'N' : 'S';
  const east = files === 0 ? '' : files > 0 ? 'E' : 'W';
  const longer = Math.abs(ranks) === 2 * Math.abs(files) ? north : Math.abs(files) === 2 * Math.abs(ranks) ? east : '';
  return longer + north + east;
}

function pieceOfPlane(plane: number): Piece {
  return makePiece(plane & 1, 1 + (plane >> 1));
}

function planeName(plane: number): string {
  if (plane < TURN_PLANE) return `${pieceName(pieceOfPlane(plane))}s`;
  if (plane === TURN_PLANE) return 'full if White is to move';
  const code = plane - FIRST_MOVE_PLANE;
  const bearing = bearingOf(STEPS[code]);
  return code >> 3 === JUMP_ROW
    ? `knights that can jump ${bearing}`
    : `pieces that can go ${1 + (code >> 3)} ${bearing}`;
}

interface PlanesProps {
  planes: Square[][];
  chosen?: number;
  onChoose(plane?: number): void;
}

/** As a network gets them: with White at the bottom, whoever is to move. */
export function Planes({ planes, chosen, onChoose }: PlanesProps): JSX.Element {
  const tile = (squares: Square[], plane: number): JSX.Element => {
    const label = `Plane ${plane}: ${planeName(plane)}, ${counted(squares.length, 'square')}`;
    const cells = squares.map((square) => cornerOf(square, false)).map(({ x, y }) => `M${x} ${y}h1v1h-1z`);
    return (
      <button
        key={plane}
        type="button"
        class={squares.length > 0 ? 'plane' : 'plane empty'}
        title={label}
        aria-label={label}
        aria-pressed={plane === chosen}
        onClick={() => onChoose(plane === chosen ? undefined : plane)}
      >
        <svg viewBox="0 0 8 8" aria-hidden="true">
          <path d={cells.join('')} />
        </svg>
      </button>
    );
  };
  const tiles = planes.map(tile);
  const caption = (key: string, content: JSX.Element | string | number): JSX.Element => (
    <span key={key} aria-hidden="true">
      {content}
    </span>
  );
  const moveRow = (row: number): JSX.Element[] => [
    caption(`row ${row}`, row === JUMP_ROW ? <PieceImage piece={makePiece(BLACK, KNIGHT)} /> : row + 1),
    ...tiles.slice(FIRST_MOVE_PLANE + 8 * row).slice(0, 8),
  ];
  return (
    <section class="planes" aria-label="The 77 planes">
      <h2>
        Pieces and turn <span class="help">planes 0–{TURN_PLANE}</span>
      </h2>
      <div class="piece-planes">
        {tiles.slice(0, FIRST_MOVE_PLANE)}
        {tiles
          .slice(0, TURN_PLANE)
          .map((_, plane) => caption(`piece ${plane}`, <PieceImage piece={pieceOfPlane(plane)} />))}
        {caption('turn', 'turn')}
      </div>
      <h2>
        Legal moves{' '}
        <span class="help">
          planes {FIRST_MOVE_PLANE}–{PLANE_COUNT - 1}
        </span>
      </h2>
      <div class="move-planes">
        {['', ...STEPS.slice(0, 8).map(bearingOf)].map((bearing) => caption(bearing, bearing))}
        {Array.from({ length: JUMP_ROW + 1 }, (_, row) => moveRow(row)).flat()}
      </div>
    </section>
  );
}
