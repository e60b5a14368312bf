import { batch, computed, type Signal, signal } from '@preact/signals';
import { replay } from '../../../core/chess/game.ts';
import { NO_MOVE } from '../../../core/chess/move.ts';
import { BLACK, type Color, colorName, WHITE } from '../../../core/chess/pieces.ts';
import { makeUci, parseUci } from '../../../core/chess/uci-move.ts';
import { messageOf, UserError } from '../../../core/errors.ts';
import type { EngineDescriptor, PageLimits } from '../../api.ts';
import type { Backend } from '../backend.ts';
import { spoken } from '../board/notation.ts';
import { announcement } from '../messages.ts';
import { describePlayer, findDescriptor, limitsFor, optionsFor } from './levels.ts';
import {
  type Ending,
  type EnginePlayer,
  endingOnBoard,
  endingOnTime,
  type GameRecord,
  gameOf,
  listMoves,
  type Player,
  type Thinking,
  winFor,
} from './record.ts';
import { RemoteEngine } from './remote-engine.ts';

/** The least time before an engine's reply, since an instant move is hard to follow. It is not taken from the clock. */
export const REPLY_PACE_MS = 400;

/** A game in progress: it runs the clocks, and asks each engine for its move in turn. */
export class GameController {
  readonly moves = computed(() => listMoves(this.record.value));
  /** The position after the last move, even while the board shows an earlier one. */
  readonly position = computed(() => replay(gameOf(this.record.value)));
  readonly ending = computed(() => this.record.value.ending ?? endingOnBoard(this.position.value));
  readonly mover = computed(() => this.record.value.players[this.position.value.side]);
  /** How many moves the board shows. */
  readonly shownPly = computed(() => this.browsedPly.value ?? this.record.value.moves.length);
  readonly shownPosition = computed(() => replay(gameOf(this.record.value, this.shownPly.value)));
  readonly isBrowsing = computed(() => this.browsedPly.value !== undefined);
  readonly isFlipped = signal(false);
  readonly isPaused = signal(false);
  readonly isLoading = signal(false);
  /** The search in progress of the engine whose turn it is. */
  readonly thinking = signal<Thinking | undefined>(undefined);
  /** The user has chosen these two squares while the engine thinks. The move is played if it is then legal. */
  readonly premove = signal<string | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  /** When the running clock was started, by `performance.now()`. It is `undefined` while no clock runs. */
  readonly clockStartedAt = signal<number | undefined>(undefined);

  private readonly browsedPly = signal<number | undefined>(undefined);
  private readonly engines: (RemoteEngine | undefined)[] = [];
  private turn = new AbortController();
  private flag?: number;
  private isAttached = false;

  /** `paceMs` is the least time from one move to an engine's next. */
  constructor(
    readonly backend: Backend,
    readonly record: Signal<GameRecord>,
    readonly paceMs: Signal<number> = signal(REPLY_PACE_MS),
  ) {
    this.faceUser();
  }

  /** Runs the game while its view is on the screen. The function that it returns stops the clocks and ends the engines. */
  attach(): () => void {
    const enter = (): void => {
      this.isAttached = true;
      this.beginTurn();
    };
    const leave = (): void => {
      this.isAttached = false;
      this.endTurn();
      this.closeEngines();
    };
    const listening = new AbortController();
    addEventListener('pagehide', leave, listening);
    addEventListener('pageshow', enter, listening);
    // A phone may end a hidden page without any further event, and a new tab reads the time from the saved game.
    document.addEventListener('visibilitychange', () => this.recordClock(), listening);
    enter();
    return () => {
      listening.abort();
      leave();
    };
  }

  descriptorFor(player: Player): EngineDescriptor | undefined {
    return findDescriptor(this.backend.engines, player);
  }

  describe(side: Color): [name: string, level: string] {
    return describePlayer(this.backend.engines, this.record.value.players[side]);
  }

  get userSide(): Color {
    const [white, black] = this.record.value.players;
    return white && !black ? BLACK : WHITE;
  }

  get userCanMove(): boolean {
    return this.mover.value === null && !this.ending.value && !this.isBrowsing.value;
  }

  get userCanPremove(): boolean {
    const isWaiting = this.record.value.players[this.position.value.side ^ 1] === null && this.mover.value !== null;
    return isWaiting && !this.ending.value && !this.isBrowsing.value && !this.isPaused.value;
  }

  /** The number of plies before the user's last move, or -1 if the user has not moved. */
  get takeBackPly(): number {
    return this.moves.value.findLastIndex(({ side }) => side === this.userSide);
  }

  timeLeftMs(side: Color): number | undefined {
    const { timeControl, spentMs } = this.record.value;
    if (!timeControl) return undefined;
    const atTurnStart = this.lastClockMs(side) ?? timeControl.baseMs;
    if (side !== this.position.value.side) return atTurnStart;
    return Math.max(0, atTurnStart - spentMs - this.runningMs());
  }

  /** The time that a side had left in the earlier position that the board shows. */
  shownTimeMs(side: Color): number | undefined {
    return this.lastClockMs(side, this.shownPly.value) ?? this.record.value.timeControl?.baseMs;
  }

  start(record: GameRecord, isPaused = false): void {
    this.closeEngines();
    batch(() => {
      this.browsedPly.value = undefined;
      this.change(() => record, isPaused);
      this.faceUser();
    });
  }

  /** Shows the moves that another tab has made. That tab runs the engines and the clock, so this one pauses. */
  follow(record: GameRecord): void {
    this.closeEngines();
    batch(() => {
      this.endTurn();
      this.record.value = record;
      if (this.shownPly.value >= record.moves.length) this.browsedPly.value = undefined;
      this.setPaused(this.mover.value !== null || record.timeControl !== undefined);
    });
  }

  /** Takes over the time that another tab has counted in this turn, if that is more than this tab has counted. */
  catchUpClock(spentMs: number): void {
    if (spentMs <= this.record.value.spentMs + this.runningMs()) return;
    const isRunning = this.clockStartedAt.value !== undefined;
    batch(() => {
      this.stopClock();
      this.record.value = { ...this.record.value, spentMs };
      if (isRunning) this.startClock();
    });
  }

  /** Plays a move, which must be legal, and presses the clock. */
  play(move: string, thinking?: Thinking): void {
    const { side } = this.position.value;
    const leftMs = this.timeLeftMs(side);
    // The timer of a tab in the background may be late.
    if (leftMs === 0) {
      this.end(endingOnTime(this.position.value));
      return;
    }
    const clockMs = leftMs && Math.round(leftMs + (this.record.value.timeControl?.incrementMs ?? 0));
    this.change((record) => ({ ...record, moves: [...record.moves, { move, thinking, clockMs }], spentMs: 0 }));
    const ending = this.ending.value ? ` ${this.ending.value.reason}.` : '';
    announcement.value = `${colorName(side)}: ${spoken(this.moves.value.at(-1)?.san ?? '')}.${ending}`;
  }

  /** Drops the moves after the first `plies`, and plays on from there. */
  rewind(plies: number): void {
    batch(() => {
      this.browsedPly.value = undefined;
      this.change((record) => ({ ...record, moves: record.moves.slice(0, plies), spentMs: 0, ending: undefined }));
    });
  }

  resign(): void {
    this.end(winFor(this.userSide ^ 1, 'by resignation'));
  }

  setPlayer(side: Color, player: Player): void {
    this.closeEngines();
    this.change((record) => ({ ...record, players: record.players.with(side, player) as GameRecord['players'] }));
  }

  setPaused(isPaused: boolean): void {
    this.isPaused.value = isPaused;
    this.beginTurn();
  }

  browse(plies: number): void {
    this.browsedPly.value = plies < this.record.value.moves.length ? plies : undefined;
    const last = this.moves.value[plies - 1];
    announcement.value = last ? `Move ${last.number}, ${colorName(last.side)}: ${spoken(last.san)}.` : 'The start.';
  }

  flip(): void {
    this.isFlipped.value = !this.isFlipped.value;
  }

  /** Starts the user's clock or asks the engine for its move. Calling it again retries after a failure. */
  beginTurn(): void {
    this.endTurn();
    if (this.ending.value) this.closeEngines();
    if (!this.isAttached || this.isPaused.value || this.ending.value) return;
    const { signal: turn } = this.turn;
    const player = this.mover.value;
    if (!player) this.startClock();
    else {
      this.askEngine(player, turn).catch((error) => {
        if (turn.aborted) return;
        this.endTurn();
        this.failure.value = `${player.engine} cannot move: ${messageOf(error)}`;
      });
    }
  }

  private endTurn(): void {
    this.turn.abort();
    this.turn = new AbortController();
    batch(() => {
      this.stopClock();
      this.isLoading.value = false;
      this.thinking.value = undefined;
      this.premove.value = undefined;
      this.failure.value = undefined;
    });
  }

  private change(update: (record: GameRecord) => GameRecord, isPaused = false): void {
    batch(() => {
      this.endTurn();
      this.isPaused.value = isPaused;
      this.record.value = update(this.record.value);
      this.beginTurn();
    });
  }

  private end(ending: Ending): void {
    this.change((record) => ({ ...record, ending }));
    announcement.value = `${ending.reason}.`;
  }

  private async askEngine(player: EnginePlayer, turn: AbortSignal): Promise<void> {
    const begunAt = performance.now();
    const descriptor = this.descriptorFor(player);
    if (!descriptor) throw new UserError('there is no such engine here');
    const { side } = this.position.value;
    if (!this.engines[side]?.isAlive) {
      this.engines[side] = new RemoteEngine(this.backend, descriptor.name, optionsFor(descriptor, player));
      this.isLoading.value = true;
    }
    const engine = this.engines[side] as RemoteEngine;
    await engine.idle();
    turn.throwIfAborted();
    this.isLoading.value = false;

    const limits = limitsFor(descriptor, player, this.clockLimits());
    this.startClock();
    const { move, thinking } = await engine.think({ game: gameOf(this.record.value), limits }, turn, (soFar) => {
      this.thinking.value = soFar;
    });
    turn.throwIfAborted();
    this.stopClock();

    await new Promise((resolve) => setTimeout(resolve, begunAt + this.paceMs.value - performance.now()));
    turn.throwIfAborted();
    const premove = this.premove.value;
    this.play(move, thinking);
    if (premove && this.userCanMove) this.playPremove(premove);
  }

  /** A pawn that reaches the last rank becomes a queen. */
  private playPremove(squares: string): void {
    const position = this.position.value;
    const move = parseUci(position, squares) || parseUci(position, `${squares}q`);
    if (move !== NO_MOVE) this.play(makeUci(move, position.chess960));
  }

  private closeEngines(): void {
    for (const engine of this.engines.splice(0)) engine?.close();
  }

  private faceUser(): void {
    this.isFlipped.value = this.userSide === BLACK;
  }

  private lastClockMs(side: Color, plies?: number): number | undefined {
    return this.moves.value.slice(0, plies).findLast((move) => move.side === side)?.clockMs;
  }

  private runningMs(): number {
    const startedAt = this.clockStartedAt.value;
    return startedAt === undefined ? 0 : performance.now() - startedAt;
  }

  private clockLimits(): PageLimits | undefined {
    const incrementMs = this.record.value.timeControl?.incrementMs;
    if (incrementMs === undefined) return undefined;
    const [whiteTimeMs, blackTimeMs] = [WHITE, BLACK].map((side) => Math.floor(this.timeLeftMs(side) ?? 0));
    return { whiteTimeMs, blackTimeMs, whiteIncrementMs: incrementMs, blackIncrementMs: incrementMs };
  }

  /** Starts the clock of the side to move, unless this is its first move, which is not timed. */
  private startClock(): void {
    const position = this.position.value;
    if (this.lastClockMs(position.side) === undefined) return;
    this.flag = window.setTimeout(
      () => this.end(endingOnTime(position)),
      Math.ceil(this.timeLeftMs(position.side) ?? 0),
    );
    this.clockStartedAt.value = performance.now();
  }

  /** Writes the time used so far into the record, and lets the clock run on. */
  private recordClock(): void {
    if (this.clockStartedAt.value === undefined) return;
    this.stopClock();
    this.startClock();
  }

  private stopClock(): void {
    clearTimeout(this.flag);
    if (this.clockStartedAt.value === undefined) return;
    const spentMs = this.record.value.spentMs + this.runningMs();
    batch(() => {
      this.clockStartedAt.value = undefined;
      this.record.value = { ...this.record.value, spentMs };
    });
  }
}
