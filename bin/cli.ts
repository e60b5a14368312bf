import yargs from 'yargs';
import { UserError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { ARENA_COMMANDS } from './commands/arena/index.ts';
import { dataCommand } from './commands/data/index.ts';
import { trainCommand } from './commands/train.ts';
import { addCommands } from './define-command.ts';

// biome-ignore format: one command a line, in the order of the help text
const COMMANDS = [
  ...ARENA_COMMANDS,
  dataCommand,
  trainCommand,
];

export async function runCli(args: readonly string[]): Promise<void> {
  await addCommands(yargs([...args]), COMMANDS)
    .scriptName('rookery')
    .version(VERSION)
    .locale('en')
    .strict()
    .parserConfiguration({ 'dot-notation': false, 'parse-positional-numbers': false })
    .demandCommand(1, 'name a command: see rookery --help')
    .wrap(Math.min(120, process.stdout.columns || 120))
    .fail((message, error) => {
      // yargs words its own complaints, and those of a flag's check, as `message`.
      throw message ? new UserError(message.replace(/\s*\n\s*/g, ' ')) : error;
    })
    .parseAsync();
}
