import { BLACK, WHITE } from '../../core/chess/pieces.ts';
import { UserError } from '../../core/errors.ts';
import { readGames } from '../../data/formats/pgn.ts';
import { writeWholeFile } from '../../runtime/os/output.ts';
import { refuseToReplace } from '../../runtime/os/partial-file.ts';
import { BookMaker, WEIGHINGS } from '../../training/book/make-book.ts';
import { defineCommand } from '../define-command.ts';
import { forceFlag, integerFlag, jsonFlag, textFlag } from '../flags.ts';
import { withProgress } from '../progress.ts';
import { logSkip } from './arena/print.ts';

const COLORS = { white: WHITE, black: BLACK };

export const bookCommand = defineCommand(
  'book <files..>',
  'Make a Polyglot opening book from the main lines of PGN games',
  (parser) =>
    parser.positional('files', { type: 'string', array: true, demandOption: true, describe: 'PGN files' }).options({
      output: { ...textFlag('The .bin file to write'), demandOption: true },
      plies: { ...integerFlag('plies', 'Take this many plies of each game', 1, 1000), default: 24 },
      'min-games': { ...integerFlag('min-games', 'Leave out moves that fewer games have', 1), default: 1 },
      weigh: {
        choices: WEIGHINGS,
        default: WEIGHINGS[0],
        describe: 'Weigh a move by its games, or by their results: 2 for a win and 1 for a draw',
      },
      color: { choices: ['white', 'black'] as const, describe: "Keep only this side's moves" },
      force: forceFlag,
      json: jsonFlag,
    }),
  async ({ files, output, plies, minGames, weigh, color, force, json }) => {
    refuseToReplace(output, force);
    const maker = new BookMaker({ plies, minGames, weigh, color: color && COLORS[color] });
    let games = 0;
    await withProgress('games', Infinity, async ({ update }) => {
      for (const file of files) {
        for await (const game of readGames(file, { onSkip: logSkip })) {
          maker.add(game);
          update(++games);
        }
      }
    });
    const { bytes, positions, moves } = maker.finish();
    if (moves === 0) throw new UserError(`no move of the ${games} games is left for a book`);
    writeWholeFile(output, bytes);
    const summary = `${output}: ${moves} moves in ${positions} positions, from ${games} games`;
    console.log(json ? JSON.stringify({ output, games, positions, moves }) : summary);
  },
);
