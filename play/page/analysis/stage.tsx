import type { JSX } from 'preact';
import { knownTag } from '../../../arena/review/summary.ts';
import type { MoveNode } from '../../../core/chess/move-tree.ts';
import { BLACK, type Color, colorName, WHITE } from '../../../core/chess/pieces.ts';
import type { Score } from '../../../core/engine.ts';
import { clockIn } from '../../../data/formats/pgn-fields.ts';
import { Board, type BoardProps } from '../board/board.tsx';
import { EvaluationBar } from '../game/evaluation.tsx';
import { clockText, PlayerStrip } from '../game/player-bar.tsx';
import { endingOnBoard } from '../game/record.ts';
import type { Study } from './study.ts';

interface StageProps extends Omit<BoardProps, 'flipped'> {
  study: Study;
  /** The clocks are those after this move. */
  node: MoveNode;
  /** The score is from White's view. */
  score?: Score;
}

/** The analysis board with its players, their clocks as the game's comments have them, and the evaluation bar. */
export function Stage({ study, node, score, ...board }: StageProps): JSX.Element {
  const { position } = board;
  const [tree, flipped] = [study.tree.value, study.isFlipped.value];
  const strip = (side: Color): JSX.Element => {
    const lastMove = node.ply % 2 === side ? node.parent : node;
    const seconds = clockIn(lastMove?.comments.join(' '));
    const [name, detail] = [
      knownTag(tree, colorName(side)) ?? colorName(side),
      knownTag(tree, `${colorName(side)}Elo`) ?? '',
    ];
    return (
      <PlayerStrip {...{ name, detail, side, position }} isToMove={position.side === side}>
        {seconds !== undefined && <span class="clock">{clockText(1000 * seconds)}</span>}
      </PlayerStrip>
    );
  };
  return (
    <section class="stage" aria-label="Game">
      {strip(flipped ? WHITE : BLACK)}
      <EvaluationBar score={score} ending={endingOnBoard(position)} flipped={flipped} />
      <Board {...board} flipped={flipped} />
      {strip(flipped ? BLACK : WHITE)}
    </section>
  );
}
