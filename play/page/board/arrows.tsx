import type { JSX } from 'preact';
import { parseSquare } from '../../../core/chess/squares.ts';
import { cornerOf } from './geometry.ts';

export interface Arrow {
  /** The move is in coordinate notation. One from a square to itself is drawn as a ring. */
  move: string;
  kind: 'best' | 'likely' | 'rejected' | 'drawn';
  /** The arrow's width and opacity grow with its weight, which lies between 0 and 1. */
  weight: number;
  label?: string;
}

/** The gaps, in squares, between an arrow's ends and the centres of its two squares. */
const TAIL_GAP = 0.28;
const TIP_GAP = 0.08;

function centreOf(move: string, offset: number, flipped: boolean): { x: number; y: number } {
  const { x, y } = cornerOf(parseSquare(move, offset), flipped);
  return { x: x + 0.5, y: y + 0.5 };
}

function Shaft({ arrow: { move, kind, weight }, flipped }: { arrow: Arrow; flipped: boolean }): JSX.Element {
  const from = centreOf(move, 0, flipped);
  const to = centreOf(move, 2, flipped);
  if (from.x === to.x && from.y === to.y) return <circle class={`ring ${kind}`} cx={to.x} cy={to.y} r={0.45} />;
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - TIP_GAP;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const half = 0.03 + 0.09 * weight;
  const head = 0.13 + 1.3 * half;
  const neck = tip - 1.3 * head;
  return (
    <path
      class={`arrow ${kind}`}
      opacity={0.5 + 0.35 * weight}
      transform={`translate(${from.x} ${from.y}) rotate(${degrees})`}
      d={`M${TAIL_GAP} ${half}H${neck}V${head}L${tip} 0L${neck} ${-head}V${-half}H${TAIL_GAP}z`}
    />
  );
}

export function Arrows({ arrows, flipped }: { arrows: readonly Arrow[]; flipped: boolean }): JSX.Element {
  const labels = arrows.map(({ move, kind, label }, index) => {
    if (!label) return null;
    const { x, y } = centreOf(move, 2, flipped);
    const width = 16 + 11.5 * label.length;
    // Labels of moves to the same square stack downwards.
    const above = arrows.slice(0, index).filter((other) => other.move.slice(2, 4) === move.slice(2, 4)).length;
    return (
      <g
        key={move}
        class={`arrow-label ${kind}`}
        transform={`translate(${x + 0.48 - width / 200} ${y - 0.36 + 0.25 * above}) scale(0.01)`}
      >
        <rect x={-width / 2} y={-12} width={width} height={24} rx={12} />
        <text>{label}</text>
      </g>
    );
  });
  return (
    <svg class="arrows" viewBox="0 0 8 8" aria-hidden="true">
      {arrows.map((arrow) => (
        <Shaft key={arrow.kind + arrow.move} arrow={arrow} flipped={flipped} />
      ))}
      {labels}
    </svg>
  );
}
