import yargs from 'yargs';
import { UserError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { ARENA_COMMANDS } from './commands/arena/index.ts';
import { benchCommand } from './commands/bench.ts';
import { bookCommand } from './commands/book.ts';
import { dataCommand } from './commands/data/index.ts';
import { enginesCommand } from './commands/engines.ts';
import { licensesCommand } from './commands/licenses.ts';
import { modelCommand } from './commands/model/index.ts';
import { moveCommand } from './commands/move.ts';
import { packageCommand } from './commands/package.ts';
import { perftCommand } from './commands/perft.ts';
import { playCommand } from './commands/play.ts';
import { trainCommand } from './commands/train/index.ts';
import { uciCommand } from './commands/uci.ts';
import { workerCommand } from './commands/worker.ts';
import { addCommands, type Command } from './define-command.ts';

// biome-ignore format: one command a line, in the order of the help text
const commandsFor = (defaultEngine: string, opponent: string): Command[] => [
  uciCommand(defaultEngine),
  enginesCommand,
  playCommand(defaultEngine, opponent),
  moveCommand(defaultEngine),
  perftCommand,
  benchCommand(defaultEngine),
  ...ARENA_COMMANDS,
  bookCommand,
  dataCommand,
  trainCommand,
  modelCommand,
  packageCommand,
  workerCommand,
  licensesCommand,
];

/** `opponent` is the engine that the board offers first. */
export async function runCli(args: readonly string[], defaultEngine: string, opponent: string): Promise<void> {
  await addCommands(yargs([...args]), commandsFor(defaultEngine, opponent))
    .scriptName('rookery')
    .version(VERSION)
    .option('plugin', { type: 'string', describe: 'Load an evaluator or an engine from an ES module; may be repeated' })
    .locale('en')
    .strict()
    .parserConfiguration({ 'dot-notation': false, 'parse-positional-numbers': false })
    .wrap(Math.min(120, process.stdout.columns || 120))
    .fail((message, error) => {
      // yargs passes its own errors, and those that a flag's check throws, as `message`.
      throw message ? new UserError(message.replace(/\s*\n\s*/g, ' ')) : error;
    })
    .parseAsync();
}
