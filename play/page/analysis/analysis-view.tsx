import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { MoveReview } from '../../../arena/review/types.ts';
import type { Game } from '../../../core/chess/game.ts';
import { openingOf } from '../../../core/chess/opening-name.ts';
import { treeOfGame } from '../../../core/chess/pgn-tree.ts';
import { forWhite } from '../../../core/search/score.ts';
import type { Line } from '../../api.ts';
import type { Arrow } from '../board/arrows.tsx';
import { MoveBox } from '../board/move-box.tsx';
import { PositionEditor } from '../board/position-editor.tsx';
import { Adviser } from '../game/adviser.ts';
import { likelyArrows } from '../game/analysis.ts';
import { endingOnBoard } from '../game/record.ts';
import { Button, download, IconButton } from '../widgets/buttons.tsx';
import { Choices } from '../widgets/choices.tsx';
import { Stepper } from '../widgets/stepper.tsx';
import { ChancesGraph } from './chances-graph.tsx';
import { shapesOn, toggleShape } from './comments.ts';
import { MoveDialog, OpenDialog, SavedDialog } from './dialogs.tsx';
import { Drill } from './drill.tsx';
import { EnginePanel, PeoplePanel, showsLines, usePeople } from './lines-panels.tsx';
import { MoveTree } from './move-tree.tsx';
import { ReviewPanel, Verdict } from './review-panel.tsx';
import { Stage } from './stage.tsx';
import { type Study, titleOf } from './study.ts';
import { useLines } from './use-lines.ts';

const TABS = ['Moves', 'Summary', 'People'] as const;
const LIVE_SEARCH = { limits: { moveTimeMs: 15_000 }, options: { MultiPV: 3 } };
/** Each line's arrow is this heavy, from the best line down. */
const ARROW_WEIGHTS = [0.8, 0.25, 0.1];

interface ViewProps {
  study: Study;
  /** Starts a game against an engine from this position. */
  onPlay(game: Game): void;
}

/** The engines run for as long as this is on the screen. */
export function AnalysisView({ study, onPlay }: ViewProps): JSX.Element {
  const engine = useMemo(() => new Adviser(study.backend), [study]);
  const [drill, setDrill] = useState<MoveReview[] | undefined>(undefined);
  useEffect(
    () => () => {
      study.review.stop();
      for (const adviser of [engine, study.people, study.review.judge]) adviser.close();
    },
    [study],
  );
  const onDrill = (errors: MoveReview[]): void => {
    study.isFlipped.value = errors[0].side === 'black';
    setDrill(errors);
  };
  if (drill) return <Drill study={study} errors={drill} onClose={() => setDrill(undefined)} />;
  return <Workbench {...{ study, engine, onPlay, onDrill }} />;
}

function bestArrows(lines: readonly Line[]): Arrow[] {
  const moves = new Set(lines.map(({ pv }) => pv[0]));
  return [...moves].map((move, rank) => ({ move, kind: 'best', weight: ARROW_WEIGHTS[rank] }));
}

function Workbench(props: ViewProps & { engine: Adviser; onDrill(errors: MoveReview[]): void }): JSX.Element {
  const { study, engine, onPlay, onDrill } = props;
  const [tab, setTab] = useState<(typeof TABS)[number]>('Moves');
  const { review } = study;
  const [tree, node, game, position] = [study.tree.value, study.node.value, study.game.value, study.position.value];
  const isLive = showsLines.value && !review.isRunning.value;
  const lines = useLines<Line>(isLive ? game : undefined, (asked, signal, show) =>
    engine.ask({ game: asked, ...LIVE_SEARCH }, signal, show),
  );
  const likely = usePeople(study, tab === 'People');

  const line = [tree.root, ...node.path, ...node.continuation.filter(({ fen }) => fen)];
  const onMove = (move: string): void => study.play([move]);
  const flip = (): void => {
    study.isFlipped.value = !study.isFlipped.value;
  };
  return (
    <>
      <Stage
        {...{ study, node, position, onMove }}
        score={lines[0] ? forWhite(lines[0].score, position.side) : review.byNode.value.get(node)?.score}
        lastMove={node.move}
        arrows={tab === 'People' ? likelyArrows(likely) : bestArrows(lines)}
        drawing={{ shapes: shapesOn(node), toggle: (shape) => study.edit(() => toggleShape(node, shape)) }}
      />
      <div class="panel study">
        <div class="status">
          <p>
            <span>{titleOf(tree)}</span>
            <span class="help">{openingOf(game)}</span>
          </p>
          <MoveBox position={position} onMove={onMove} />
        </div>
        <EnginePanel study={study} lines={lines} />
        {(review.moves.value.length > 0 || review.isRunning.value) && <ChancesGraph study={study} />}
        <Choices legend="Panel" choices={TABS.map((name) => [name, name])} value={tab} onChange={setTab} />
        {tab === 'Moves' && <MoveTree study={study} />}
        {tab === 'Moves' && <Verdict study={study} />}
        {tab === 'Summary' && <ReviewPanel study={study} onDrill={onDrill} />}
        {tab === 'People' && <PeoplePanel study={study} lines={likely} />}
        <Stepper
          noun="move"
          at={line.indexOf(node)}
          last={line.length - 1}
          onStep={(to) => study.goTo(line[to])}
          onFlip={flip}
        />
        <Actions study={study} onPlay={onPlay} />
      </div>
    </>
  );
}

function Actions({ study, onPlay }: ViewProps): JSX.Element {
  const [dialog, setDialog] = useState<'open' | 'saved' | 'editor' | 'move' | undefined>(undefined);
  const onClose = (): void => setDialog(undefined);
  const { review } = study;
  const isReviewing = review.isRunning.value;
  const save = (): void => download('rookery-analysis.pgn', 'application/x-chess-pgn', study.annotatedPgn());
  return (
    <div class="actions">
      <IconButton icon="open" label="Open a game" onClick={() => setDialog('open')} />
      <IconButton icon="list" label="Saved analyses" onClick={() => setDialog('saved')} />
      <IconButton icon="board" label="Set up a position" onClick={() => setDialog('editor')} />
      <IconButton icon="edit" label="Edit this move" onClick={() => setDialog('move')} />
      <IconButton
        icon="play"
        label="Play from here"
        disabled={endingOnBoard(study.position.value) !== undefined}
        onClick={() => onPlay(study.game.value)}
      />
      <IconButton icon="download" label="Download PGN" onClick={save} />
      <Button
        primary
        disabled={review.isComplete && !isReviewing}
        onClick={() => (isReviewing ? review.stop() : review.start())}
      >
        {isReviewing ? 'Stop' : 'Review'}
      </Button>
      {dialog === 'open' && <OpenDialog study={study} onClose={onClose} />}
      {dialog === 'saved' && <SavedDialog study={study} onClose={onClose} />}
      {dialog === 'move' && <MoveDialog study={study} onClose={onClose} />}
      {dialog === 'editor' && (
        <PositionEditor
          fen={study.node.value.fen as string}
          onDone={(game) => study.begin(treeOfGame(game))}
          onClose={onClose}
        />
      )}
    </div>
  );
}
