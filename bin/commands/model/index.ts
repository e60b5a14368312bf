import { defineGroup } from '../../define-command.ts';
import { importCommand } from './import.ts';
import { infoCommand } from './info.ts';
import { pullCommand } from './pull.ts';

export const modelCommand = defineGroup('model', 'Inspect and obtain models', [
  infoCommand,
  importCommand,
  pullCommand,
]);
