/** These panels list moves for the position on the board: the engine's best, and those that people play. */
import type { JSX } from 'preact';
import * as v from 'valibot';
import type { AnalysedLine } from '../../../arena/review/analyst.ts';
import { pollPeople, RATINGS } from '../../../arena/review/people.ts';
import { forWhite } from '../../../core/search/score.ts';
import type { Line } from '../../api.ts';
import { numberedLine, sanOf } from '../board/notation.ts';
import { percentText, scoreText } from '../game/scores.ts';
import { stored } from '../storage.ts';
import { Switch } from '../widgets/switch.tsx';
import type { Study } from './study.ts';
import { useLines } from './use-lines.ts';

const LIKELIEST_MOVES = 6;

export const showsLines = stored('analysis-lines', v.boolean(), true);

export function EnginePanel({ study, lines }: { study: Study; lines: readonly Line[] }): JSX.Element {
  const position = study.position.value;
  const state = study.review.isRunning.value ? 'waits for the review' : lines[0] && `depth ${lines[0].depth}`;
  return (
    <section class="thinking engine-lines" aria-label="Engine">
      <header>
        <h2>Engine</h2>
        <span class="help">{showsLines.value && state}</span>
        <Switch label="Show the engine's lines" state={showsLines} />
      </header>
      {showsLines.value && (
        <div class="thoughts">
          {lines.map(({ pv, score }, rank) => (
            <button key={rank} type="button" class="line" onClick={() => study.play(pv.slice(0, 1))}>
              <b class="score">{scoreText(forWhite(score, position.side))}</b> <span>{numberedLine(position, pv)}</span>
            </button>
          ))}
        </div>
      )}
    </section>
  );
}

export function usePeople(study: Study, isShown: boolean): AnalysedLine[] {
  const rating = study.rating.value;
  return useLines(
    isShown ? study.game.value : undefined,
    (game, signal) =>
      pollPeople((question) => study.people.ask(question, signal), { game, rating, moves: LIKELIEST_MOVES }),
    rating,
  );
}

export function PeoplePanel({ study, lines }: { study: Study; lines: readonly AnalysedLine[] }): JSX.Element {
  return (
    <div class="tab people">
      <label class="row">
        <span>Rated {study.rating.value}</span>
        <input
          type="range"
          aria-label="Rating of the people"
          {...{ min: RATINGS.min, max: RATINGS.max, step: 100, value: study.rating.value }}
          onInput={(event) => {
            study.rating.value = Number(event.currentTarget.value);
          }}
        />
      </label>
      {lines.map(({ pv: [move], probability = 0 }) => (
        <button key={move} type="button" class="likelihood chosen" onClick={() => study.play([move])}>
          <b>{sanOf(study.position.value, move)}</b>
          <span class="track">
            <span style={{ width: `${100 * probability}%` }} />
          </span>
          <span>{percentText(probability)}</span>
        </button>
      ))}
    </div>
  );
}
