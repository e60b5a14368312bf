/**
 * The id of the game, analysis or puzzle set that a view has open. Each tab keeps its own in sessionStorage and returns to it
 * after a reload. A new tab starts from the one in localStorage, which is the last that any tab used.
 */
import { guarded } from '../storage.ts';

type View = 'play' | 'watch' | 'puzzles' | 'analysis';

function keyOf(view: View): string {
  return `rookery.open.${view}`;
}

export function tabChoice(view: View): string | undefined {
  return guarded(() => {
    const id = sessionStorage.getItem(keyOf(view)) ?? localStorage.getItem(keyOf(view));
    if (id !== null) sessionStorage.setItem(keyOf(view), id);
    return id ?? undefined;
  });
}

export function setTabChoice(view: View, id: string): void {
  guarded(() => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(keyOf(view), id);
  });
}
