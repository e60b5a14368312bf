import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { BLACK, colorName, WHITE } from '../../../core/chess/pieces.ts';
import { parseSquare } from '../../../core/chess/squares.ts';
import type { Puzzle } from '../../api.ts';
import { MoveBox } from '../board/move-box.tsx';
import { BoardPanel } from '../game/board-panel.tsx';
import { EngineForm } from '../game/engine-form.tsx';
import { MoveList } from '../game/move-list.tsx';
import { BrowsingStatus, Status } from '../game/status.tsx';
import { ThinkingPanel } from '../game/thinking-panel.tsx';
import { announcement, showError } from '../messages.ts';
import type { Progress } from '../store/puzzle-sets.ts';
import { Button, FileButton } from '../widgets/buttons.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Counter, Stepper } from '../widgets/stepper.tsx';
import type { PuzzleRun } from './puzzle-run.ts';
import { progressText, SetsDialog } from './sets-dialog.tsx';

interface ViewProps {
  run: PuzzleRun;
}

/** The banner's headline and its text. */
function verdictOf(run: PuzzleRun, puzzle: Puzzle): [string, string] {
  const hasBegun = run.controller.moves.value.length > puzzle.game.moves.length;
  switch (run.phase.value) {
    case 'solving':
      return hasBegun ? ['Right so far', 'Keep going.'] : [`${colorName(run.solver)} to move`, run.task.value];
    case 'solved':
      return run.isSpoilt
        ? ['That is the solution', 'You had seen it, so it does not count as solved.']
        : ['Solved', 'Well played.'];
    case 'missed':
      return ['That is not it', `Play on against ${run.opponent.value.engine}, or retry.`];
    case 'shown':
      return ['The solution', 'Retry it, or go on to the next.'];
  }
}

export function PuzzlesView({ run }: ViewProps): JSX.Element | null {
  useEffect(() => void run.load().catch(showError), [run]);
  const { controller } = run;
  const puzzle = run.puzzle.value;
  if (!puzzle) return null;

  const phase = run.phase.value;
  const { at } = run.library.progress.value;
  const steps = {
    noun: 'puzzle',
    at,
    last: run.library.puzzles.value.length - 1,
    onStep: (to: number) => run.show(to),
  };
  const onMove = run.userCanMove ? (move: string): void => run.play(move) : undefined;
  const [headline, detail] = verdictOf(run, puzzle);
  const names = [WHITE, BLACK].map((side) => (side === run.solver ? 'You' : colorName(side)));
  const hint = (): void => {
    run.showsHint.value = true;
    announcement.value = `Move the piece on ${run.expected.value[0].slice(0, 2)}.`;
  };
  return (
    <>
      <BoardPanel
        controller={controller}
        onMove={onMove}
        names={phase === 'missed' ? undefined : names}
        marked={run.showsHint.value ? [parseSquare(run.expected.value[0])] : []}
      />
      <div class="panel">
        <PuzzleTitle run={run} puzzle={puzzle} />
        {controller.isBrowsing.value ? (
          <BrowsingStatus controller={controller} />
        ) : (
          <div class={`status banner ${phase}`}>
            <div role="status">
              <h2>{headline}</h2>
              <p>{detail}</p>
            </div>
            {(phase === 'solving' || phase === 'missed') && (
              <MoveBox position={controller.position.value} onMove={onMove} />
            )}
            {(phase === 'solved' || phase === 'shown') && (
              <Button primary onClick={() => run.show((at + 1) % (steps.last + 1))}>
                Next
              </Button>
            )}
          </div>
        )}
        {phase === 'missed' && !controller.isBrowsing.value && <Status controller={controller} />}
        <About run={run} puzzle={puzzle} />
        {phase === 'missed' && <ThinkingPanel controller={controller} />}
        <MoveList controller={controller} />
        <Stepper {...steps} onFlip={() => controller.flip()}>
          <Counter {...steps} />
        </Stepper>
        <div class="actions">
          <Button icon="hint" disabled={phase !== 'solving' || !onMove} onClick={hint}>
            Hint
          </Button>
          <Button icon="play" onClick={() => run.reveal()}>
            Solution
          </Button>
          <Button icon="undo" onClick={() => run.show()}>
            Retry
          </Button>
          <Sources run={run} />
        </div>
      </div>
    </>
  );
}

/** The user's result in the puzzle shown, if there is one. */
function resultOf({ at, solved, missed, revealed }: Progress): string | undefined {
  if (solved.includes(at)) return missed.includes(at) ? 'solved after a miss' : 'solved';
  if (revealed.includes(at)) return 'solution seen';
  return missed.includes(at) ? 'missed' : undefined;
}

function PuzzleTitle({ run, puzzle: { title, rating } }: ViewProps & { puzzle: Puzzle }): JSX.Element {
  const progress = run.library.progress.value;
  const missed = progress.missed.filter((index) => index !== progress.at).sort((a, b) => a - b);
  const nextMissed = missed.find((index) => index > progress.at) ?? missed.at(0);
  return (
    <div class="puzzle-title">
      <p class="help">{[title, rating && `rated ${rating}`, resultOf(progress)].filter(Boolean).join(' · ')}</p>
      {nextMissed !== undefined && <Button onClick={() => run.show(nextMissed)}>Next missed</Button>}
    </div>
  );
}

function About({ run, puzzle: { themes } }: ViewProps & { puzzle: Puzzle }): JSX.Element {
  const progress = run.library.progress.value;
  const { name, solved, count } = progress;
  return (
    <section class="about" aria-label="This set">
      <header>
        <h2>{name}</h2>
        <span class="help">{progressText(progress)}</span>
      </header>
      <span class="track">
        <span style={{ width: `${(100 * solved.length) / count}%` }} />
      </span>
      {/* Themes give the answer away. */}
      {run.phase.value !== 'solving' && themes.length > 0 && (
        <p class="help">{themes.map((theme) => theme.replace(/[A-Z]|\d+/g, ' $&').toLowerCase()).join(', ')}</p>
      )}
    </section>
  );
}

function Sources({ run }: ViewProps): JSX.Element {
  const [draft, setDraft] = useState<typeof run.opponent.value | undefined>(undefined);
  const [isListing, setListing] = useState(false);
  const choose = (): boolean => {
    if (draft) run.setOpponent(draft);
    return true;
  };
  return (
    <div class="wide">
      <FileButton accept=".pgn,.csv,.tsv,.gz,.zst,.zip" onFile={(file) => run.openFile(file)}>
        PGN or CSV
      </FileButton>
      <Button icon="list" onClick={() => setListing(true)}>
        Sets
      </Button>
      {isListing && <SetsDialog run={run} onClose={() => setListing(false)} />}
      <Button onClick={() => setDraft(run.opponent.value)}>Opponent</Button>
      {draft && (
        <Dialog title="After a miss" action="Choose" onSubmit={choose} onClose={() => setDraft(undefined)}>
          <EngineForm legend="Play on against" engines={run.backend.engines} player={draft} onChange={setDraft} />
        </Dialog>
      )}
    </div>
  );
}
