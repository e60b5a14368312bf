/** Chooses one move by rejection sampling: the proposer names a move, the judge scores it, and a rejection causes a retry. */
import { replay } from '../../core/chess/game.ts';
import { WHITE } from '../../core/chess/pieces.ts';
import type { Choice, Report, ThinkContext, ThinkRequest } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import { materialEvaluator } from '../../core/evaluation/material.ts';
import { centipawnsOf, isSaturated, lossOf } from '../../core/evaluation/move-loss.ts';
import { randomForMove } from '../../core/imitation.ts';
import { optionValue } from '../../core/options.ts';
import { budgetTime } from '../../core/search/time-manager.ts';
import { MOVE_OVERHEAD } from '../../core/standard-options.ts';
import { candidateMoves } from './candidates.ts';
import { Deadline } from './deadline.ts';
import { acceptance, type ErrorTable } from './error-table.ts';
import type { Judge, Question } from './judge.ts';
import { ENDPOINT_TIMEOUT, JUDGE_DEPTH, MAX_ATTEMPTS, PANIC_THRESHOLD, PROMPT_RATING, TEMPERATURE } from './options.ts';
import type { Answer } from './prompt/answer.ts';
import { movesOnOffer, type Proposer, randomProposer, type Task } from './proposer.ts';

/** The proposer and the judge stop at these fractions of a move's time, which leaves time for a fallback and for `bestmove`. */
const PROPOSING_SHARE = 0.75;
const JUDGING_SHARE = 0.9;
/** Each retry raises the temperature, because at a low one the model repeats the rejected move. */
const TEMPERATURE_STEP = 0.2;
/** Above this temperature a model writes nonsense. */
const MAX_RETRY_TEMPERATURE = 1.2;

export interface Dependencies {
  proposer: Proposer;
  /** This proposer takes over when the clock is low, or when the main proposer names no move. */
  fastProposer: Proposer;
  judge: Judge;
  errors: ErrorTable;
  notify(text: string): void;
}

interface Attempt {
  number: number;
  proposer: Proposer;
  line: Report;
  /** The probability of accepting this attempt. */
  weight: number;
  isSaturated: boolean;
}

export class Deliberation {
  private readonly task: Task;
  private readonly offered: string[];
  private readonly proposing: Deadline;
  private readonly judging: Deadline;
  /** The attempts that were judged and not accepted. */
  private readonly attempts: Attempt[] = [];
  private readonly lines = new Map<string, Report>();
  private bestLines?: Report[];
  private attemptCount = 0;

  constructor(
    private readonly dependencies: Dependencies,
    private readonly request: ThinkRequest,
    private readonly context: ThinkContext,
  ) {
    const { game, limits, options } = request;
    const position = replay(game);
    const rating = optionValue(options, PROMPT_RATING);
    this.task = {
      game,
      position,
      moves: candidateMoves(position, limits.searchMoves),
      whiteRating: rating,
      blackRating: rating,
      random: randomForMove(options, position),
      timeoutMs: 1000 * optionValue(options, ENDPOINT_TIMEOUT),
    };
    this.offered = movesOnOffer(this.task);
    const { hardMs } = budgetTime(limits, position.side, optionValue(options, MOVE_OVERHEAD));
    this.proposing = new Deadline(context, PROPOSING_SHARE * hardMs);
    this.judging = new Deadline(context, JUDGING_SHARE * hardMs);
  }

  async choose(): Promise<Choice> {
    const { proposer, fastProposer } = this.dependencies;
    try {
      const chosen =
        (this.panics() ? undefined : await this.sampleFrom(proposer)) ??
        (await this.sampleFrom(fastProposer)) ??
        ((await this.sampleFrom(randomProposer)) as Attempt);
      return this.announce(chosen);
    } finally {
      this.proposing.dispose();
      this.judging.dispose();
    }
  }

  /** Only the game clock counts: `movetime` does not say how much time is left in the game. */
  private panics(): boolean {
    const { whiteTimeMs, blackTimeMs } = this.request.limits;
    const clockMs = this.task.position.side === WHITE ? (whiteTimeMs ?? blackTimeMs) : (blackTimeMs ?? whiteTimeMs);
    const thresholdMs = 1000 * optionValue(this.request.options, PANIC_THRESHOLD);
    const { proposer, fastProposer, notify } = this.dependencies;
    if (clockMs === undefined || clockMs >= thresholdMs || proposer === fastProposer) return false;
    notify(`panic: ${(Math.max(0, clockMs) / 1000).toFixed(1)} s on the clock, so ${fastProposer.name} proposes`);
    return true;
  }

  /** Returns the first accepted attempt, or else one of the rejected ones, or `undefined` if the proposer named no move. */
  private async sampleFrom(proposer: Proposer): Promise<Attempt | undefined> {
    const { notify, fastProposer } = this.dependencies;
    const attempt = proposer.begin(this.task);
    const propose = (signal: AbortSignal): Promise<Answer> => attempt(signal, this.temperature());
    // A fast proposer runs even after the deadline, since some move must be played.
    const isFast = proposer === fastProposer || proposer === randomProposer;
    for (let left = optionValue(this.request.options, MAX_ATTEMPTS); left > 0; left--) {
      if (this.attempts.length > 0 && (this.judging.hasPassed() || this.context.now() >= this.request.softMs)) break;
      const answer = await (isFast ? propose(new AbortController().signal) : this.proposing.race(propose)).then(
        (answer) => answer ?? void notify(`the ${proposer.name} proposer ran out of time`),
        (error) => void notify(`the ${proposer.name} proposer failed: ${messageOf(error)}`),
      );
      if (!answer) break;
      const number = ++this.attemptCount;
      if (answer.thought) notify(`attempt ${number} thought ${answer.thought}`);
      if (answer.move === undefined || !this.offered.includes(answer.move)) {
        notify(`attempt ${number} named no legal move`);
        continue;
      }
      const accepted = await this.judgeAttempt(number, proposer, answer.move);
      if (accepted) return accepted;
    }
    return this.attempts.length > 0 ? this.pickRejected() : undefined;
  }

  private temperature(): number {
    const first = Number(optionValue(this.request.options, TEMPERATURE) || TEMPERATURE.default);
    return Math.max(first, Math.min(MAX_RETRY_TEMPERATURE, first + TEMPERATURE_STEP * this.attemptCount));
  }

  /** Judges a proposed move. An accepted attempt is returned, and any other is added to `attempts`. */
  private async judgeAttempt(number: number, proposer: Proposer, move: string): Promise<Attempt | undefined> {
    const { errors, notify } = this.dependencies;
    const [best, line] = await this.searchBestAndMove(move);
    if (!best || !line) {
      // Time ran out before the move was judged. It is played only if there is no judged move to choose from.
      const isOnly = this.attempts.length === 0;
      notify(`attempt ${number} move ${move} loss ? ${isOnly ? 'accepted' : 'rejected'}`);
      const score = best?.score ?? { cp: materialEvaluator.evaluate(this.task.position) };
      return isOnly
        ? { number, proposer, line: { pv: [move], score, depth: 1, nodes: 1 }, weight: 1, isSaturated: false }
        : undefined;
    }
    const loss = lossOf(best.score, line.score);
    const weight = acceptance(errors, proposer.name === 'random' ? 'random' : 'model', loss);
    const isFlawless = centipawnsOf(line.score) >= centipawnsOf(best.score);
    const attempt = { number, proposer, line, weight, isSaturated: isSaturated(best.score, line.score) };
    const isHeld = attempt.isSaturated || this.attempts.some((earlier) => earlier.isSaturated);
    const isAccepted = isFlawless || (!isHeld && this.task.random.fraction() < weight);
    notify(
      `attempt ${number} move ${move} loss ${loss.toFixed(3)} ${isAccepted ? 'accepted' : isHeld ? 'held' : 'rejected'}`,
    );
    if (isAccepted) return attempt;
    // Report the first judged move, so that the host can play it if the engine overruns its time.
    if (this.attempts.push(attempt) === 1) this.context.report(line);
    return undefined;
  }

  /** Searches the best line and the proposed move's line from the same root. Either is missing if time ran out. */
  private async searchBestAndMove(move: string): Promise<[best?: Report, line?: Report]> {
    this.bestLines ??= await this.ask({
      moves: this.request.limits.searchMoves && this.offered,
      multiPv: this.request.multiPv,
    });
    const line =
      this.bestLines.find(({ pv }) => pv[0] === move) ?? this.lines.get(move) ?? (await this.ask({ moves: [move] }))[0];
    if (line) this.lines.set(move, line);
    return [this.bestLines[0], line];
  }

  private async ask(question: Pick<Question, 'moves' | 'multiPv'>): Promise<Report[]> {
    const depth = optionValue(this.request.options, JUDGE_DEPTH);
    const shouldStop = (): boolean => this.judging.hasPassed();
    return (
      (await this.judging.race((signal) =>
        this.dependencies.judge.appraise(this.task.game, { ...question, depth, signal, shouldStop }),
      )) ?? []
    );
  }

  /** Picks the best rejected move in a decided game, and otherwise samples one by its acceptance probability. */
  private pickRejected(): Attempt {
    const { attempts } = this;
    if (attempts.some((attempt) => attempt.isSaturated)) {
      return attempts.reduce((best, next) =>
        centipawnsOf(next.line.score) > centipawnsOf(best.line.score) ? next : best,
      );
    }
    let left = this.task.random.fraction() * attempts.reduce((sum, { weight }) => sum + weight, 0);
    for (const attempt of attempts) {
      left -= attempt.weight;
      if (left < 0) return attempt;
    }
    return attempts[0];
  }

  /** Reports the chosen move as the first MultiPV line, followed by the judge's best other lines. */
  private announce({ number, proposer, line }: Attempt): Choice {
    const [move, ponder] = line.pv;
    const { judge, notify } = this.dependencies;
    const by = proposer !== this.dependencies.proposer ? 'fallback' : number === 1 ? 'model' : 'retry';
    notify(`played ${move} by ${by} attempts ${this.attemptCount} proposer ${proposer.name} judge ${judge.name}`);
    const lines = [line, ...(this.bestLines ?? []).filter(({ pv }) => pv[0] !== move)].slice(0, this.request.multiPv);
    for (const [index, shown] of lines.entries()) this.context.report({ ...shown, multipv: index + 1 });
    return { move, ponder };
  }
}
