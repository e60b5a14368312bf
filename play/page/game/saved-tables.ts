import * as v from 'valibot';
import { NEW_GAME } from '../../../core/chess/game.ts';
import type { Backend } from '../backend.ts';
import { stored } from '../storage.ts';
import { defaultPlayer } from './levels.ts';
import { GAME_RECORD, newRecord } from './record.ts';
import { Table } from './table.ts';

export const WATCH_PACES = [
  [2000, 'Slow'],
  [700, 'Steady'],
  [0, 'Fast'],
] as const;

/** The game that a view last had, or else one that is ready to begin. A game between engines waits for a click. */
export function openTable(view: 'play' | 'watch', backend: Backend): Table {
  const [first, second = first] = backend.engines.map(defaultPlayer);
  const record = stored(view, GAME_RECORD, newRecord(NEW_GAME, view === 'play' ? [null, first] : [first, second]));
  if (view === 'play') return new Table(backend, record);
  const table = new Table(backend, record, stored<number>('pace', v.number(), WATCH_PACES[1][0]));
  table.setPaused(true);
  return table;
}
