import { defineGroup } from '../../define-command.ts';
import { generateCommand } from './generate.ts';

export const dataCommand = defineGroup('data', 'Make and inspect datasets', [generateCommand]);
