import { pipeline } from 'node:stream/promises';
import { PIECE_SQUARE_ENCODING } from '../../../core/encoding/piece-square.ts';
import { UserError } from '../../../core/errors.ts';
import { streamBatches } from '../../../training/batches/stream.ts';
import { defineCommand } from '../../define-command.ts';
import { decimalFlag, integerFlag, seedFlag } from '../../flags.ts';

export const batchesCommand = defineCommand(
  'batches <files..>',
  'Write shuffled training batches to stdout, for a trainer to read',
  (parser) =>
    parser.positional('files', { type: 'string', array: true, demandOption: true }).options({
      encoding: { choices: [PIECE_SQUARE_ENCODING], default: PIECE_SQUARE_ENCODING, describe: 'Input layout' },
      split: { choices: ['train', 'validation'] as const, default: 'train' as const, describe: 'Which games to read' },
      validation: { ...decimalFlag('validation', 'Share of games held out', 0, 1), default: 0.01 },
      'batch-size': { ...integerFlag('batch-size', 'Positions in a batch', 1, 1 << 20), default: 4096 },
      epochs: { ...integerFlag('epochs', 'Passes over the data; 0 is without end', 0), default: 1 },
      seed: seedFlag,
    }),
  async ({ files, split, validation, batchSize, epochs, seed }) => {
    if (process.stdout.isTTY) throw new UserError('batches are binary: pipe them to a trainer, or into a file');
    const frames = streamBatches({ files, split, validation, batchSize, epochs: epochs || Infinity, seed });
    await pipeline(frames, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // A trainer that has had enough just closes the pipe.
      if (error.code !== 'EPIPE') throw error;
    });
  },
);
