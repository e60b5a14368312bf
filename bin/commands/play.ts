import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseAssignments } from '../../core/options.ts';
import { allOptions } from '../../core/standard-options.ts';
import { ENGINES, findEngine } from '../../engines/registry.ts';
import { describeEngine } from '../../play/descriptors.ts';
import { type Command, defineCommand } from '../define-command.ts';
import { integerFlag, optionFlag, textFlag } from '../flags.ts';
import { withInterrupt } from '../interrupt.ts';
import { openBrowser } from '../open-browser.ts';

/** 7665 spells ROOK on a telephone's keys. Browsers keep saved games by port, so the default must never change. */
const DEFAULT_PORT = 7665;

/** `opponent` is offered first, unless options are given, which are for the default engine. */
export const playCommand = (defaultEngine: string, opponent: string): Command =>
  defineCommand(
    'play',
    'Open a board in the browser, to play, analyse, watch, solve puzzles and edit datasets',
    (parser) =>
      parser.options({
        port: { ...integerFlag('port', 'Port on 127.0.0.1; 0 takes any free one', 0, 65_535), default: DEFAULT_PORT },
        open: { type: 'boolean', default: true, describe: 'Start the browser; --no-open only prints the address' },
        engine: {
          ...textFlag('The engine to offer first, and that --option is for'),
          defaultDescription: opponent === defaultEngine ? opponent : `${opponent}; ${defaultEngine} with --option`,
        },
        option: optionFlag,
      }),
    async (args) => {
      const first = findEngine(args.engine ?? (args.option.length > 0 ? defaultEngine : opponent));
      const engines = [first, ...ENGINES.filter((engine) => engine !== first)].map((engine) => {
        const presets = engine === first ? parseAssignments(allOptions(engine), args.option) : {};
        return { descriptor: describeEngine(engine, availableParallelism(), presets), presets };
      });
      const { BoardServer } = await import('../../play/server/server.ts');
      const server = await BoardServer.start(args.port, engines);
      await withInterrupt(async (interrupted) => {
        console.log(server.url);
        console.error('The board is at this address until you press Ctrl-C.');
        if (args.open) void openBrowser(server.url);
        await once(interrupted, 'abort');
        await server.close();
      });
    },
  );
