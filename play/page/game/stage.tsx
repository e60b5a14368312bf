import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { BLACK, colorName, WHITE } from '../../../core/chess/pieces.ts';
import type { Square } from '../../../core/chess/squares.ts';
import { Board } from '../board/board.tsx';
import { Button } from '../widgets/buttons.tsx';
import { EvaluationBar } from './evaluation.tsx';
import { arrowsOf, insightOf, showsThinking } from './insight.ts';
import { PlayerBar } from './player-bar.tsx';
import { whiteScore } from './record.ts';
import type { Table } from './table.ts';

interface StageProps {
  table: Table;
  onMove?(move: string): void;
  marked?: Square[];
  /** By colour, in place of the players' own. */
  names?: string[];
}

/** A table's board with its players. The game runs for as long as this is on the screen. */
export function Stage({ table, onMove, marked, names }: StageProps): JSX.Element {
  useLayoutEffect(() => table.attach(), [table]);
  const flipped = table.isFlipped.value;
  const showsBar = showsThinking.value && table.record.value.players.some(Boolean);
  const insight = showsBar ? insightOf(table) : undefined;
  // A search that has only spoken so far has no score yet.
  const scored = table.moves.value.slice(0, table.shownPly.value).findLast((move) => move.thinking?.lines.length);
  const score =
    (insight && whiteScore(insight.thinking, insight.position.side)) ??
    (scored && whiteScore(scored.thinking, scored.side));
  return (
    <section class="stage" aria-label="Game">
      <PlayerBar table={table} side={flipped ? WHITE : BLACK} names={names} />
      {showsBar && <EvaluationBar score={score} flipped={flipped} />}
      <Board
        position={table.shownPosition.value}
        lastMove={table.moves.value[table.shownPly.value - 1]?.move}
        arrows={insight && arrowsOf(insight)}
        {...{ flipped, marked, onMove }}
      />
      <PlayerBar table={table} side={flipped ? BLACK : WHITE} names={names} />
    </section>
  );
}

function statusOf(table: Table): string {
  const { side, inCheck } = table.position.value;
  const mover = table.mover.value;
  if (table.ending.value) return table.ending.value.reason;
  if (table.isPaused.value) return table.moves.value.length > 0 ? 'Paused' : 'Ready';
  if (!mover) return inCheck ? 'Your move: you are in check' : 'Your move';
  const name = table.record.value.players.includes(null) ? mover.engine : colorName(side);
  return table.isLoading.value ? `Loading ${mover.engine}…` : `${name} is thinking…`;
}

export function Status({ table, children }: { table: Table; children?: ComponentChildren }): JSX.Element {
  const ending = table.ending.value;
  if (table.failure.value) {
    return (
      <div class="status failed">
        <p role="alert">{table.failure.value}</p>
        <Button onClick={() => table.beginTurn()}>Try again</Button>
      </div>
    );
  }
  return (
    <div class={ending ? 'status over' : 'status'}>
      {ending && <b class="result">{ending.result.replaceAll('1/2', '½').replace('-', '–')}</b>}
      <p>{statusOf(table)}</p>
      {children}
    </div>
  );
}
