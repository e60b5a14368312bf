import { signal } from '@preact/signals';
import * as v from 'valibot';
import { type Game, NEW_GAME, replay } from '../../../core/chess/game.ts';
import { WHITE } from '../../../core/chess/pieces.ts';
import type { Backend } from '../backend.ts';
import { dismissUndo } from '../messages.ts';
import { stored } from '../storage.ts';
import { newestFirst, randomId } from '../store/collection.ts';
import { continues, familyOf, type GameView, games, type SavedGame, viewOf } from '../store/games.ts';
import { setTabChoice, tabChoice } from '../store/tab-choice.ts';
import { GameController } from './game-controller.ts';
import { defaultPlayer } from './levels.ts';
import { type GameRecord, newRecord } from './record.ts';

/** The least time between two moves of a watched game, in milliseconds, with its label. */
export const WATCH_PACES = [
  [2000, 'Slow'],
  [700, 'Steady'],
  [0, 'Fast'],
] as const;

function newGame(record: GameRecord): SavedGame {
  return { id: randomId(), playedAt: Date.now(), record };
}

/** The games of one view, newest first. */
export async function savedGames(view: GameView): Promise<SavedGame[]> {
  return newestFirst((await games.all()).filter((game) => viewOf(game) === view));
}

/**
 * Only one tab may run the clock of a game, or a forgotten tab could lose the game on time. A tab that opens a game
 * sends `ask`. A tab that is playing the game, or takes it over, sends `claim`, and the other tabs then pause.
 */
interface ClockMessage {
  type: 'ask' | 'claim';
  gameId: string;
}

/** Ties the game that a view shows to the store: it saves each change, and follows moves made in other tabs. */
export class GameSession {
  readonly controller: GameController;
  private readonly clockChannel = new BroadcastChannel('rookery.clocks');

  private constructor(
    backend: Backend,
    readonly view: GameView,
    private game: SavedGame,
  ) {
    const paceMs = view === 'watch' ? stored<number>('pace', v.number(), WATCH_PACES[1][0]) : undefined;
    this.controller = new GameController(backend, signal(game.record), paceMs);
    this.controller.setPaused(view === 'watch');
    this.controller.record.subscribe((record) => this.save(record));
    games.onChange((changed) => this.follow(changed));
    this.clockChannel.onmessage = ({ data }) => this.onClockMessage(data);
    let type: ClockMessage['type'] = 'ask';
    this.controller.isPaused.subscribe((isPaused) => {
      if (!isPaused) this.sendClockMessage(type);
      type = 'claim';
    });
  }

  /** Opens this tab's last game, or else the last played in any tab, or else one that is ready to begin. */
  static async open(view: GameView, backend: Backend): Promise<GameSession> {
    const id = tabChoice(view);
    const saved = id === undefined ? undefined : await games.get(id);
    const [first, second = first] = backend.engines.map(defaultPlayer);
    const players = view === 'play' ? ([null, first] as const) : ([first, second] as const);
    return new GameSession(backend, view, saved ?? newGame(newRecord(NEW_GAME, [...players])));
  }

  get current(): SavedGame {
    return this.game;
  }

  start(record: GameRecord): void {
    this.switchTo(newGame(record), false);
  }

  /** The user takes the side to move, against the same opponent and with the same clock as in the last game. */
  startFrom(game: Game): void {
    const { players, timeControl } = this.game.record;
    const opponent = players.find((player) => player !== null) ?? null;
    this.start(newRecord(game, replay(game).side === WHITE ? [null, opponent] : [opponent, null], timeControl));
  }

  /** Returns to a saved game. A game between engines waits for a click. */
  async resume(game: SavedGame): Promise<void> {
    if (game.id === this.game.id) return;
    // Another tab may have played on since the caller read the game.
    const latest = (await games.get(game.id)) ?? game;
    this.switchTo({ ...latest, playedAt: Date.now() }, this.view === 'watch');
  }

  private switchTo(game: SavedGame, isPaused: boolean): void {
    // Pausing stops the clock, which saves the time used in the game that is being left.
    this.controller.setPaused(true);
    dismissUndo();
    this.put(game);
    this.controller.start(game.record, isPaused);
  }

  private save(record: GameRecord): void {
    const { game } = this;
    if (record === game.record) return;
    if (!continues(record, game.record)) {
      // Moves were taken back. The longer game stays as it is, and play goes on in a branch.
      this.put({ ...newGame(record), branchOf: familyOf(game) });
      return;
    }
    const hasMoved = record.moves.length > game.record.moves.length;
    this.put({ ...game, record, playedAt: hasMoved ? Date.now() : game.playedAt });
  }

  private put(game: SavedGame): void {
    // A tab that only stops a clock, as it does on closing, must not take the place of a newer game.
    if (game.id !== this.game.id || game.playedAt !== this.game.playedAt) setTabChoice(this.view, game.id);
    this.game = game;
    void games.put(game);
  }

  private follow(changed: SavedGame): void {
    if (changed.id !== this.game.id) return;
    if (!continues(this.game.record, changed.record)) {
      this.game = changed;
      this.controller.follow(changed.record);
    } else if (continues(changed.record, this.game.record)) this.controller.catchUpClock(changed.record.spentMs);
  }

  private sendClockMessage(type: ClockMessage['type']): void {
    this.clockChannel.postMessage({ type, gameId: this.game.id } satisfies ClockMessage);
  }

  private onClockMessage({ type, gameId }: ClockMessage): void {
    const { controller, game } = this;
    if (gameId !== game.id || !game.record.timeControl || controller.isPaused.value) return;
    if (type === 'ask') this.sendClockMessage('claim');
    else controller.setPaused(true);
  }
}
