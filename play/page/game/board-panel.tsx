import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { BLACK, WHITE } from '../../../core/chess/pieces.ts';
import type { Square } from '../../../core/chess/squares.ts';
import { Board, squaresOf } from '../board/board.tsx';
import { announcement } from '../messages.ts';
import { analysisOf, arrowsOf, showsThinking } from './analysis.ts';
import { EvaluationBar } from './evaluation.tsx';
import type { GameController } from './game-controller.ts';
import { PlayerBar } from './player-bar.tsx';
import { whiteScore } from './record.ts';

interface BoardPanelProps {
  controller: GameController;
  onMove?(move: string): void;
  marked?: Square[];
  /** This move is shown as an arrow, in place of the engine's own. */
  hint?: string;
  allowsPremoves?: boolean;
  /** Names to show in place of the players' own, indexed by colour. */
  names?: string[];
}

/** The board with its players, clocks and evaluation bar. The game runs for as long as this is on the screen. */
export function BoardPanel({ controller, onMove, marked, hint, allowsPremoves, names }: BoardPanelProps): JSX.Element {
  useLayoutEffect(() => controller.attach(), [controller]);
  const flipped = controller.isFlipped.value;
  const showsBar = showsThinking.value && controller.record.value.players.some(Boolean);
  const ending = controller.isBrowsing.value ? undefined : controller.ending.value;
  const analysis = showsBar ? analysisOf(controller) : undefined;
  // A search that has sent only notes so far has no score, so the bar keeps the last one.
  const scored = controller.moves.value
    .slice(0, controller.shownPly.value)
    .findLast((move) => move.thinking?.lines.length);
  const score =
    (analysis && whiteScore(analysis.thinking, analysis.position.side)) ??
    (scored && whiteScore(scored.thinking, scored.side));
  const onPremove = (move?: string): void => {
    controller.premove.value = move;
    if (move) announcement.value = `Premove: ${move.slice(0, 2)} to ${move.slice(2)}.`;
  };
  return (
    <section class="stage" aria-label="Game">
      <PlayerBar controller={controller} side={flipped ? WHITE : BLACK} names={names} />
      {showsBar && <EvaluationBar {...{ score, ending, flipped }} />}
      <Board
        position={controller.shownPosition.value}
        lastMove={controller.moves.value[controller.shownPly.value - 1]?.move}
        arrows={hint ? [{ move: hint, kind: 'best', weight: 0.8 }] : analysis && arrowsOf(analysis)}
        marked={marked ?? squaresOf(controller.premove.value)}
        onPremove={allowsPremoves && controller.userCanPremove ? onPremove : undefined}
        {...{ flipped, onMove }}
      />
      <PlayerBar controller={controller} side={flipped ? BLACK : WHITE} names={names} />
    </section>
  );
}
