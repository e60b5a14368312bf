import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MoveBox } from '../board/move-box.tsx';
import { Button, download } from '../widgets/buttons.tsx';
import { Choices } from '../widgets/choices.tsx';
import { Stepper } from '../widgets/stepper.tsx';
import { EvaluationGraph } from './evaluation.tsx';
import { MoveList } from './move-list.tsx';
import { NewGame } from './new-game.tsx';
import { pgnOf } from './pgn.ts';
import { WATCH_PACES } from './saved-tables.ts';
import { Stage, Status } from './stage.tsx';
import type { Table } from './table.ts';
import { ThinkingPanel } from './thinking-panel.tsx';

interface ViewProps {
  table: Table;
}

export function PlayView({ table }: ViewProps): JSX.Element {
  const onMove = table.userCanMove ? (move: string): void => table.play(move) : undefined;
  return (
    <>
      <Stage table={table} onMove={onMove} />
      <div class="panel">
        <Status table={table}>
          {table.isBrowsing.value ? (
            <Button onClick={() => table.rewind(table.shownPly.value)}>Play from here</Button>
          ) : (
            !table.ending.value && <MoveBox position={table.position.value} onMove={onMove} />
          )}
        </Status>
        <ThinkingPanel table={table} />
        <MoveList table={table} />
        <MoveStepper table={table} />
        <div class="actions">
          <Button icon="undo" disabled={table.takeBackPly < 0} onClick={() => table.rewind(table.takeBackPly)}>
            Take back
          </Button>
          <Button icon="flag" disabled={table.ending.value !== undefined} onClick={() => table.resign()}>
            Resign
          </Button>
          <GameButtons table={table} />
        </div>
      </div>
    </>
  );
}

export function WatchView({ table }: ViewProps): JSX.Element {
  const isPaused = table.isPaused.value;
  return (
    <>
      <Stage table={table} />
      <div class="panel">
        <Status table={table}>
          {!table.ending.value && (
            <Button icon={isPaused ? 'play' : 'pause'} primary={isPaused} onClick={() => table.setPaused(!isPaused)}>
              {!isPaused ? 'Pause' : table.moves.value.length > 0 ? 'Resume' : 'Begin'}
            </Button>
          )}
        </Status>
        <EvaluationGraph table={table} />
        <ThinkingPanel table={table} />
        <MoveList table={table} />
        <MoveStepper table={table} />
        <div class="actions">
          <Choices<number>
            legend="Pace"
            choices={WATCH_PACES}
            value={table.paceMs.value}
            onChange={(paceMs) => {
              table.paceMs.value = paceMs;
            }}
          />
          <GameButtons table={table} />
        </div>
      </div>
    </>
  );
}

function MoveStepper({ table }: ViewProps): JSX.Element {
  return (
    <Stepper
      noun="move"
      at={table.shownPly.value}
      last={table.moves.value.length}
      onStep={(ply) => table.browse(ply)}
      onFlip={() => table.flip()}
    />
  );
}

function GameButtons({ table }: ViewProps): JSX.Element {
  const [isChoosing, setChoosing] = useState(false);
  const save = (): void => download(`rookery-${table.record.value.date}.pgn`, 'application/x-chess-pgn', pgnOf(table));
  return (
    <>
      <Button icon="download" label="Download PGN" onClick={save}>
        PGN
      </Button>
      <div class="wide">
        <Button icon="plus" primary onClick={() => setChoosing(true)}>
          New game
        </Button>
      </div>
      {isChoosing && <NewGame table={table} onClose={() => setChoosing(false)} />}
    </>
  );
}
