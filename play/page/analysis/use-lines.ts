import { useEffect, useState } from 'preact/hooks';
import { withoutClaim } from '../../../arena/review/stretch.ts';
import { type Game, replay } from '../../../core/chess/game.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { showError } from '../messages.ts';

type Ask<Line> = (game: Game, signal: AbortSignal, show: (lines: Line[]) => void) => Promise<Line[]>;

/** Asks about each game that the board shows, and gives the answer so far. A change of `setting` asks again. */
export function useLines<Line>(shown: Game | undefined, ask: Ask<Line>, setting?: number): Line[] {
  const [answer, setAnswer] = useState<{ about?: Game; lines: Line[] }>({ lines: [] });
  useEffect(() => {
    const game = shown && withoutClaim(shown);
    if (!game || outcomeOf(replay(game))) return undefined;
    const stopper = new AbortController();
    const show = (lines: Line[]): void => setAnswer({ about: shown, lines });
    ask(game, stopper.signal, show).then(show, (error) => stopper.signal.aborted || showError(error));
    return () => stopper.abort();
  }, [shown, setting]);
  return shown && answer.about === shown ? answer.lines : [];
}
