import { GAME_JOB } from '../../arena/match/game-job.ts';
import { admitOnly } from '../../jobs/allowance.ts';
import { INTRODUCTION_JOB } from '../../jobs/introduction.ts';
import { GENERATE_JOB } from '../../training/generate/generate-job.ts';
import { LABEL_JOB } from '../../training/label-job.ts';
import { defineCommand } from '../define-command.ts';
import { concurrencyFlag, decimalFlag, textFlag } from '../flags.ts';
import { withInterrupt } from '../interrupt.ts';
import { venueFlags, venueOf } from '../workplace-flags.ts';

export const workerCommand = defineCommand(
  'worker',
  'Take games and labelling jobs from a queue',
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
      ...venueFlags,
    }),
  async ({ queue: url, allow, concurrency, lease, ...args }) => {
    const { serveQueue } = await import('../../jobs/queue-worker.ts');
    const venue = { ...venueOf(args), admit: await admitOnly(allow, venueOf(args)) };
    const kinds = [INTRODUCTION_JOB, GAME_JOB, LABEL_JOB, GENERATE_JOB];
    const leaseMs = Math.round(1000 * lease);
    await withInterrupt((signal) =>
      serveQueue({ url, kinds, concurrency, venue, leaseMs, signal, log: console.error }),
    );
  },
);
