import { type BandLikeness, measureLikeness } from '../../../arena/analysis/likeness.ts';
import { parseBandEdges } from '../../../arena/analysis/rating-bands.ts';
import { percent, type SummaryRow } from '../../../arena/report/summary-rows.ts';
import { SPEEDS } from '../../../data/table/time-control.ts';
import { writeWholeFile } from '../../../runtime/os/output.ts';
import { defineCommand } from '../../define-command.ts';
import { executorFlags, withExecutor } from '../../executor-flags.ts';
import { forceFlag, integerFlag, jsonFlag, optionFlag, optionsOf, seedFlag, textFlag, threadsIn } from '../../flags.ts';
import { withProgress } from '../../progress.ts';
import { listFlag } from '../data/dataset-flags.ts';
import { fixedLimitFlags, limitsOf, parsedFlag, playerPositional } from './player-flags.ts';
import { logSkip, printResult } from './print.ts';
import { prepareOutputs } from './report.ts';

const DEFAULT_LIMITS = { limits: { moveTimeMs: 1000 } };

function describe({ band, positions, sameMove, engine, people, times }: BandLikeness): SummaryRow {
  const parts = [
    `same move ${percent(sameMove)}`,
    `mean loss ${percent(engine.meanLoss)} (people ${percent(people.meanLoss)})`,
    `blunders ${percent(engine.blunders)} (people ${percent(people.blunders)})`,
    ...(times ? [`times correlate ${times.correlation.toFixed(2)}`] : []),
  ];
  return [band, `${positions} positions: ${parts.join(', ')}`];
}

export const likenessCommand = defineCommand(
  'likeness <engine> <files..>',
  "Compare an engine's moves, errors and times with people's, by rating",
  (parser) =>
    parser
      .positional('engine', playerPositional)
      .positional('files', { type: 'string', array: true, demandOption: true, describe: 'Rated games' })
      .options({
        'match-rating': {
          type: 'boolean',
          default: false,
          describe: "Set the engine's UCI_Elo to each mover's rating",
        },
        option: optionFlag,
        ...fixedLimitFlags,
        movetime: { ...fixedLimitFlags.movetime, describe: 'Milliseconds for each move; 1000 if no limit is given' },
        bands: { ...parsedFlag('Ratings at which a new band starts', parseBandEdges), default: '1100,1500,1900,2300' },
        positions: { ...integerFlag('positions', 'Positions to draw from each band', 1, 100_000), default: 1000 },
        'skip-plies': { ...integerFlag('skip-plies', 'Plies left out at the start of each game', 0), default: 10 },
        'time-control': listFlag('time-control', 'Keep games of these speeds', SPEEDS),
        'min-clock': {
          ...integerFlag('min-clock', 'Leave out moves made with fewer seconds on the clock', 0),
          default: 0,
        },
        'judge-depth': { ...integerFlag('judge-depth', 'Depth at which Stockfish judges a move', 1, 40), default: 8 },
        chart: textFlag('Write the errors by rating as SVG'),
        output: textFlag('Write a line of JSON for each position; the same command resumes an interrupted run'),
        ...executorFlags,
        seed: seedFlag,
        force: forceFlag,
        json: jsonFlag,
      }),
  async (args) => {
    const { files, bands, positions, skipPlies, minClock, matchRating, judgeDepth, seed, chart, output, force } = args;
    prepareOutputs([chart, output], files, force);
    const player = { engine: args.engine, options: optionsOf(args.option), ...(limitsOf(args) ?? DEFAULT_LIMITS) };
    const selection = { files, bands, positions, skipPlies, speeds: args.timeControl, minClock, seed };
    const result = await withExecutor({ ...args, threads: threadsIn(args.option) }, (executor) =>
      withProgress('positions', Infinity, ({ update }) =>
        measureLikeness(
          { ...selection, player, matchRating, judgeDepth },
          { executor, output, force, onSkip: logSkip, onProgress: (done, total) => update(done, `of ${total}`) },
        ),
      ),
    );
    if (chart)
      writeWholeFile(chart, (await import('../../../arena/analysis/likeness-chart.ts')).drawLikenessChart(result));
    const heading: SummaryRow = [result.player.name, `judged by ${result.judge.name} at depth ${judgeDepth}`];
    printResult(result, [heading, ...[...result.bands, result.all].map(describe)], args.json);
  },
);
