import { useEffect, useMemo, useState } from 'preact/hooks';
import { sanOf, spoken } from '../board/notation.ts';
import { announcement, showError } from '../messages.ts';
import { Adviser } from './adviser.ts';
import type { GameController } from './game-controller.ts';
import { gameOf } from './record.ts';

const HINT_NODES = 200_000;

/** Gives the move that was asked for in the position on the board, once it is found, and the way to ask. */
export function useHint(controller: GameController): [move: string | undefined, ask: () => void] {
  const adviser = useMemo(() => new Adviser(controller.backend), [controller]);
  const game = gameOf(controller.record.value, controller.shownPly.value);
  const key = JSON.stringify(game);
  const [asked, setAsked] = useState<{ key: string; move?: string } | undefined>(undefined);
  const isAsked = asked?.key === key;
  useEffect(() => () => adviser.close(), [adviser]);
  useEffect(() => {
    if (!isAsked) return undefined;
    const stopper = new AbortController();
    adviser.ask({ game, limits: { nodes: HINT_NODES } }, stopper.signal).then(
      ([
        {
          pv: [move],
        },
      ]) => {
        setAsked({ key, move });
        announcement.value = `Hint: ${spoken(sanOf(controller.position.value, move))}.`;
      },
      (error) => {
        setAsked(undefined);
        if (!stopper.signal.aborted) showError(error);
      },
    );
    return () => stopper.abort();
  }, [isAsked, key]);
  return [isAsked ? asked.move : undefined, () => isAsked || setAsked({ key })];
}
