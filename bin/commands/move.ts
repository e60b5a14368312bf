import { openInNode } from '../../api/open-in-node.ts';
import { START_FEN } from '../../core/chess/fen.ts';
import { parseAssignments } from '../../core/options.ts';
import { allOptions, DEBUG_LOG_FILE } from '../../core/standard-options.ts';
import { findEngine } from '../../engines/registry.ts';
import { type Command, defineCommand } from '../define-command.ts';
import { integerFlag, jsonFlag, optionFlag, textFlag } from '../flags.ts';

const DEFAULT_MOVE_TIME_MS = 1000;

export const moveCommand = (defaultEngine: string): Command =>
  defineCommand(
    'move',
    'Choose one move, and print it as JSON',
    (parser) =>
      parser.options({
        engine: { ...textFlag('The engine'), default: defaultEngine },
        fen: { ...textFlag('The position'), default: START_FEN, defaultDescription: 'the start' },
        moves: { type: 'string', array: true, describe: 'Moves to play from the position first, in UCI or SAN' },
        depth: integerFlag('depth', 'Plies to search', 1),
        nodes: integerFlag('nodes', 'Nodes to search', 1),
        movetime: integerFlag('movetime', `Milliseconds to think; ${DEFAULT_MOVE_TIME_MS} if no limit is given`, 0),
        option: optionFlag,
        json: { ...jsonFlag, hidden: true },
      }),
    async ({ fen, moves = [], ...args }) => {
      const definition = findEngine(args.engine);
      const options = { ...parseAssignments(allOptions(definition), args.option), [DEBUG_LOG_FILE.name]: undefined };
      const movetime = args.movetime ?? ((args.depth ?? args.nodes) === undefined ? DEFAULT_MOVE_TIME_MS : undefined);
      const engine = await openInNode(definition.name, options, { onNotice: console.error });
      try {
        const limits = { depth: args.depth, nodes: args.nodes, movetime };
        const { move, nodes, depth, score, pv, outcome } = await engine.play({ fen, moves: moves.join(' ') }, limits);
        console.log(JSON.stringify({ move, nodes, depth, score, pv, outcome }));
      } finally {
        await engine.close();
      }
    },
  );
