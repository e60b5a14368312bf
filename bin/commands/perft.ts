import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import { perft } from '../../core/chess/perft.ts';
import { defineCommand } from '../define-command.ts';
import { integerFlag, jsonFlag, textFlag } from '../flags.ts';

export const perftCommand = defineCommand(
  'perft',
  'Count the move sequences of a given length',
  (parser) =>
    parser.options({
      depth: { ...integerFlag('depth', 'Plies', 0, 20), demandOption: true },
      fen: { ...textFlag('The position'), default: START_FEN, defaultDescription: 'the start' },
      chess960: { type: 'boolean', default: false, describe: 'Read KQkq as Chess960 castling rights' },
      json: jsonFlag,
    }),
  ({ depth, fen, chess960, json }) => {
    const position = parseFen(fen, { chess960 });
    const startedAt = performance.now();
    const nodes = perft(position, depth);
    console.log(json ? JSON.stringify({ nodes, timeMs: Math.round(performance.now() - startedAt) }) : String(nodes));
  },
);
