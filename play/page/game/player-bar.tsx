import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import {
  BISHOP,
  type Color,
  colorName,
  KING,
  KNIGHT,
  makePiece,
  PAWN,
  QUEEN,
  ROOK,
} from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { PieceImage } from '../board/pieces.tsx';
import type { GameController } from './game-controller.ts';

/** The piece values in pawns by which players count material. */
const POINTS = [
  [QUEEN, 9],
  [ROOK, 5],
  [BISHOP, 3],
  [KNIGHT, 3],
  [PAWN, 1],
];
const LOW_TIME_MS = 10_000;
const TICK_MS = 100;

export function PlayerBar({
  controller,
  side,
  names,
}: {
  controller: GameController;
  side: Color;
  names?: string[];
}): JSX.Element {
  const [name, level] = names ? [names[side], ''] : controller.describe(side);
  const isLive = !controller.ending.value && controller.position.value.side === side;
  const isToMove = controller.isBrowsing.value ? controller.shownPosition.value.side === side : isLive;
  return (
    <PlayerStrip {...{ name, side, isToMove }} detail={level} position={controller.shownPosition.value}>
      <Clock controller={controller} side={side} isRunning={isLive && controller.clockStartedAt.value !== undefined} />
    </PlayerStrip>
  );
}

interface PlayerStripProps {
  name: string;
  detail?: string;
  side: Color;
  position: Position;
  isToMove: boolean;
  /** The children stand at the right, as a clock does. */
  children?: ComponentChildren;
}

export function PlayerStrip({ name, detail, side, position, isToMove, children }: PlayerStripProps): JSX.Element {
  return (
    <div class={isToMove ? 'player to-move' : 'player'}>
      <span class="avatar" role="img" aria-label={colorName(side)}>
        <PieceImage piece={makePiece(side, KING)} />
      </span>
      <b>{name}</b>
      <span class="help">{detail}</span>
      <Surplus position={position} side={side} />
      {children}
    </div>
  );
}

/** Shows the pieces that a side has more of than its opponent, and its lead in points. */
function Surplus({ position, side }: { position: Position; side: Color }): JSX.Element {
  const extra = (type: number): number => position.count(side, type) - position.count(side ^ 1, type);
  const lead = POINTS.reduce((sum, [type, points]) => sum + points * extra(type), 0);
  return (
    <span class="surplus">
      {POINTS.flatMap(([type]) =>
        Array.from({ length: extra(type) }, (_, at) => (
          <PieceImage key={`${type} ${at}`} piece={makePiece(side ^ 1, type)} />
        )),
      )}
      {lead > 0 && <span class="help">+{lead}</span>}
    </span>
  );
}

export function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const tenths = ms < LOW_TIME_MS ? `.${Math.floor(ms / 100) % 10}` : '';
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}${tenths}`;
}

function Clock({
  controller,
  side,
  isRunning,
}: {
  controller: GameController;
  side: Color;
  isRunning: boolean;
}): JSX.Element | null {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const ticker = isRunning ? setInterval(() => setTicks((ticks) => ticks + 1), TICK_MS) : undefined;
    return () => clearInterval(ticker);
  }, [isRunning]);
  const liveMs = controller.timeLeftMs(side);
  if (liveMs === undefined) return null;
  const isBrowsing = controller.isBrowsing.value;
  const shownMs = isBrowsing ? (controller.shownTimeMs(side) ?? 0) : liveMs;
  return (
    <>
      {/* The game's clock runs on while an earlier position is shown, and the flag can still fall. */}
      {isBrowsing && isRunning && <span class="live-clock">now {clockText(liveMs)}</span>}
      <span
        class={`clock${isRunning && !isBrowsing ? ' running' : ''}${shownMs < LOW_TIME_MS ? ' low' : ''}`}
        role="timer"
        aria-label={`${colorName(side)}'s clock`}
      >
        {clockText(shownMs)}
      </span>
    </>
  );
}
