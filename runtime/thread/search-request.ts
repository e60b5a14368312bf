import { isDeadPosition } from '../../core/chess/dead-position.ts';
import { type Game, replay } from '../../core/chess/game.ts';
import { NO_MOVE } from '../../core/chess/move.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import type { Position } from '../../core/chess/position.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import type { Choice, EngineDefinition, Report, ThinkRequest } from '../../core/engine.ts';
import { quote } from '../../core/errors.ts';
import { isBounded, type Limits } from '../../core/limits.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { makeRequest } from '../../core/request.ts';
import { rootMoves } from '../../core/search/root-moves.ts';
import { budgetTime, hasClock, type TimeBudget } from '../../core/search/time-manager.ts';
import { MOVE_OVERHEAD } from '../../core/standard-options.ts';
import { MAX_TIMER_MS } from '../os/timers.ts';
import { SearchState } from './search-state.ts';

/** An engine has this long to answer a stop. */
const STOP_GRACE_MS = 15;
/**
 * Even with no time left, the first iteration is worth this wait: a clock of 1 ms mostly hides a client's own margin.
 */
const FIRST_REPORT_GRACE_MS = 25;

/** Every engine reports this score in a dead position, whatever its evaluator says. */
const DEAD_DRAW = { score: { cp: 0 }, bound: undefined, wdl: [0, 1000, 0] } satisfies Partial<Report>;

export interface SearchListener {
  /** Every reported PV is legal, and stops where the game would end. */
  onReport(report: Report, timeMs: number): void;
  onNotice(text: string): void;
  onDebug?(text: string): void;
}

/**
 * Supervises one request for a move. It holds a legal move from the start, replaces that move with each report's
 * best move, and gives exactly one answer, whatever the engine does.
 */
export class SearchRequest {
  /** Resolves to `undefined` if there is no move to play. */
  readonly answer: Promise<Choice | undefined>;
  readonly state = new SearchState();
  isAnswered = false;
  /** This is the path of the plugin that is searching, if any. The notice of a late answer names the plugin. */
  plugin?: string;
  /** This engine is asked for the move. An engine that does not search has nothing more to find once it has a move. */
  engine: Pick<EngineDefinition, 'searches' | 'origin'> = { searches: true };

  private resolve!: (choice?: Choice) => void;
  private readonly position?: Position;
  /** Holds the root moves that are allowed, likeliest first. */
  private readonly allowedMoves: string[] = [];
  private readonly limits: Limits;
  private readonly isDead: boolean = false;
  private bestSoFar?: Choice;
  private lastReport?: Report;
  private isPondering: boolean;
  private hasBegun = false;
  private isThinkingOver = false;
  private begunAt = 0;
  private deadlineMs = Infinity;
  private watchdog?: ReturnType<typeof setTimeout>;

  /** The game must be legal. Without a game, the answer has no move. */
  constructor(
    private readonly game: Game | undefined,
    limits: Limits,
    readonly options: OptionValues,
    private readonly listener: SearchListener,
  ) {
    this.answer = new Promise((resolve) => {
      this.resolve = resolve;
    });
    this.limits = { ...limits };
    this.isPondering = limits.ponder === true;
    if (!game) return;
    const position = replay(game);
    this.position = position;
    this.isDead = isDeadPosition(position);
    if (limits.searchMoves) this.limits.searchMoves = this.legalAmong(position, limits.searchMoves);
    this.allowedMoves = rootMoves(position, this.limits.searchMoves).map((move) => makeUci(move, position.chess960));
    if (this.hasMove) this.bestSoFar = { move: this.allowedMoves[0] };
  }

  get hasMove(): boolean {
    return this.allowedMoves.length > 0;
  }

  /** Tells whether only a stop or a ponder hit can end the search. */
  get isOpenEnded(): boolean {
    // A plugin may think until it is stopped, even if it has not declared that it searches.
    const mayGoOn = this.engine.searches || this.engine.origin !== undefined || this.limits.infinite === true;
    return !this.state.isStopped && (this.isPondering || (mayGoOn && !isBounded(this.limits)));
  }

  /**
   * Runs when the request reaches the front of the queue. The engine may still be loading, which only a game clock counts.
   */
  begin(): void {
    this.hasBegun = true;
    this.begunAt = performance.now();
    const outcome = this.position && outcomeOf(this.position);
    if (outcome) this.listener.onNotice(`the game is over: ${outcome}`);
    if (this.position && !this.hasMove) {
      this.listener.onReport(
        { depth: 0, nodes: 0, pv: [], ...(this.position.inCheck ? { score: { mate: 0 } } : DEAD_DRAW) },
        0,
      );
    }
    if (this.state.isStopped) this.answerIn(STOP_GRACE_MS);
    else if (this.position && hasClock(this.limits) && !this.isPondering)
      this.answerIn(this.budget(this.position).deadlineMs);
  }

  /**
   * Starts the clock once the engine has loaded, and returns the request for the engine. The position must have a legal
   * move.
   */
  startThinking(): { request: ThinkRequest; hardMs: number } {
    const { softMs, hardMs, deadlineMs } = this.budget(this.position as Position);
    this.listener.onDebug?.(
      `time limits in ms: soft ${softMs.toFixed()}, hard ${hardMs.toFixed()}, deadline ${deadlineMs.toFixed()}`,
    );
    this.begunAt = performance.now();
    this.deadlineMs = deadlineMs;
    if (!this.isPondering) this.startClock();
    const { limits, options } = this;
    return { request: makeRequest({ game: this.game as Game, limits, softMs, options }), hardMs };
  }

  report(report: Report): void {
    const pv = this.isAnswered ? [] : this.legalPrefix(report.pv);
    if (pv.length === 0) return;
    if ((report.multipv ?? 1) === 1) {
      this.bestSoFar = { move: pv[0], ponder: pv[1] };
      this.lastReport = report;
    }
    this.listener.onReport({ ...report, ...(this.isDead && DEAD_DRAW), pv }, performance.now() - this.begunAt);
  }

  /** Takes the move that the engine itself returned. */
  choose(choice: Choice | undefined): void {
    if (this.isAnswered) return;
    const pv = this.legalPrefix([choice?.move, choice?.ponder]);
    if (pv.length === 0) {
      this.fail(`the engine chose ${quote(String(choice?.move), 20)}, which is not allowed here`);
      return;
    }
    // Clients expect the best move to start the last PV that they saw.
    if (this.lastReport && pv[0] !== this.bestSoFar?.move) this.report({ ...this.lastReport, pv });
    this.bestSoFar = { move: pv[0], ponder: pv[1] };
    this.endThinking();
  }

  /** Reports that the engine failed. The best move so far is played. */
  fail(reason: string): void {
    this.listener.onNotice(`error: ${reason}`);
    this.endThinking();
  }

  /** Reports that there is no engine to ask. No move is played. */
  refuse(reason: string): void {
    this.bestSoFar = undefined;
    this.fail(reason);
  }

  endThinking(): void {
    this.isThinkingOver = true;
    this.answerIfDue();
  }

  stop(): void {
    if (this.state.isStopped) return;
    this.state.stop();
    if (this.hasBegun) this.answerIn(STOP_GRACE_MS);
    this.answerIfDue();
  }

  ponderHit(): void {
    if (!this.isPondering) return;
    this.isPondering = false;
    this.startClock();
    this.answerIfDue();
  }

  private budget({ side }: Position): TimeBudget {
    const spentMs = this.limits.ponder ? 0 : performance.now() - this.begunAt;
    return budgetTime(this.limits, side, optionValue(this.options, MOVE_OVERHEAD), spentMs);
  }

  private startClock(): void {
    this.state.startClock();
    if (!this.state.isStopped) this.answerIn(this.deadlineMs);
  }

  private answerIn(delayMs: number): void {
    clearTimeout(this.watchdog);
    if (this.isAnswered || delayMs > MAX_TIMER_MS) return;
    const timeOut = (): void => {
      if (this.isAnswered) return;
      if (this.plugin)
        this.listener.onNotice(
          `the plugin ${quote(this.plugin, 400)} has not returned in time: playing the best move so far`,
        );
      else if (this.lastReport) this.listener.onDebug?.('the engine has not answered: playing its last best move');
      else if (this.bestSoFar) this.listener.onNotice('the engine had no move in time: playing one without a search');
      this.resolveAnswer();
    };
    const waitMs = this.lastReport || this.state.isStopped ? delayMs : Math.max(delayMs, FIRST_REPORT_GRACE_MS);
    // Messages that are already waiting are read first, because this thread may have caused the delay.
    this.watchdog = setTimeout(() => setTimeout(timeOut), waitMs);
  }

  /**
   * UCI forbids answering an infinite search or a ponder search before the client asks. A bare `go` waits only if the
   * engine searches and has a move.
   */
  private answerIfDue(): void {
    const mustWait =
      this.isOpenEnded && ((this.bestSoFar && this.engine.searches) || this.isPondering || this.limits.infinite);
    if (this.isThinkingOver && !mustWait) this.resolveAnswer();
  }

  private resolveAnswer(): void {
    clearTimeout(this.watchdog);
    this.isAnswered = true;
    this.state.stop();
    this.resolve(this.bestSoFar);
  }

  private legalAmong(position: Position, moves: readonly string[]): string[] | undefined {
    const legal = moves.filter((text) => parseUci(position, text) !== NO_MOVE);
    const illegal = moves.filter((text) => parseUci(position, text) === NO_MOVE);
    if (illegal.length > 0)
      this.listener.onNotice(`searchmoves: ignoring what is not legal here: ${quote(illegal.join(' '))}`);
    return legal.length > 0 ? legal : undefined;
  }

  /**
   * Truncates a PV at its first illegal move or at the end of the game. The result is empty unless the PV starts with
   * an allowed root move.
   */
  private legalPrefix(line: readonly unknown[]): string[] {
    const position = this.position as Position;
    const playable: string[] = [];
    for (const text of Array.isArray(line) ? line : []) {
      const move = typeof text === 'string' ? parseUci(position, text) : NO_MOVE;
      if (move === NO_MOVE) break;
      playable.push(makeUci(move, position.chess960));
      position.play(move);
      if (outcomeOf(position)) break;
    }
    for (const _ of playable) position.undo();
    return this.allowedMoves.includes(playable[0]) ? playable : [];
  }
}
