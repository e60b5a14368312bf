import type { JSX } from 'preact';
import { BLACK, colorName, WHITE } from '../../../core/chess/pieces.ts';
import type { Score } from '../../../core/engine.ts';
import { useScrubbing } from '../widgets/scrubbing.ts';
import type { GameController } from './game-controller.ts';
import { type Ending, resultText, whiteScore } from './record.ts';
import { scoreText, shareOf } from './scores.ts';

/** The graph's width stands for at least this many plies, so that the first few are not stretched over it. */
const MIN_GRAPH_PLIES = 40;
const SHARES_OF_RESULTS = { '1-0': 1, '1/2-1/2': 0.5, '0-1': 0 };

interface EvaluationBarProps {
  /** From White's view. */
  score?: Score;
  /** The result of a finished game is shown in place of the score. */
  ending?: Ending;
  flipped: boolean;
}

function readingOf({ score, ending }: EvaluationBarProps): { share: number; text: string; label: string } {
  if (ending) {
    const share = SHARES_OF_RESULTS[ending.result];
    return { share, text: share === 0.5 ? '½' : resultText(ending), label: `Result: ${resultText(ending)}` };
  }
  if (!score) return { share: 0.5, text: '', label: 'No evaluation yet' };
  const text = scoreText(score);
  return { share: shareOf(score), text: text.replace(/^[+−]/, ''), label: `Evaluation for White: ${text}` };
}

export function EvaluationBar(props: EvaluationBarProps): JSX.Element {
  const { share, text, label } = readingOf(props);
  return (
    <div
      class={`evaluation-bar ${share >= 0.5 ? 'white-leads' : 'black-leads'}${props.flipped ? ' flipped' : ''}`}
      role="img"
      aria-label={label}
    >
      <div style={{ height: `${100 * share}%` }} />
      <span>{text}</span>
    </div>
  );
}

/** Draws a line for each engine's score, with White's advantage upwards. A click, a tap or a drag shows that move. */
export function EvaluationGraph({ controller }: { controller: GameController }): JSX.Element {
  const moves = controller.moves.value;
  const width = Math.max(MIN_GRAPH_PLIES, moves.length);
  const points = moves.flatMap(({ thinking, side }, index) => {
    const score = whiteScore(thinking, side);
    return score ? [{ side, ply: index + 1, y: 1 - shareOf(score) }] : [];
  });
  const scrubbing = useScrubbing((share) => controller.browse(Math.min(moves.length, Math.round(width * share))));
  return (
    <figure class="graph">
      <svg
        viewBox={`0 -0.04 ${width} 1.08`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Each engine's evaluation, move by move"
        {...scrubbing}
      >
        <path class="axis" d={`M0 0.5H${width}`} />
        {[WHITE, BLACK].map((side) => {
          const own = points.filter((point) => point.side === side);
          const line = own.map(({ ply, y }) => `${ply},${y.toFixed(3)}`).join(' ');
          return (
            <g key={side} class={colorName(side).toLowerCase()}>
              {own.length > 0 && <polygon points={`${own[0].ply},0.5 ${line} ${own.at(-1)?.ply},0.5`} />}
              <polyline points={line} />
            </g>
          );
        })}
        {controller.isBrowsing.value && <path class="cursor" d={`M${controller.shownPly.value} -1V2`} />}
      </svg>
      <figcaption>
        {[WHITE, BLACK].map((side) => (
          <span key={side} class={colorName(side).toLowerCase()}>
            {controller.describe(side)[0]} ({colorName(side)})
          </span>
        ))}
        <span class="help">Up favours White</span>
      </figcaption>
    </figure>
  );
}
