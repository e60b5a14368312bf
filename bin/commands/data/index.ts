import { defineGroup } from '../../define-command.ts';
import { batchesCommand } from './batches.ts';
import { convertCommand } from './convert.ts';
import { curateCommand } from './curate.ts';
import { fetchCommand } from './fetch.ts';
import { generateCommand } from './generate.ts';
import { labelCommand } from './label.ts';
import { promptsCommand } from './prompts.ts';
import { shuffleCommand } from './shuffle.ts';
import { statsCommand } from './stats.ts';

export const dataCommand = defineGroup('data', 'Make and inspect datasets', [
  fetchCommand,
  convertCommand,
  generateCommand,
  labelCommand,
  curateCommand,
  shuffleCommand,
  promptsCommand,
  statsCommand,
  batchesCommand,
]);
