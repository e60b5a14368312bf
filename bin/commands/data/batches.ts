import { pipeline } from 'node:stream/promises';
import { MOVE_ENCODINGS } from '../../../core/encoding/move-index.ts';
import { UserError } from '../../../core/errors.ts';
import { MAX_POLICY_SLOTS } from '../../../data/formats/rkd.ts';
import { BLOCK_RECORDS } from '../../../training/loader/shuffled-records.ts';
import { ENCODING_NAMES, LABELS, streamBatches } from '../../../training/loader/stream.ts';
import { defineCommand } from '../../define-command.ts';
import { decimalFlag, integerFlag, weightsFlag } from '../../flags.ts';
import { listFlag, readingFlags, readingOf, softLabelsFlag } from './dataset-flags.ts';

export const batchesCommand = defineCommand(
  'batches <files..>',
  'Write shuffled training batches to stdout, for a trainer to read',
  (parser) =>
    parser.positional('files', { type: 'string', array: true, demandOption: true }).options({
      best: { type: 'string', array: true, requiresArg: true, describe: 'More files, read without their ratings' },
      weights: weightsFlag('The shares of the files and then of --best, such as 3,1; a file that runs out starts over'),
      encoding: { choices: ENCODING_NAMES, default: ENCODING_NAMES[0], describe: 'Input layout' },
      moves: { choices: MOVE_ENCODINGS.map(({ name }) => name), describe: 'Add the moves, in this layout' },
      'policy-moves': {
        ...integerFlag('policy-moves', 'Add distributions of this many moves', 0, MAX_POLICY_SLOTS),
        default: 0,
      },
      'soft-labels': softLabelsFlag,
      rating: integerFlag('rating', 'Give every mover this rating, for move-facts', 1, 4000),
      results: { type: 'boolean', describe: "Add the games' results to a piece-square encoding" },
      require: listFlag('require', 'Leave out positions that lack these labels', LABELS),
      split: { choices: ['train', 'validation'] as const, default: 'train' as const, describe: 'Which games to read' },
      validation: { ...decimalFlag('validation', 'Share of games held out', 0, 1), default: 0.01 },
      'batch-size': { ...integerFlag('batch-size', 'Positions in a batch', 1, 1 << 20), default: 4096 },
      epochs: { ...integerFlag('epochs', 'Passes over the data; 0 is without end', 0), default: 1 },
      'pool-size': { ...integerFlag('pool-size', 'Positions shuffled together', BLOCK_RECORDS, 4e6), default: 1 << 21 },
      shards: { ...integerFlag('shards', 'How many readers share each pass', 1), default: 1 },
      shard: { ...integerFlag('shard', 'Which of them this is, from 0', 0), default: 0 },
      ...readingFlags,
    }),
  async (args) => {
    if (process.stdout.isTTY) throw new UserError('batches are binary: pipe them to a trainer, or into a file');
    if (args.shard >= args.shards) throw new UserError('--shard counts from 0, and must be below --shards');
    const frames = streamBatches({
      ...args,
      required: args.require ?? [],
      epochs: args.epochs || Infinity,
      shard: { index: args.shard, count: args.shards },
      reading: readingOf(args, console.error),
    });
    await pipeline(frames, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // A trainer that needs no more batches closes the pipe.
      if (error.code !== 'EPIPE') throw error;
    });
  },
);
