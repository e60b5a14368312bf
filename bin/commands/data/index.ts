import { defineGroup } from '../../define-command.ts';
import { batchesCommand } from './batches.ts';
import { generateCommand } from './generate.ts';

export const dataCommand = defineGroup('data', 'Make and inspect datasets', [batchesCommand, generateCommand]);
