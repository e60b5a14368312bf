import type { JSX } from 'preact';
import type { Position } from '../../../core/chess/position.ts';
import { forWhite } from '../../../core/search/score.ts';
import type { Line } from '../../api.ts';
import { numberedLine, sanOf } from '../board/notation.ts';
import { counted, sentence } from '../messages.ts';
import { Switch } from '../widgets/switch.tsx';
import { type Analysis, analysisOf, showsThinking } from './analysis.ts';
import { type Attempt, readNotes } from './attempts.ts';
import type { GameController } from './game-controller.ts';
import { percentText, scoreText } from './scores.ts';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const CHOOSERS: Record<string, string> = { model: 'its first idea', retry: 'on a retry', fallback: 'as a fallback' };

export function ThinkingPanel({ controller }: { controller: GameController }): JSX.Element {
  const analysis = showsThinking.value ? analysisOf(controller) : undefined;
  const best = analysis?.thinking.lines[0];
  const searches =
    analysis && controller.descriptorFor(controller.record.value.players[analysis.position.side])?.searches;
  return (
    <section class={showsThinking.value ? 'thinking open' : 'thinking'} aria-label="Thinking">
      <header>
        <h2>{analysis ? controller.describe(analysis.position.side)[0] : 'Thinking'}</h2>
        <span class="help">{best && searches && `depth ${best.depth} · ${COMPACT.format(best.nodes)} nodes`}</span>
        <Switch label="Show the engine's thinking" state={showsThinking} />
      </header>
      {showsThinking.value && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus
        <div class="thoughts" tabIndex={0}>
          {analysis ? (
            <Thoughts analysis={analysis} />
          ) : (
            <p class="help">What the engine sees appears here as it plays.</p>
          )}
        </div>
      )}
    </section>
  );
}

function Thoughts({ analysis: { thinking, position } }: { analysis: Analysis }): JSX.Element {
  const { attempts, played, remarks } = readNotes(thinking.notes);
  // A policy lists the move that it drew first, however unlikely.
  const lines = thinking.lines.toSorted((a, b) => (b.probability ?? 0) - (a.probability ?? 0));
  return (
    <>
      {attempts.length > 0
        ? attempts.map((attempt) => <AttemptRow key={attempt.number} attempt={attempt} position={position} />)
        : lines.map((line, rank) => (
            <LineRow key={rank} line={line} position={position} isChosen={line === thinking.lines[0]} />
          ))}
      {played && (
        <p class="help">
          Played {sanOf(position, played.move)}, {CHOOSERS[played.by] ?? played.by}.
        </p>
      )}
      {remarks.length > 0 && (
        <details class="help remarks">
          <summary>{counted(remarks.length, 'note')}</summary>
          {remarks.map(sentence).join('\n')}
        </details>
      )}
    </>
  );
}

interface LineRowProps {
  line: Line;
  position: Position;
  isChosen: boolean;
}

function LineRow({ line: { pv, score, probability }, position, isChosen }: LineRowProps): JSX.Element {
  if (probability === undefined) {
    return (
      <p class="line">
        <b class="score">{scoreText(forWhite(score, position.side))}</b> <span>{numberedLine(position, pv)}</span>
      </p>
    );
  }
  return (
    <p class={isChosen ? 'likelihood chosen' : 'likelihood'}>
      <b>{sanOf(position, pv[0])}</b>
      <span class="track">
        <span style={{ width: `${100 * probability}%` }} />
      </span>
      <span>{percentText(probability)}</span>
    </p>
  );
}

function AttemptRow({ attempt, position }: { attempt: Attempt; position: Position }): JSX.Element {
  const { move, verdict, loss, thought } = attempt;
  return (
    <div class={`attempt ${verdict ?? ''}`}>
      <p>
        <b>{move ? sanOf(position, move) : '…'}</b> <span class="verdict">{verdict}</span>{' '}
        {loss !== undefined && <span class="help">costs {percentText(loss)} of a point</span>}
      </p>
      {thought && <q>{thought}</q>}
    </div>
  );
}
