import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { replay } from '../../../core/chess/game.ts';
import { numberedLine } from '../board/notation.ts';
import { counted } from '../messages.ts';
import { continues, familyOf, games, type SavedGame } from '../store/games.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { SavedRow } from '../widgets/saved-row.tsx';
import { type GameSession, savedGames } from './game-session.ts';
import { describePlayer } from './levels.ts';
import { endingOnBoard, gameOf, resultText } from './record.ts';

export const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const SHOWN_PLIES = 4;

/** Tells games apart by their result, their last moves and their date. */
function detailOf({ record, playedAt }: SavedGame): string {
  const { moves } = gameOf(record);
  const ending = record.ending ?? endingOnBoard(replay(gameOf(record)));
  const from = Math.max(0, moves.length - SHOWN_PLIES);
  const lastMoves = numberedLine(replay(gameOf(record, from)), moves.slice(from));
  return [ending ? resultText(ending) : 'Unfinished', lastMoves || 'no moves', DATE.format(playedAt)].join(' · ');
}

/** Groups each game with its branches, and keeps the order. */
function familiesOf(saved: SavedGame[]): SavedGame[][] {
  const families = new Map<string, SavedGame[]>();
  for (const game of saved) families.set(familyOf(game), [...(families.get(familyOf(game)) ?? []), game]);
  return [...families.values()];
}

/** A line that was only a step on the way back holds nothing that a longer line of the same game lacks. */
function isContainedIn(family: SavedGame[], line: SavedGame): boolean {
  return family.some(({ record }) => continues(record, line.record) && !continues(line.record, record));
}

/** Lists the view's games, newest first. The lines that were taken back are folded under the newest line of a game. */
export function GamesDialog({ session, onClose }: { session: GameSession; onClose(): void }): JSX.Element {
  const [saved, setSaved] = useState<SavedGame[] | undefined>(undefined);
  const load = (): Promise<void> => savedGames(session.view).then(setSaved);
  useEffect(() => void load(), []);

  const row = (game: SavedGame, deleted: SavedGame[]): JSX.Element => {
    const names = game.record.players.map((player) => describePlayer(session.controller.backend.engines, player));
    const isInUse = deleted.some(({ id }) => id === session.current.id);
    return (
      <SavedRow
        key={game.id}
        title={names.map(([name, level]) => (level ? `${name} (${level})` : name)).join(' – ')}
        detail={detailOf(game)}
        isCurrent={game.id === session.current.id}
        onOpen={() => session.resume(game).then(onClose)}
        onDelete={isInUse ? undefined : () => Promise.all(deleted.map(({ id }) => games.delete(id))).then(load)}
      />
    );
  };
  return (
    <Dialog title="Saved games" onClose={onClose}>
      <div class="saved-list">
        {saved?.length === 0 && <p class="help">Each game is kept here from its first move.</p>}
        {familiesOf(saved ?? []).map((family) => {
          const [newest, ...older] = family;
          const others = older.filter((line) => !isContainedIn(family, line));
          return (
            <div key={newest.id}>
              {row(newest, family)}
              {others.length > 0 && (
                <details>
                  <summary>{counted(others.length, 'other line')} of this game</summary>
                  {others.map((line) =>
                    row(
                      line,
                      older.filter(({ record }) => continues(line.record, record)),
                    ),
                  )}
                </details>
              )}
            </div>
          );
        })}
      </div>
    </Dialog>
  );
}
