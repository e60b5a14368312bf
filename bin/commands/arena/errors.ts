import { CONTENDERS } from '../../../arena/analysis/error-job.ts';
import { runStudy } from '../../../arena/analysis/error-study.ts';
import { MOVER_NAMES, type MoverSummary, makeErrorTable, summarise } from '../../../arena/analysis/error-summary.ts';
import type { SummaryRow } from '../../../arena/report/summary-rows.ts';
import { UserError } from '../../../core/errors.ts';
import { JUDGE_DEPTH } from '../../../engines/potato/options.ts';
import { writeWholeFile } from '../../../runtime/os/output.ts';
import { defineCommand } from '../../define-command.ts';
import { executorFlags, QUEUED_JOBS, withExecutor } from '../../executor-flags.ts';
import { forceFlag, integerFlag, jsonFlag, optionFlag, optionsOf, seedFlag, textFlag } from '../../flags.ts';
import { withProgress } from '../../progress.ts';
import { listFlag } from '../data/dataset-flags.ts';
import { logSkip, printResult } from './print.ts';
import { prepareOutputs } from './report.ts';

function describe({ mover, humanMoves, meanLoss, distance }: MoverSummary): SummaryRow {
  const loss = `mean loss ${meanLoss.toFixed(4)}`;
  const distances = `${distance.expectedScore.toFixed(4)} (by Stockfish's WDL ${distance.stockfishWdl.toFixed(4)}, in centipawns ${distance.centipawns.toFixed(1)})`;
  const likeness = `distance ${distances}, the human's move ${(100 * humanMoves).toFixed(1)}%`;
  return [MOVER_NAMES[mover], mover === 'human' ? loss : `${loss}, ${likeness}`];
}

export const errorsCommand = defineCommand(
  'errors <files..>',
  "Compare the potato engine's errors with those of weak players",
  (parser) =>
    parser.positional('files', { type: 'string', array: true, demandOption: true, describe: 'Rated games' }).options({
      'max-rating': { ...integerFlag('max-rating', 'Take the moves of players rated this or less', 0), default: 1199 },
      'skip-plies': { ...integerFlag('skip-plies', 'Plies left out at the start of each game', 0), default: 10 },
      positions: { ...integerFlag('positions', 'Positions to draw', 1, 1_000_000), default: 2000 },
      depth: {
        ...integerFlag('depth', 'Plies that Stockfish searches to judge', 1, JUDGE_DEPTH.max),
        default: JUDGE_DEPTH.default,
      },
      players: {
        ...listFlag('players', "Whom to compare; model is potato's first proposal", CONTENDERS),
        defaultDescription: 'all',
      },
      option: { ...optionFlag, describe: "Set one of potato's options, as Name=Value; may be repeated" },
      table: textFlag('Write the JSON table that the option ErrorTable takes'),
      chart: textFlag('Write the distributions as SVG'),
      output: textFlag('Write a line of JSON for each position; the same command resumes an interrupted run'),
      ...executorFlags,
      concurrency: { ...executorFlags.concurrency, defaultDescription: `1, or ${QUEUED_JOBS} with --queue` },
      seed: seedFlag,
      force: forceFlag,
      json: jsonFlag,
    }),
  async (args) => {
    const { files, maxRating, skipPlies, positions, depth, seed, table, chart, output, force } = args;
    const contenders = args.players ?? CONTENDERS;
    if (table && !(contenders.includes('model') && contenders.includes('random'))) {
      throw new UserError('--table needs model and random among --players');
    }
    prepareOutputs([table, chart, output], files, force);

    const settings = {
      files,
      maxRating,
      skipPlies,
      positions,
      depth,
      contenders,
      options: optionsOf(args.option),
      seed,
    };
    // Each slot loads potato's language model twice, and a large model needs the whole machine.
    const concurrency = args.concurrency ?? (args.queue === undefined ? 1 : undefined);
    const { judge, rows } = await withExecutor({ ...args, concurrency }, (executor) =>
      withProgress('positions', positions, ({ update }) =>
        runStudy(settings, { executor, output, force, onSkip: logSkip, onProgress: (done) => update(done) }),
      ),
    );
    const study = { judge, depth, maxRating, positions: rows.length };
    if (table) writeWholeFile(table, `${JSON.stringify({ ...makeErrorTable(rows), ...study }, null, 2)}\n`);
    if (chart) writeWholeFile(chart, (await import('../../../arena/analysis/error-chart.ts')).drawErrorChart(rows));
    const movers = summarise(rows);
    const heading: SummaryRow = ['Positions', `${rows.length}, judged by ${judge} at depth ${depth}`];
    printResult({ ...study, movers }, [heading, ...movers.map(describe)], args.json);
  },
);
