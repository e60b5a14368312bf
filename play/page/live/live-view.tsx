import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Table } from '../../../arena/tournament/describe.ts';
import { NEW_GAME, replay } from '../../../core/chess/game.ts';
import { BLACK, type Color, WHITE } from '../../../core/chess/pieces.ts';
import { LIVE_POLL_MS, type LiveGame, type LiveSnapshot } from '../../live-api.ts';
import { Board } from '../board/board.tsx';
import { numberedLine } from '../board/notation.ts';
import { EvaluationBar } from '../game/evaluation.tsx';
import { clockText, PlayerStrip } from '../game/player-bar.tsx';
import { resultText } from '../game/record.ts';
import { counted } from '../messages.ts';
import { Button } from '../widgets/buttons.tsx';
import { SavedRow } from '../widgets/saved-row.tsx';

const SHOWN_PLIES = 6;

type Poll = () => Promise<LiveSnapshot>;

/** Polls until the games are over or the server has gone, and keeps the last snapshot. */
function useSnapshot(poll: Poll): [LiveSnapshot | undefined, isLost: boolean] {
  const [snapshot, setSnapshot] = useState<LiveSnapshot | undefined>(undefined);
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    if (snapshot?.isOver) return undefined;
    const timer = setTimeout(() => poll().then(setSnapshot, () => setLost(true)), snapshot ? LIVE_POLL_MS : 0);
    return () => clearTimeout(timer);
  }, [snapshot]);
  return [snapshot, isLost];
}

function movesText({ game, ending }: LiveGame): string {
  if (ending) return `${resultText(ending)} · ${ending.reason}`;
  const from = Math.max(0, game.moves.length - SHOWN_PLIES);
  return numberedLine(replay({ ...game, moves: game.moves.slice(0, from) }), game.moves.slice(from));
}

/** Shows a running match or tournament. The board follows the games in play, until the user picks one. */
export function LiveView({ poll }: { poll: Poll }): JSX.Element {
  const [snapshot, isLost] = useSnapshot(poll);
  const [pickedId, pick] = useState<number | undefined>(undefined);
  const last = useRef<LiveGame | undefined>(undefined);
  const games = snapshot?.games ?? [];
  const followed = games.find(({ id, ending }) => id === last.current?.id && !ending) ?? games[0];
  const shown = pickedId === undefined ? followed : (games.find(({ id }) => id === pickedId) ?? last.current);
  last.current = shown;
  if (!snapshot) return <p>{isLost ? 'The games have ended.' : 'Loading…'}</p>;
  const { played, total, isOver, standings, cross, notes, tests } = snapshot;
  return (
    <>
      <LiveStage game={shown} />
      <div class="panel live">
        <div class={isOver || isLost ? 'status over' : 'status'}>
          <p role="status">
            {total === null ? counted(played, 'game') : `${played} of ${counted(total, 'game')}`}
            {isOver ? ': ended' : isLost && ': the command has stopped'}
          </p>
          {pickedId !== undefined && <Button onClick={() => pick(undefined)}>Follow the play</Button>}
        </div>
        <div class="tab">
          <Figures caption="Standings" table={standings} columns={5} />
          {tests.map(({ pairing, llr, lowerBound, upperBound }) => (
            <label key={pairing} class="test">
              SPRT of {pairing}: LLR {llr.toFixed(2)}
              <span class="row help">
                {lowerBound.toFixed(2)} <meter min={lowerBound} max={upperBound} value={llr} /> {upperBound.toFixed(2)}
              </span>
            </label>
          ))}
          {cross.rows.length > 2 && <Figures caption="Cross table" table={cross} columns={cross.headings.length} />}
          {notes.map(
            ([label, text], at) =>
              label === 'Faults' && (
                <p key={at} class="help">
                  Faults: {text}
                </p>
              ),
          )}
          <div class="saved-list">
            {games.map((game) => (
              <SavedRow
                key={game.id}
                title={game.names.join(' – ')}
                detail={movesText(game)}
                isCurrent={game.id === shown?.id}
                onOpen={() => pick(game.id)}
              />
            ))}
          </div>
        </div>
      </div>
    </>
  );
}

function LiveStage({ game: live }: { game?: LiveGame }): JSX.Element {
  const position = replay(live?.game ?? NEW_GAME);
  const strip = (side: Color): JSX.Element => {
    const clockMs = live?.clocksMs[side];
    const isToMove = position.side === side && !live?.ending;
    const detail = position.side !== side && live?.depth ? `depth ${live.depth}` : '';
    return (
      <PlayerStrip name={live?.names[side] ?? ''} {...{ side, position, isToMove, detail }}>
        {typeof clockMs === 'number' && <span class="clock">{clockText(clockMs)}</span>}
      </PlayerStrip>
    );
  };
  return (
    <section class="stage" aria-label="Game">
      {strip(BLACK)}
      <EvaluationBar score={live?.score} ending={live?.ending} flipped={false} />
      <Board position={position} flipped={false} lastMove={live?.game.moves.at(-1)} />
      {strip(WHITE)}
    </section>
  );
}

function Figures({
  caption,
  table: { headings, rows },
  columns,
}: {
  caption: string;
  table: Table;
  columns: number;
}): JSX.Element {
  return (
    <table class="figures">
      <caption>{caption}</caption>
      <thead>
        <tr>
          {headings.slice(0, columns).map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {cells.slice(0, columns - 1).map((cell, at) => (
              <td key={at}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
