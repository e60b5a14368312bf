/** Runs an engine through a file of problems. */

import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { makeFen } from '../../core/chess/fen.ts';
import { replay } from '../../core/chess/game.ts';
import { UserError } from '../../core/errors.ts';
import { formatOf } from '../../data/formats/registry.ts';
import type { Executor } from '../../jobs/executor.ts';
import { runInOrder } from '../../jobs/in-order.ts';
import { probeOn } from '../../jobs/probe-job.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { PartialFile, savedSettings } from '../../runtime/os/partial-file.ts';
import { type JudgeSpec, STOCKFISH } from '../analysis/judge.ts';
import type { MoveQuality } from '../analysis/move-quality.ts';
import { type BandEdges, bandNames } from '../analysis/rating-bands.ts';
import type { Level } from '../player.ts';
import { type NamedPlayer, type PlayerSummary, summarisePlayer } from '../player.ts';
import { ATTEMPT_JOB, type Attempt } from './attempt.ts';
import { type PolicyFit, PolicyProbe } from './policy-fit.ts';
import { type Problem, readProblems } from './problems.ts';
import { addAttempt, emptyTally, type Tally } from './tally.ts';

/** This version covers the saved tally and the lines of the output. */
const FORMAT_VERSION = 1;

export interface Suite {
  player: NamedPlayer;
  path: string;
  /** The suite takes one problem in every so many. */
  every: number;
  /** The suite stops after this many problems. */
  positions?: number;
  skipPlies: number;
  bands: BandEdges;
  judge?: JudgeSpec;
  /** If this range is given, the player's `UCI_Elo` follows each problem's rating within it. */
  levels?: { min: number; max: number };
}

export interface SuiteRunner {
  executor: Executor;
  /** Aborting the signal closes the executor, and the result then covers the problems recorded so far. */
  signal: AbortSignal;
  /** This file gets a line of JSON for each problem, and lets a rerun resume. */
  output?: string;
  /** A rerun resumes only with the same engine. */
  engineFingerprint: string;
  force: boolean;
  onSkip(report: string): void;
  onAttempt(tally: Tally, problem: Problem, attempt: Attempt): void;
}

export interface MeanFit {
  /** The loss is the cross-entropy, in nats. */
  loss: number;
  top1: number;
}

export interface SuiteResult extends Omit<Tally, 'quality' | 'fit'> {
  player: PlayerSummary;
  file: string;
  /** A problem is solved either by the file's answer or by the move that was played in the game. */
  measure: 'answer' | 'played move';
  /** The accuracy is the share of the problems that were solved. */
  accuracy: number | null;
  /** This many games or rows of the file could not be read. */
  skipped: number;
  judge: (JudgeSpec & { agreement: number | null; meanCentipawnLoss: number | null; totals: MoveQuality }) | null;
  /** Only the policy engine has this fit to the first move of each answer, with and without the legal-move mask. */
  policy: { positions: number; masked: MeanFit; unmasked: MeanFit } | null;
  /** An interrupted suite is not complete. */
  complete: boolean;
}

export async function runSuite(suite: Suite, runner: SuiteRunner): Promise<SuiteResult> {
  const measure = (await formatOf(suite.path)) === 'pgn' ? 'played move' : 'answer';
  const output = await openOutput(suite, runner);
  const tally = output?.state ?? emptyTally();
  let skipped = 0;
  const onSkip = (report: string): void => {
    skipped++;
    runner.onSkip(report);
  };
  let complete = false;
  let probe: PolicyProbe | undefined;
  try {
    probe = await PolicyProbe.open(suite.player);
    await attemptAll(chosenProblems(suite, tally.positions, onSkip), suite, runner, async (problem, result) => {
      if (probe) tally.fit = await probe.add(tally.fit, problem, levelFor(problem, suite));
      addAttempt(tally, problem, result, suite.bands);
      const line = { id: problem.id, fen: makeFen(replay(problem.game)), ...result };
      await output?.append(Buffer.from(`${JSON.stringify(line)}\n`), tally);
      runner.onAttempt(tally, problem, result);
    });
    if (tally.positions === 0 && !runner.signal.aborted) {
      throw new UserError(`${suite.path} has no move after ply ${suite.skipPlies}: lower --skip-plies`);
    }
    complete = !runner.signal.aborted;
  } finally {
    await probe?.close();
    await (complete ? output?.finish() : output?.close());
  }
  return { ...summarise(suite, tally), measure, skipped, complete };
}

/** A problem without a rating is tried at full strength. */
function levelFor({ rating }: Problem, { levels }: Suite): Level {
  if (!levels) return {};
  if (rating === undefined) return { UCI_LimitStrength: false };
  return { UCI_LimitStrength: true, UCI_Elo: Math.max(levels.min, Math.min(levels.max, Math.round(rating))) };
}

/** Records the attempts in the problems' order, until the problems run out or the runner's signal aborts. */
async function attemptAll(
  problems: AsyncIterable<Problem>,
  suite: Suite,
  { executor, signal }: SuiteRunner,
  record: (problem: Problem, result: Attempt) => Promise<void>,
): Promise<void> {
  if (signal.aborted) return;
  const { player, judge } = suite;
  const attempts = runInOrder(executor, problems, async (problem) => {
    const { game, goal } = problem;
    const result = await executor.run(ATTEMPT_JOB, { player, level: levelFor(problem, suite), game, goal, judge });
    return { problem, result };
  });
  const dropJobs = (): void => void executor.close();
  signal.addEventListener('abort', dropJobs);
  try {
    for await (const { problem, result } of attempts) {
      if (signal.aborted) return;
      await record(problem, result);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener('abort', dropJobs);
  }
}

async function openOutput(suite: Suite, runner: SuiteRunner): Promise<PartialFile<Tally> | undefined> {
  if (runner.output === undefined) return undefined;
  const fingerprints = {
    'the suite': await fingerprintFiles([suite.path]),
    'the engine': runner.engineFingerprint,
    ...(suite.judge && { Stockfish: (await probeOn(runner.executor, STOCKFISH)).fingerprint }),
  };
  // Release 0.1.0 knew the file by its path and size, and a run that it began keeps those settings.
  const saved = (await savedSettings(runner.output)) as { size?: number } | undefined;
  const file = saved?.size === undefined ? { path: undefined } : { size: (await stat(suite.path)).size };
  const settings = { suiteFormat: FORMAT_VERSION, ...suite, ...file };
  return PartialFile.open(runner.output, settings, emptyTally(), runner.force, fingerprints);
}

/** Yields the problems that the suite selects, leaving out the first `done`. */
async function* chosenProblems(suite: Suite, done: number, onSkip: SuiteRunner['onSkip']): AsyncGenerator<Problem> {
  const { path, every, positions, skipPlies, judge } = suite;
  let seen = 0;
  let chosen = 0;
  for await (const problem of readProblems(path, { skipPlies, hasJudge: judge !== undefined, onSkip })) {
    if (seen++ % every !== 0) continue;
    if (++chosen > done) yield problem;
    if (chosen === positions) return;
  }
}

function summarise(
  { player, path, bands, judge }: Suite,
  { quality, fit, ...tally }: Tally,
): Omit<SuiteResult, 'measure' | 'skipped' | 'complete'> {
  const mean = (total: number, count: number): number | null => (count === 0 ? null : total / count);
  const meanFit = ({ loss, hits }: PolicyFit['masked'], count: number): MeanFit => ({
    loss: loss / count,
    top1: hits / count,
  });
  return {
    player: summarisePlayer(player),
    file: basename(path),
    ...tally,
    accuracy: mean(tally.solved, tally.positions),
    byRating: bandNames(bands).flatMap((band) => tally.byRating.filter((count) => count.name === band)),
    byTheme: tally.byTheme.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
    policy: fit
      ? {
          positions: fit.positions,
          masked: meanFit(fit.masked, fit.positions),
          unmasked: meanFit(fit.unmasked, fit.positions),
        }
      : null,
    judge: judge
      ? {
          ...judge,
          agreement: mean(quality.bestMoves, quality.moves),
          meanCentipawnLoss: mean(quality.centipawnLoss, quality.moves),
          totals: quality,
        }
      : null,
  };
}
