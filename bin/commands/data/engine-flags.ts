import { splitAssignment } from '../../../core/options.ts';
import { resolveCommand } from '../../../engines/resolve-command.ts';
import type { Judge } from '../../../training/judge.ts';
import { concurrencyFlag, optionFlag, stockfishFlag, textFlag } from '../../flags.ts';

export const engineFlags = {
  engine: { ...textFlag('One of our engines, stockfish, or any UCI command line'), default: 'stockfish' },
  option: optionFlag,
  stockfish: stockfishFlag,
  concurrency: concurrencyFlag,
} as const;

export function judgeOf(player: string, assignments: readonly string[], stockfish?: string): Judge {
  return { command: resolveCommand(player, stockfish), options: Object.fromEntries(assignments.map(splitAssignment)) };
}
