import { signal } from '@preact/signals';
import { type JSX, render } from 'preact';
import type { Game } from '../../core/chess/game.ts';
import { splitWithSource, treeOf } from '../../core/chess/pgn-tree.ts';
import { AnalysisView } from './analysis/analysis-view.tsx';
import { Study } from './analysis/study.ts';
import type { Backend } from './backend.ts';
import { hasSound } from './board/sounds.ts';
import { Dataset } from './dataset/dataset.ts';
import { DatasetView } from './dataset/dataset-view.tsx';
import { GameSession } from './game/game-session.ts';
import { PlayView, WatchView } from './game/game-views.tsx';
import { pgnOf } from './game/pgn.ts';
import { announcement, notice } from './messages.ts';
import { PuzzleRun } from './puzzles/puzzle-run.ts';
import { PuzzlesView } from './puzzles/puzzles-view.tsx';
import { openStore } from './store/open-store.ts';
import { Button, IconButton, Toggle } from './widgets/buttons.tsx';

/** The views by name. The address's fragment picks one, so that the site needs no routes on its host. */
type Views = Record<string, JSX.Element>;

const fragment = signal(location.hash);

function fragmentOf(view: string): string {
  return `#${view.toLowerCase()}`;
}

function App({ views }: { views: Views }): JSX.Element {
  const names = Object.keys(views);
  const current = names.find((name) => fragmentOf(name) === fragment.value) ?? names[0];
  document.title = `${current} · Rookery`;
  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" />
          <span>Rookery</span>
        </h1>
        <nav aria-label="Views">
          {names.map((name) => (
            <a key={name} href={fragmentOf(name)} aria-current={name === current ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <Toggle icon={hasSound.value ? 'sound' : 'mute'} label="Sound" state={hasSound} />
      </header>
      <main key={current}>{views[current]}</main>
      <footer>
        <a href="licences.txt">Pieces by Cburnett and Rfc1394, CC BY-SA 3.0 · Licences</a>
        <Messages />
      </footer>
    </>
  );
}

function Messages(): JSX.Element {
  const dismiss = (): void => {
    notice.value = undefined;
  };
  return (
    <>
      <div role="alert">
        {notice.value && (
          <div class={notice.value.isError ? 'notice error' : 'notice'}>
            <p>{notice.value.text}</p>
            {notice.value.undo && <Button onClick={notice.value.undo}>Undo</Button>}
            <IconButton icon="close" label="Dismiss" onClick={dismiss} />
          </div>
        )}
      </div>
      <p id="announcement" class="unseen" aria-live="polite">
        {announcement}
      </p>
    </>
  );
}

export async function startApp(backend: Backend): Promise<void> {
  addEventListener('hashchange', () => {
    fragment.value = location.hash;
    notice.value = undefined;
  });
  await openStore(backend.engines);
  const [playing, watching] = [await GameSession.open('play', backend), await GameSession.open('watch', backend)];
  const study = await Study.open(backend);
  const onReview = ({ controller }: GameSession): void => {
    study.begin(treeOf(splitWithSource(pgnOf(controller))[0]));
    study.isFlipped.value = controller.isFlipped.value;
    study.review.start();
    location.hash = fragmentOf('Analysis');
  };
  const onPlay = (game: Game): void => {
    playing.startFrom(game);
    location.hash = fragmentOf('Play');
  };
  showViews({
    Play: <PlayView session={playing} onReview={onReview} />,
    Analysis: <AnalysisView study={study} onPlay={onPlay} />,
    Watch: <WatchView session={watching} onReview={onReview} />,
    Puzzles: <PuzzlesView run={new PuzzleRun(backend)} />,
    Dataset: <DatasetView dataset={new Dataset(backend)} />,
  });
}

export function showViews(views: Views): void {
  render(<App views={views} />, document.getElementById('app') as HTMLElement);
}
