import { ERROR_JOB } from '../../arena/analysis/error-job.ts';
import { BEST_MOVE_JOB, JUDGE_JOB } from '../../arena/analysis/judge.ts';
import { LIKENESS_JOB } from '../../arena/analysis/likeness-job.ts';
import { GAME_JOB } from '../../arena/match/game-job.ts';
import { REVIEW_JOB } from '../../arena/review/review-job.ts';
import { ATTEMPT_JOB } from '../../arena/suite/attempt.ts';
import { PAIR_JOB } from '../../arena/tune/pair-job.ts';
import { PROBE_JOB } from '../../jobs/probe-job.ts';
import { allowlistOf } from '../../jobs/queue/allowlist.ts';
import { CURATE_JOB } from '../../training/datagen/curate/curate-job.ts';
import { GENERATE_JOB } from '../../training/datagen/generate/uci-pool.ts';
import { LABEL_JOB } from '../../training/datagen/label-job.ts';
import { defineCommand } from '../define-command.ts';
import { launchFlags, launchSettingsOf } from '../executor-flags.ts';
import { concurrencyFlag, decimalFlag, textFlag } from '../flags.ts';
import { withInterrupt } from '../interrupt.ts';
import { syzygyFlag } from './arena/game-flags.ts';

export const workerCommand = defineCommand(
  'worker',
  'Run games, suites, reviews, judging and dataset jobs from a queue',
  (parser) =>
    parser.options({
      queue: { ...textFlag('The Redis that holds the queue, as redis://host:6379'), demandOption: true },
      allow: {
        type: 'string',
        array: true,
        requiresArg: true,
        demandOption: true,
        describe: 'The engines that jobs may name: ours, stockfish, or NAME=COMMAND',
      },
      concurrency: { ...concurrencyFlag, describe: 'Jobs to do at once' },
      lease: {
        ...decimalFlag('lease', 'Seconds of silence after which a job goes to another worker', 1, 3600),
        default: 30,
      },
      syzygy: syzygyFlag,
      ...launchFlags,
    }),
  async ({ queue: url, allow, concurrency, lease, ...args }) => {
    const { serveQueue } = await import('../../jobs/queue/worker.ts');
    const launch = { ...launchSettingsOf(args), allowlist: await allowlistOf(allow, launchSettingsOf(args)) };
    const kinds = [
      PROBE_JOB,
      GAME_JOB,
      PAIR_JOB,
      ATTEMPT_JOB,
      JUDGE_JOB,
      BEST_MOVE_JOB,
      ERROR_JOB,
      LIKENESS_JOB,
      REVIEW_JOB,
      LABEL_JOB,
      GENERATE_JOB,
      CURATE_JOB,
    ];
    const leaseMs = Math.round(1000 * lease);
    await withInterrupt((signal) =>
      serveQueue({ url, kinds, concurrency, launch, leaseMs, signal, log: console.error }),
    );
  },
);
