import { oneLine } from '../../../arena/report/summary-rows.ts';
import { puzzlesOf } from '../../../arena/review/annotate.ts';
import { describeReview } from '../../../arena/review/describe.ts';
import { RATINGS } from '../../../arena/review/people.ts';
import { type FileReview, reviewFile } from '../../../arena/review/review-file.ts';
import { DEFAULT_JUDGE, DEFAULT_LIMITS } from '../../../arena/review/stretch.ts';
import { writeWholeFile } from '../../../runtime/os/output.ts';
import { defineCommand } from '../../define-command.ts';
import { executorFlags, withExecutor } from '../../executor-flags.ts';
import { forceFlag, integerFlag, jsonFlag, optionFlag, optionsOf, textFlag, threadsIn } from '../../flags.ts';
import { withProgress } from '../../progress.ts';
import { fixedLimitFlags, limitsOf } from './player-flags.ts';
import { printResult } from './print.ts';
import { prepareOutputs } from './report.ts';

export const reviewCommand = defineCommand(
  'review <file>',
  'Find the errors in games, the better moves, and what people of that rating play',
  (parser) =>
    parser.positional('file', { type: 'string', demandOption: true, describe: 'Games in PGN' }).options({
      output: textFlag('Write the annotated games as PGN; the same command resumes an interrupted run'),
      report: textFlag('Write a page with graphs and diagrams to this HTML file'),
      puzzles: textFlag('Write the mistakes and blunders as PGN puzzles, which `rookery play` opens'),
      player: textFlag("Review only this player's moves"),
      rating: {
        ...integerFlag('rating', 'Compare the moves with those of people of this rating', 1, 4000),
        defaultDescription: `each player's own, or ${RATINGS.usual}`,
      },
      engine: {
        ...textFlag('The judge: one of our engines, stockfish, or a UCI command line'),
        default: DEFAULT_JUDGE,
      },
      option: optionFlag,
      ...fixedLimitFlags,
      nodes: { ...fixedLimitFlags.nodes, defaultDescription: `${DEFAULT_LIMITS.nodes} if no limit is given` },
      ...executorFlags,
      force: forceFlag,
      json: jsonFlag,
    }),
  async (args) => {
    const { file, output, report, puzzles, player, rating, force } = args;
    prepareOutputs([output, report, puzzles], [file], force);
    const judge = {
      engine: args.engine,
      options: optionsOf(args.option),
      ...(limitsOf(args) ?? { limits: DEFAULT_LIMITS }),
    };
    const firstOutput = output ?? report ?? puzzles;
    const journal = firstOutput === undefined ? undefined : `${firstOutput}.reviews`;
    const onResult = async (result: FileReview): Promise<void> => {
      if (puzzles) writeWholeFile(puzzles, result.games.flatMap(puzzlesOf).join(''));
      if (report) writeWholeFile(report, (await import('../../../arena/report/index.ts')).reviewReport(result));
    };
    const result = await withExecutor({ ...args, threads: threadsIn(args.option) }, (executor) =>
      withProgress('moves', Infinity, ({ update, log }) =>
        reviewFile(
          { file, judge, player, rating },
          {
            ...{ executor, output, journal, force, onResult },
            onNotice: (text) => log(oneLine(text)),
            onProgress: (done, total) => update(done, `of ${total}`),
          },
        ),
      ),
    );
    printResult(result, describeReview(result), args.json);
  },
);
