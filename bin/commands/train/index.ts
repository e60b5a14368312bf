import { defineGroup } from '../../define-command.ts';
import { convnetCommand } from './convnet.ts';
import { mlpCommand } from './mlp.ts';
import { policyCommand } from './policy.ts';
import { potatoCommand } from './potato.ts';

// biome-ignore format: one kind a line
export const trainCommand = defineGroup('train', 'Train a model', [
  mlpCommand,
  policyCommand,
  convnetCommand,
  potatoCommand,
]);
