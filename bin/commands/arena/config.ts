import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import type { EngineDefinition } from '../../../core/engine.ts';
import { UserError } from '../../../core/errors.ts';
import { findOption, type OptionValues, parseAssignments, splitAssignment } from '../../../core/options.ts';
import { allOptions } from '../../../core/standard-options.ts';
import { SYZYGY_PATH } from '../../../core/syzygy/options.ts';
import { splitFolders } from '../../../core/syzygy/table-set.ts';
import { ENGINES, findEngine } from '../../../engines/registry.ts';
import { defineCommand, defineGroup } from '../../define-command.ts';
import { optionFlag, textFlag } from '../../flags.ts';
import { cuteChessEntry } from '../../setup/cutechess.ts';
import { lichessBotConfig } from '../../setup/lichess-bot.ts';

/** A client starts the engine in a folder of its own, so a file that an option names gets its absolute path. */
function portableOptions(engine: EngineDefinition, assignments: readonly string[]): OptionValues {
  const options = allOptions(engine);
  const values = Object.entries(parseAssignments(options, assignments)).map(([name, value]) => {
    if (name === SYZYGY_PATH.name)
      return [
        name,
        splitFolders(String(value))
          .map((folder) => resolve(folder))
          .join(delimiter),
      ];
    const isFile = findOption(options, name).local && typeof value === 'string' && existsSync(value);
    return [name, isFile ? resolve(value) : value];
  });
  return Object.fromEntries(values);
}

/** Some options exist only because clients always send them. Setting one that no chosen engine uses is a mistake. */
function refuseUnused(engines: readonly EngineDefinition[], assignments: readonly string[]): void {
  for (const [name] of assignments.map(splitAssignment)) {
    if (!engines.every((engine) => findOption(allOptions(engine), name).inert)) continue;
    throw new UserError(`option ${name} has no effect on ${engines.map((engine) => engine.name).join(', ')}`);
  }
}

const lichessBotCommand = defineCommand(
  'lichess-bot',
  "Print lichess-bot's config.yml for an engine",
  (parser) => parser.options({ engine: { ...textFlag('The engine'), default: ENGINES[0].name }, option: optionFlag }),
  async (args) => {
    const engine = findEngine(args.engine);
    refuseUnused([engine], args.option);
    process.stdout.write(await lichessBotConfig(engine, portableOptions(engine, args.option)));
  },
);

const cuteChessCommand = defineCommand(
  'cutechess',
  'Print engines.json for Cute Chess and cutechess-cli',
  (parser) => parser.options({ engine: textFlag('One engine; all unless given'), option: optionFlag }),
  (args) => {
    const engines = args.engine === undefined ? ENGINES : [findEngine(args.engine)];
    refuseUnused(engines, args.option);
    const entries = engines.map((engine) => cuteChessEntry(engine, portableOptions(engine, args.option)));
    console.log(JSON.stringify(entries, null, 2));
  },
);

export const configCommand = defineGroup('config', "Print a client's config, with the paths of this installation", [
  lichessBotCommand,
  cuteChessCommand,
]);
