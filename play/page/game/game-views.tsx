import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MoveBox } from '../board/move-box.tsx';
import { dismissUndo, offerUndo } from '../messages.ts';
import { Button, download, IconButton } from '../widgets/buttons.tsx';
import { Choices } from '../widgets/choices.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Stepper } from '../widgets/stepper.tsx';
import { BoardPanel } from './board-panel.tsx';
import { EvaluationGraph } from './evaluation.tsx';
import type { GameController } from './game-controller.ts';
import { type GameSession, WATCH_PACES } from './game-session.ts';
import { GamesDialog } from './games-dialog.tsx';
import { useHint } from './hint.ts';
import { MoveList } from './move-list.tsx';
import { NewGame } from './new-game.tsx';
import { OpeningName } from './opening-name.tsx';
import { pgnOf } from './pgn.ts';
import { gameOf } from './record.ts';
import { BrowsingStatus, Status } from './status.tsx';
import { ThinkingPanel } from './thinking-panel.tsx';

interface ViewProps {
  session: GameSession;
  onReview(session: GameSession): void;
}

export function PlayView({ session, onReview }: ViewProps): JSX.Element {
  const { controller } = session;
  const [hint, askForHint] = useHint(controller);
  const play = (move: string): void => {
    dismissUndo();
    controller.play(move);
  };
  const onMove = controller.userCanMove ? play : undefined;
  const playFromHere = (): void => {
    const whole = session.current;
    controller.rewind(controller.shownPly.value);
    offerUndo('The later moves are kept under Games.', () => session.resume(whole));
  };
  const control = controller.isPaused.value ? (
    <Button onClick={() => controller.setPaused(false)}>Continue here</Button>
  ) : (
    <MoveBox position={controller.position.value} onMove={onMove} />
  );
  return (
    <>
      <BoardPanel controller={controller} onMove={onMove} hint={hint} allowsPremoves />
      <div class="panel">
        {controller.isBrowsing.value ? (
          <BrowsingStatus controller={controller}>
            <Button onClick={playFromHere}>Play from here</Button>
          </BrowsingStatus>
        ) : (
          <Status controller={controller}>{!controller.ending.value && control}</Status>
        )}
        <ThinkingPanel controller={controller} />
        <OpeningName game={gameOf(controller.record.value, controller.shownPly.value)} />
        <MoveList controller={controller} />
        <MoveStepper controller={controller} />
        <div class="actions">
          <Button
            icon="undo"
            disabled={controller.takeBackPly < 0}
            onClick={() => controller.rewind(controller.takeBackPly)}
          >
            Take back
          </Button>
          <Button icon="hint" disabled={!onMove} onClick={askForHint}>
            Hint
          </Button>
          <ResignButton controller={controller} />
          <GameButtons session={session} onReview={onReview} />
        </div>
      </div>
    </>
  );
}

export function WatchView({ session, onReview }: ViewProps): JSX.Element {
  const { controller } = session;
  const isPaused = controller.isPaused.value;
  const isBrowsing = controller.isBrowsing.value;
  const StatusBar = isBrowsing ? BrowsingStatus : Status;
  return (
    <>
      <BoardPanel controller={controller} />
      <div class="panel">
        <StatusBar controller={controller}>
          {!controller.ending.value && (
            <Button
              icon={isPaused ? 'play' : 'pause'}
              primary={isPaused && !isBrowsing}
              onClick={() => controller.setPaused(!isPaused)}
            >
              {!isPaused ? 'Pause' : controller.moves.value.length > 0 ? 'Resume' : 'Begin'}
            </Button>
          )}
        </StatusBar>
        <EvaluationGraph controller={controller} />
        <ThinkingPanel controller={controller} />
        <OpeningName game={gameOf(controller.record.value, controller.shownPly.value)} />
        <MoveList controller={controller} />
        <MoveStepper controller={controller} />
        <div class="actions">
          <Choices<number>
            legend="Pace"
            choices={WATCH_PACES}
            value={controller.paceMs.value}
            onChange={(paceMs) => {
              controller.paceMs.value = paceMs;
            }}
          />
          <GameButtons session={session} onReview={onReview} />
        </div>
      </div>
    </>
  );
}

function MoveStepper({ controller }: { controller: GameController }): JSX.Element {
  return (
    <Stepper
      noun="move"
      at={controller.shownPly.value}
      last={controller.moves.value.length}
      onStep={(ply) => controller.browse(ply)}
      onFlip={() => controller.flip()}
    />
  );
}

function ResignButton({ controller }: { controller: GameController }): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const resign = (): boolean => {
    // The game may have ended while the question was open.
    if (!controller.ending.value) controller.resign();
    return true;
  };
  return (
    <>
      <Button icon="flag" disabled={controller.ending.value !== undefined} onClick={() => setAsking(true)}>
        Resign
      </Button>
      {isAsking && (
        <Dialog title="Resign this game?" action="Yes, resign" onSubmit={resign} onClose={() => setAsking(false)}>
          <p>It ends as a loss, and is kept under Games.</p>
        </Dialog>
      )}
    </>
  );
}

function GameButtons({ session, onReview }: ViewProps): JSX.Element {
  const { controller } = session;
  const [dialog, setDialog] = useState<'new' | 'saved' | undefined>(undefined);
  const close = (): void => setDialog(undefined);
  const save = (): void =>
    download(`rookery-${controller.record.value.date}.pgn`, 'application/x-chess-pgn', pgnOf(controller));
  return (
    <>
      <IconButton icon="download" label="Download PGN" onClick={save} />
      <div class="wide">
        <Button icon="review" disabled={controller.moves.value.length === 0} onClick={() => onReview(session)}>
          Review
        </Button>
        <Button icon="list" onClick={() => setDialog('saved')}>
          Games
        </Button>
        <Button icon="plus" primary onClick={() => setDialog('new')}>
          New game
        </Button>
      </div>
      {dialog === 'new' && <NewGame session={session} onClose={close} />}
      {dialog === 'saved' && <GamesDialog session={session} onClose={close} />}
    </>
  );
}
