import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { makeFen } from '../../../core/chess/fen.ts';
import { moveFrom, NO_MOVE } from '../../../core/chess/move.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { colorOf, NO_PIECE } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { parseSquare, type Square, squareName } from '../../../core/chess/squares.ts';
import { makeUci, parseUci } from '../../../core/chess/uci-move.ts';
import { type Arrow, Arrows } from './arrows.tsx';
import { isDrawing, usePen } from './drawing.ts';
import { cornerOf } from './geometry.ts';
import { Pieces } from './pieces.tsx';
import { premoveTargets } from './premove.ts';
import { Promotion } from './promotion.tsx';
import { playSound } from './sounds.ts';
import { Squares } from './squares.tsx';

export interface BoardProps {
  position: Position;
  flipped: boolean;
  /** The last move, in coordinate notation, as are the moves of `arrows` and `onMove`. */
  lastMove?: string;
  arrows?: readonly Arrow[];
  marked?: readonly Square[];
  /** Receives only legal moves. Without this handler or the next, the pieces cannot be moved. */
  onMove?(move: string): void;
  /** Receives the two squares of a move by the side that is waiting, or nothing if the user takes it back. */
  onPremove?(move?: string): void;
  /** The owner keeps the user's shapes. Without one, they last until the position changes. */
  drawing?: { shapes: readonly string[]; toggle(shape: string): void };
}

export function squaresOf(move: string | undefined): Square[] {
  return move ? [parseSquare(move), parseSquare(move, 2)] : [];
}

/** Sounds each move that the board shows, but not the position that it opens with. */
function useMoveSounds(position: Position, fen: string, isHeard: boolean): void {
  const piecesBefore = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    const pieces = position.board.filter((piece) => piece !== NO_PIECE).length;
    if (isHeard && piecesBefore.current !== undefined) {
      playSound(
        outcomeOf(position) ? 'end' : position.inCheck ? 'check' : pieces < piecesBefore.current ? 'capture' : 'move',
      );
    }
    piecesBefore.current = pieces;
  }, [fen]);
}

export function Board(props: BoardProps): JSX.Element {
  const { position, flipped, lastMove, arrows = [], marked = [], onMove, onPremove, drawing } = props;
  const [selected, setSelected] = useState<Square | undefined>(undefined);
  /** The two squares of a promotion whose piece the user has yet to choose. */
  const [promoting, setPromoting] = useState<string | undefined>(undefined);
  const [ownShapes, setOwnShapes] = useState<string[]>([]);
  const toggleOwn = (shape: string): void =>
    setOwnShapes(ownShapes.includes(shape) ? ownShapes.filter((other) => other !== shape) : [...ownShapes, shape]);
  const pen = usePen(flipped, drawing?.toggle ?? toggleOwn);
  const fen = makeFen(position);
  const mover = onMove ? position.side : onPremove && position.side ^ 1;
  useLayoutEffect(() => {
    setSelected(undefined);
    setPromoting(undefined);
    setOwnShapes([]);
  }, [fen, mover]);
  useMoveSounds(position, fen, lastMove !== undefined);

  const targetsOf = (from: Square): Square[] =>
    onMove
      ? legalMoves(position)
          .filter((move) => moveFrom(move) === from)
          .map((move) => parseSquare(makeUci(move, position.chess960), 2))
      : premoveTargets(position, from);
  const select = (square?: Square): void => {
    onPremove?.(undefined);
    setSelected(square);
  };
  const tryMove = (from: Square, to: Square): boolean => {
    const text = squareName(from) + squareName(to);
    const move = parseUci(position, text);
    setSelected(undefined);
    if (!onMove && targetsOf(from).includes(to)) onPremove?.(text);
    else if (!onMove) return false;
    else if (move !== NO_MOVE) onMove(makeUci(move, position.chess960));
    else if (parseUci(position, `${text}q`) !== NO_MOVE) setPromoting(text);
    else return false;
    return true;
  };
  const activate = (square?: Square): void => {
    if (square !== undefined && selected !== undefined && tryMove(selected, square)) return;
    const piece = square === undefined || square === selected ? NO_PIECE : position.board[square];
    select(piece !== NO_PIECE && colorOf(piece) === mover ? square : undefined);
  };
  const promote = (letter?: string): void => {
    setPromoting(undefined);
    if (letter) onMove?.(promoting + letter);
  };
  const onPointerDown = (event: MouseEvent): void => {
    if (selected === undefined) onPremove?.(undefined);
    pen.handlers.onPointerDown(event);
  };
  const shapes = [
    ...(drawing?.shapes ?? ownShapes),
    ...(pen.start === undefined ? [] : [squareName(pen.start).repeat(2)]),
  ];
  const drawn = [...new Set(shapes)].map((move): Arrow => ({ move, kind: 'drawn', weight: 0.7 }));

  return (
    <div class="board" data-fen={fen} {...{ ...pen.handlers, onPointerDown }}>
      <Squares
        {...{ position, flipped, selected, marked }}
        targets={selected === undefined ? [] : targetsOf(selected)}
        lastMove={squaresOf(lastMove)}
        onActivate={activate}
        onDraw={pen.touch}
      />
      <Pieces {...{ fen, flipped, mover, selected }} onSelect={setSelected} onDrop={tryMove} />
      <Arrows arrows={[...arrows, ...drawn]} flipped={flipped} />
      {isDrawing.value && <div class="canvas" />}
      {promoting && (
        <Promotion color={position.side} corner={cornerOf(parseSquare(promoting, 2), flipped)} onPick={promote} />
      )}
    </div>
  );
}
