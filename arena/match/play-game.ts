import { BLACK, type Color, WHITE } from '../../core/chess/pieces.ts';
import { quote, UserError } from '../../core/errors.ts';
import type { Limits } from '../../core/limits.ts';
import type { OptionValues } from '../../core/options.ts';
import type { TableSet } from '../../core/syzygy/table-set.ts';
import type { EngineHandle } from '../../jobs/engine-handle.ts';
import type { UciClient } from '../../protocol/client/client.ts';
import { reportedError } from '../../protocol/client/client.ts';
import { EngineFailure } from '../../protocol/client/engine-process.ts';
import { type Player, searchWithoutClock } from '../player.ts';
import { Adjudicator } from './adjudication.ts';
import type { Ending, GameJob, GameRecord, MoveEvent, PlayedMove } from './game.ts';
import { Referee } from './referee.ts';
import { openTables, tablebaseVerdict } from './tablebase-judge.ts';
import { Clock } from './time-control.ts';

/** An engine whose flag has fallen gets this long to answer, which spares a restart and shows how late it was. */
const LATE_MOVE_WAIT_MS = 1000;

/**
 * `handles` holds White's engine, then Black's, and `options` what to set in each before this game. An engine's fault
 * forfeits the game, and does not throw.
 */
export async function playGame(
  job: GameJob,
  handles: readonly EngineHandle<Player>[],
  options: readonly OptionValues[] = [],
): Promise<GameRecord> {
  const game = new GameInPlay(job, handles);
  return { ...(await game.play(options)), moves: game.played, engineNames: game.engineNames };
}

class GameInPlay {
  readonly played: PlayedMove[] = [];
  readonly engineNames: string[] = [];
  /** The engines receive the game's moves from this list, in UCI notation. */
  private readonly moves: string[] = [];
  private readonly referee: Referee;
  private readonly adjudicator: Adjudicator;
  private readonly tables?: TableSet;
  private readonly clocks: (Clock | undefined)[];

  constructor(
    private readonly job: GameJob,
    private readonly handles: readonly EngineHandle<Player>[],
  ) {
    this.referee = new Referee(job.opening.fen, job.opening.chess960);
    this.adjudicator = new Adjudicator(job.rules.adjudication);
    if (job.rules.adjudication.tablebases) {
      const { syzygy } = handles[WHITE].launch;
      if (syzygy === undefined)
        throw new UserError('the games are adjudicated by tablebases: give the worker --syzygy');
      this.tables = openTables(syzygy);
    }
    this.clocks = job.players.map(({ timeControl }) => timeControl && new Clock(timeControl));
    for (const move of job.opening.moves) {
      if (!this.tryMove(move)) throw new Error(`the referee refuses the book move ${move}`);
    }
  }

  async play(options: readonly OptionValues[]): Promise<Ending> {
    const clients: UciClient[] = [];
    for (const color of [WHITE, BLACK]) {
      try {
        clients[color] = await this.handles[color].newGame(options[color]);
        this.engineNames[color] = clients[color].name;
      } catch (error) {
        return this.forfeitByFailure(color, error);
      }
    }
    for (;;) {
      const { side } = this.referee;
      const ending =
        this.referee.ending() ??
        this.earlyEnding() ??
        (await this.takeTurn(side, clients[side]).catch((error) => this.forfeitByFailure(side, error)));
      if (ending) return ending;
    }
  }

  private earlyEnding(): Ending | undefined {
    const known = this.tables && tablebaseVerdict(this.tables, this.referee.fen);
    if (known) return { result: known, termination: 'adjudication', reason: 'Adjudicated by the tablebases' };
    const result = this.adjudicator.verdict(this.referee.moveNumber);
    if (result) return { result, termination: 'adjudication', reason: "Adjudicated on both engines' scores" };
    if (this.moves.length < this.job.rules.maxPlies) return undefined;
    const reason = `Draw by the limit of ${this.moves.length} plies`;
    return { result: '1/2-1/2', termination: 'adjudication', reason, isCutShort: true };
  }

  private forfeitByFailure(color: Color, error: unknown): Ending {
    if (!(error instanceof EngineFailure)) throw error;
    if (error.kind === 'timeout') return this.referee.forfeit(color, 'time forfeit', `hangs: ${error.message}`);
    return this.referee.forfeit(color, 'abandoned', `fails: ${error.message}`);
  }

  /** Returns an ending only if the mover forfeits. */
  private async takeTurn(side: Color, client: UciClient): Promise<Ending | undefined> {
    const clock = this.clocks[side];
    const allowedMs = clock ? clock.remainingMs + this.job.rules.timeMarginMs : Infinity;
    const game = { ...this.job.opening, moves: this.moves };
    const { move, lines, elapsedMs } = clock
      ? await client.search(game, this.limitsFor(side, clock), { timeoutMs: allowedMs + LATE_MOVE_WAIT_MS })
      : await searchWithoutClock(client, this.handles[side], game);

    if (elapsedMs > allowedMs) {
      return this.referee.forfeit(side, 'time forfeit', `loses on time, ${Math.ceil(elapsedMs - allowedMs)} ms late`);
    }
    if (move === undefined) {
      const error = reportedError(client);
      return this.referee.forfeit(side, 'illegal move', `gives no move${error ? `: ${error}` : ''}`);
    }
    const { score, depth } = lines[0] ?? {};
    if (!this.tryMove(move, { score, depth, elapsedMs })) {
      return this.referee.forfeit(side, 'illegal move', `plays the illegal move ${quote(move, 20)}`);
    }
    clock?.press(elapsedMs);
    this.adjudicator.record(side, score);
    const clocksMs = this.clocks.map((each) => each?.remainingMs);
    this.handles[side].launch.onProgress?.({ job: this.job, move, score, depth, clocksMs } satisfies MoveEvent);
    return undefined;
  }

  private limitsFor(side: Color, own: Clock): Limits {
    const { limits } = this.job.players[side];
    // Some engines expect both clocks, so an opponent without a clock is given the mover's time.
    const [white = own, black = own] = this.clocks;
    return {
      ...limits,
      whiteTimeMs: white.remainingMs,
      blackTimeMs: black.remainingMs,
      whiteIncrementMs: white.control.incrementMs,
      blackIncrementMs: black.control.incrementMs,
      movesToGo: own.movesToGo,
    };
  }

  private tryMove(move: string, search?: PlayedMove['search']): boolean {
    const san = this.referee.play(move);
    if (san === undefined) return false;
    this.moves.push(move);
    this.played.push({ san, search });
    return true;
  }
}
