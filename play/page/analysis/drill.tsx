import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { DEFAULT_LIMITS, forLastMover, withoutClaim } from '../../../arena/review/stretch.ts';
import type { MoveReview } from '../../../arena/review/types.ts';
import { markOf } from '../../../arena/review/verdict.ts';
import { moveText, peopleText } from '../../../arena/review/wording.ts';
import { type Game, replay } from '../../../core/chess/game.ts';
import type { MoveNode } from '../../../core/chess/move-tree.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { forWhite } from '../../../core/search/score.ts';
import type { Arrow } from '../board/arrows.tsx';
import { MoveBox } from '../board/move-box.tsx';
import { numberedLine, sanOf } from '../board/notation.ts';
import type { Adviser } from '../game/adviser.ts';
import { sentence, showError } from '../messages.ts';
import { Button } from '../widgets/buttons.tsx';
import { Stage } from './stage.tsx';
import type { Study } from './study.ts';

/** An attempt is searched as long as the review searched the error. */
const CHECK_NODES = 3 * DEFAULT_LIMITS.nodes;

type Attempt = { phase: 'trying' } | { phase: 'checking' | 'missed' | 'solved' | 'shown'; move: string };

/** Any move that the review would leave unmarked is as good as the judge's own. */
async function isGood(
  judge: Adviser,
  game: Game,
  error: MoveReview,
  move: string,
  signal: AbortSignal,
): Promise<boolean> {
  if (move === error.best.move || move === error.move) return move === error.best.move;
  const after = withoutClaim({ ...game, moves: [...game.moves, move] });
  const outcome = outcomeOf(replay(after));
  if (outcome === 'checkmate') return true;
  const [line] = outcome ? [] : await judge.ask({ game: after, limits: { nodes: CHECK_NODES } }, signal);
  return !markOf(forWhite(error.best.score, replay(game).side), forLastMover(line?.score ?? { cp: 0 }));
}

interface DrillProps {
  study: Study;
  errors: readonly MoveReview[];
  onClose(): void;
}

/** Shows the position before each error in turn, and lets the user find a better move. */
export function Drill({ study, errors, onClose }: DrillProps): JSX.Element {
  const [at, setAt] = useState(0);
  const [attempt, setAttempt] = useState<Attempt>({ phase: 'trying' });
  const error = errors[at];
  const node = study.review.line.value[error.ply - 1].parent as MoveNode;
  const [game, before] = useMemo(() => [node.game, replay(node.game)], [node]);
  useEffect(() => {
    if (attempt.phase !== 'checking') return undefined;
    const stopper = new AbortController();
    isGood(study.review.judge, game, error, attempt.move, stopper.signal).then(
      (isRight) => setAttempt({ ...attempt, phase: isRight ? 'solved' : 'missed' }),
      (fault) => {
        if (stopper.signal.aborted) return;
        setAttempt({ phase: 'trying' });
        showError(fault);
      },
    );
    return () => stopper.abort();
  }, [attempt]);

  const { phase } = attempt;
  const tried = 'move' in attempt ? attempt.move : '';
  const isOpen = phase === 'trying' || phase === 'missed';
  const onMove = isOpen ? (move: string): void => setAttempt({ phase: 'checking', move }) : undefined;
  const next = (): void => {
    setAttempt({ phase: 'trying' });
    if (at + 1 < errors.length) setAt(at + 1);
    else onClose();
  };
  const bestLine = `The best line is ${numberedLine(before, error.best.pv)}.`;
  const [headline, detail] = {
    trying: ['Find the better move', `${sentence(error.side)} played ${moveText(error)}`],
    checking: ['Checking…', ''],
    missed: [`${tried && sanOf(before, tried)} is not it`, 'Try another move.'],
    solved: [`${tried && sanOf(before, tried)} is a good move`, bestLine],
    shown: ['The solution', bestLine],
  }[phase];
  const arrows: Arrow[] = isOpen ? [{ move: error.move, kind: 'rejected', weight: 0.5 }] : [];
  return (
    <>
      <Stage
        {...{ study, node, arrows, onMove }}
        position={isOpen ? before : replay({ ...game, moves: [...game.moves, tried] })}
        lastMove={isOpen ? node.move : tried}
      />
      <div class="panel">
        <div class={`status banner ${phase}`}>
          <div role="status">
            <h2>{headline}</h2>
            <p>{detail}</p>
          </div>
          <MoveBox position={before} onMove={onMove} />
        </div>
        <div class="tab">
          <p class="help">
            Error {at + 1} of {errors.length}
          </p>
          {(phase === 'solved' || phase === 'shown') && <p>{peopleText(error)}</p>}
        </div>
        <div class="actions">
          <Button onClick={onClose}>Close</Button>
          <Button disabled={!isOpen} onClick={() => setAttempt({ phase: 'shown', move: error.best.move })}>
            Solution
          </Button>
          <Button primary={!isOpen} onClick={next}>
            {at + 1 < errors.length ? 'Next' : 'Finish'}
          </Button>
        </div>
      </div>
    </>
  );
}
