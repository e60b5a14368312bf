import type { JSX } from 'preact';
import type { Game } from '../../../core/chess/game.ts';
import { openingOf } from '../../../core/chess/opening-name.ts';

/** The line is there even without a name, so that nothing below it jumps when the game gets one. */
export function OpeningName({ game }: { game: Game }): JSX.Element {
  return <p class="opening-name help">{openingOf(game)}</p>;
}
