import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { cuteChessEntry } from '../../../arena/setup/cutechess.ts';
import { lichessBotConfig } from '../../../arena/setup/lichess-bot.ts';
import type { EngineDefinition } from '../../../core/engine.ts';
import { findOption, type OptionValues, parseAssignments } from '../../../core/options.ts';
import { allOptions } from '../../../core/standard-options.ts';
import { ENGINES, findEngine } from '../../../engines/registry.ts';
import { defineCommand, defineGroup } from '../../define-command.ts';
import { optionFlag, textFlag } from '../../flags.ts';

/** A client starts the engine in a folder of its own, so a file that an option names gets its absolute path. */
function portableOptions(engine: EngineDefinition, assignments: readonly string[]): OptionValues {
  const options = allOptions(engine);
  const values = Object.entries(parseAssignments(options, assignments)).map(([name, value]) => {
    const isFile = findOption(options, name).local && typeof value === 'string' && existsSync(value);
    return [name, isFile ? resolve(value) : value];
  });
  return Object.fromEntries(values);
}

const lichessBotCommand = defineCommand(
  'lichess-bot',
  "Print lichess-bot's config.yml for an engine",
  (parser) => parser.options({ engine: { ...textFlag('The engine'), default: ENGINES[0].name }, option: optionFlag }),
  async (args) => {
    const engine = findEngine(args.engine);
    process.stdout.write(await lichessBotConfig(engine, portableOptions(engine, args.option)));
  },
);

const cuteChessCommand = defineCommand(
  'cutechess',
  'Print engines.json for Cute Chess and cutechess-cli',
  (parser) => parser.options({ engine: textFlag('One engine; all unless given'), option: optionFlag }),
  (args) => {
    const engines = args.engine === undefined ? ENGINES : [findEngine(args.engine)];
    const entries = engines.map((engine) => cuteChessEntry(engine, portableOptions(engine, args.option)));
    console.log(JSON.stringify(entries, null, 2));
  },
);

export const configCommand = defineGroup('config', "Print a client's config, with the paths of this installation", [
  lichessBotCommand,
  cuteChessCommand,
]);
