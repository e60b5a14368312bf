import type { JSX } from 'preact';
import { movesBy, SIDES, seriousErrors, summariseGame } from '../../../arena/review/summary.ts';
import type { MoveReview, Side, SideReview } from '../../../arena/review/types.ts';
import { errorText, MARKS, peopleText } from '../../../arena/review/wording.ts';
import { sentence } from '../messages.ts';
import { Button } from '../widgets/buttons.tsx';
import type { Study } from './study.ts';

const FIGURES: [label: string, text: (side: SideReview) => string | number][] = [
  ['Accuracy', ({ accuracy }) => (accuracy === null ? '' : `${Math.round(accuracy)}%`)],
  ['Mean loss', ({ meanCentipawnLoss }) => `${Math.round(meanCentipawnLoss)} cp`],
  ['Inaccuracies', ({ inaccuracies }) => inaccuracies],
  ['Mistakes', ({ mistakes }) => mistakes],
  ['Blunders', ({ blunders }) => blunders],
  ['Plays like', ({ estimate }) => estimate?.rating ?? ''],
  ['90% range', ({ estimate }) => (estimate ? `${estimate.low} to ${estimate.high}` : '')],
];

interface ReviewPanelProps {
  study: Study;
  onDrill(errors: MoveReview[]): void;
}

export function ReviewPanel({ study, onDrill }: ReviewPanelProps): JSX.Element {
  const moves = study.review.moves.value;
  if (moves.length === 0) return <p class="tab help">Press Review to find the errors of the main line.</p>;
  const game = summariseGame(study.tree.value, moves);
  const drillButton = (side: Side): JSX.Element => {
    const errors = seriousErrors(movesBy([side], moves));
    return (
      <Button key={side} icon="hint" disabled={errors.length === 0} onClick={() => onDrill(errors)}>
        Retry as {sentence(side)}
      </Button>
    );
  };
  return (
    <div class="tab">
      <div class="row">{SIDES.map(drillButton)}</div>
      <table class="figures">
        <thead>
          <tr>
            <td />
            <th>White</th>
            <th>Black</th>
          </tr>
        </thead>
        <tbody>
          {FIGURES.map(([label, text]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {SIDES.map((side) => (
                <td key={side}>{text(game[side])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Says what is wrong with the move on the board, if the review has marked it. */
export function Verdict({ study }: { study: Study }): JSX.Element | null {
  const node = study.node.value;
  const review = study.review.byNode.value.get(node);
  if (!review?.mark) return null;
  return (
    <div class="move-verdict">
      <p>
        <b class={review.mark}>{MARKS[review.mark].name}.</b> {errorText(review)} {peopleText(review)}
      </p>
      <Button onClick={() => study.play(review.best.pv, node.parent)}>Better line</Button>
    </div>
  );
}
