import { format, parse } from 'node:path';
import { namePlayer } from '../../../arena/player.ts';
import { oneLine } from '../../../arena/report/summary-rows.ts';
import { byMovement, describeChange, describeTune } from '../../../arena/tune/describe.ts';
import { chooseParameters } from '../../../arena/tune/parameters.ts';
import { DEFAULT_R_END, DEFAULT_SCHEDULE } from '../../../arena/tune/spsa.ts';
import { makeSpsaInput, readSpsaInput } from '../../../arena/tune/spsa-input.ts';
import { runTune, type Tune, type TuneResult, type TuneRunner, tunedParameters } from '../../../arena/tune/tune.ts';
import { TuneFile } from '../../../arena/tune/tune-file.ts';
import type { Executor } from '../../../jobs/executor.ts';
import { probeOn } from '../../../jobs/probe-job.ts';
import { writeWholeFile } from '../../../runtime/os/output.ts';
import { refuseToReplace, savedSettings } from '../../../runtime/os/partial-file.ts';
import { defineCommand } from '../../define-command.ts';
import { executorFlags, withExecutor } from '../../executor-flags.ts';
import { decimalFlag, forceFlag, jsonFlag, optionFlag, optionsOf, textFlag, threadsIn } from '../../flags.ts';
import { withInterrupt } from '../../interrupt.ts';
import { withProgress } from '../../progress.ts';
import { conditionFlags, gamesFlag, rulesOf } from './game-flags.ts';
import { chooseOpenings } from './openings.ts';
import { DEFAULT_CLOCK, limitFlags, limitsOf, playerPositional } from './player-flags.ts';
import { printResult } from './print.ts';
import { refuseToShare } from './report.ts';

const DEFAULT_GAMES = 20_000;
/** The chart is drawn again this often, so that a long run can be watched. */
const CHART_INTERVAL_MS = 300_000;

const { alpha, gamma, aRatio } = DEFAULT_SCHEDULE;

const tuneFlags = {
  param: {
    ...optionFlag,
    describe: 'Tune this spin option, or all that match a pattern with *; may be repeated',
    defaultDescription: 'all but Hash, Threads and other settings',
  },
  input: textFlag("Take the parameters from this file, in OpenBench's SPSA input format"),
  'print-input': { type: 'boolean', default: false, describe: 'Print the parameters in that format, and play no game' },
  output: {
    ...textFlag('Write the tuned parameters in that format; the same command resumes an interrupted run'),
    default: 'tuned.csv',
  },
  chart: { ...textFlag('Draw the values in this SVG file'), defaultDescription: 'beside the output' },
  games: { ...gamesFlag('games', 'An even number; each pair is one iteration'), default: DEFAULT_GAMES },
  ...limitFlags,
  option: { ...optionFlag, describe: 'Set an option that is not tuned, as Name=Value; may be repeated' },
  'r-end': {
    ...decimalFlag('r-end', 'The learning rate of every parameter at the end of the run', 1e-6, 1),
    defaultDescription: `the file's, or ${DEFAULT_R_END}`,
  },
  alpha: { ...decimalFlag('alpha', 'The power by which the gain falls', 0, 1), default: alpha },
  gamma: { ...decimalFlag('gamma', 'The power by which the perturbation falls', 0, 1), default: gamma },
  'a-ratio': { ...decimalFlag('a-ratio', 'The stability constant, as a share of the run', 0, 1), default: aRatio },
  ...conditionFlags,
  seed: { ...conditionFlags.seed, describe: 'Seed for the order of the openings and for the perturbations' },
  ...executorFlags,
  force: forceFlag,
  json: jsonFlag,
} as const;

export const tuneCommand = defineCommand(
  'tune <engine>',
  "Tune an engine's spin options by SPSA",
  (parser) => parser.positional('engine', playerPositional).options(tuneFlags),
  (args) =>
    withExecutor({ ...args, threads: threadsIn(args.option) }, async (executor) => {
      const { input, output, force, seed, json } = args;
      const rows = input === undefined ? undefined : await readSpsaInput(input);
      const spec = { engine: args.engine, options: optionsOf(args.option), ...(limitsOf(args) ?? DEFAULT_CLOCK) };
      const engine = await probeOn(executor, spec);
      const fixed = Object.keys(spec.options);
      const parameters = chooseParameters(engine, { rows, patterns: args.param, fixed, rEnd: args.rEnd });
      if (args.printInput) return console.log(json ? JSON.stringify({ parameters }) : makeSpsaInput(parameters).trim());

      const chart = args.chart ?? format({ ...parse(output), base: '', ext: '.svg' });
      refuseToShare(output, [input, args.book]);
      refuseToShare(chart, [input, args.book, output]);
      refuseToReplace(output, force);
      // An unfinished run may have drawn its chart already.
      refuseToReplace(chart, force || (await savedSettings(output)) !== undefined);
      const { openings, book } = await chooseOpenings(args);
      const schedule = { alpha: args.alpha, gamma: args.gamma, aRatio: args.aRatio };
      const settings = { player: namePlayer(spec, engine), parameters, schedule, seed, rules: rulesOf(args) };
      const file = await TuneFile.open(output, { ...settings, book }, { 'the engine': engine.fingerprint }, force);
      if (file.records.length > 0) console.error(`resuming after ${2 * file.records.length} games`);
      else if (!rows) console.error(oneLine(`tuning ${parameters.map(({ name }) => name).join(', ')}`));

      let isFinished = false;
      try {
        const result = await playAndDraw({ ...settings, openings, pairs: args.games / 2 }, executor, file, chart);
        printResult(result, describeTune(result), json);
        if (!result.complete) return;
        await file.finish(makeSpsaInput(result.parameters.map((tuned) => ({ ...tuned, start: tuned.value }))));
        isFinished = true;
      } finally {
        await file.close();
        if (!isFinished && file.records.length > 0) {
          console.error(`the results so far are in ${output}.partial: to go on, repeat the command`);
        }
      }
    }),
);

async function playAndDraw(tune: Tune, executor: Executor, file: TuneFile, chart: string): Promise<TuneResult> {
  const { drawTuneChart } = await import('../../../arena/tune/tune-chart.ts');
  let drawnAt = performance.now();
  const draw = (): void => {
    if (file.records.length > 0) writeWholeFile(chart, drawTuneChart(tune, file.records));
    drawnAt = performance.now();
  };
  const result = await withInterrupt((signal) =>
    withProgress('games', 2 * tune.pairs, (progress) => {
      const onProgress: TuneRunner['onProgress'] = (values, games) => {
        const [farthest] = byMovement(tunedParameters(tune.parameters, values));
        progress.update(2 * file.records.length, oneLine(describeChange(farthest)));
        for (const { offender, reason } of games) if (offender !== undefined) progress.log(oneLine(reason));
        if (performance.now() - drawnAt > CHART_INTERVAL_MS) draw();
      };
      return runTune(tune, { executor, signal, file, onProgress });
    }),
  );
  draw();
  return result;
}
