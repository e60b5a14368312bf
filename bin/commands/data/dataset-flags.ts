/** The flags and the reporting that the dataset commands share. */
import type { ArgumentsCamelCase, InferredOptionTypes } from 'yargs';
import { quote, UserError } from '../../../core/errors.ts';
import type { Transfer, TransferSummary } from '../../../data/dataset/convert.ts';
import type { DatasetOptions } from '../../../data/dataset/reader.ts';
import { PHASES } from '../../../data/dataset/selection.ts';
import { MAX_POLICY_SLOTS } from '../../../data/formats/rkd.ts';
import { COLUMN_NAMES } from '../../../data/table/rows.ts';
import { SPEEDS } from '../../../data/table/time-control.ts';
import { decimalFlag, forceFlag, integerFlag, jsonFlag, seedFlag, textFlag } from '../../flags.ts';
import { withProgress } from '../../progress.ts';

/** Reports are limited, since a file in the wrong format is bad on every line. */
const MAX_REPORTED_SKIPS = 100;

/** The flag takes a list such as `a,b`, and may be repeated. */
export function listFlag<Choice extends string>(
  name: string,
  describe: string,
  choices: readonly Choice[],
): { type: 'string'; requiresArg: true; describe: string; coerce(given: unknown): Choice[] } {
  const coerce = (given: unknown): Choice[] => {
    const items = String(given)
      .split(',')
      .map((item) => item.trim().toLowerCase() as Choice);
    const unknown = items.find((item) => !choices.includes(item));
    if (unknown !== undefined)
      throw new UserError(`--${name} takes some of ${choices.join(',')}, not ${quote(unknown)}`);
    return [...new Set(items)];
  };
  return { type: 'string', requiresArg: true, describe: `${describe}: some of ${choices.join(', ')}`, coerce };
}

export const readingFlags = {
  'min-rating': integerFlag('min-rating', 'Keep games whose players are both rated this or more', 0),
  'max-rating': integerFlag('max-rating', 'Keep games whose players are both rated this or less', 0),
  player: textFlag("Keep the moves of the player with this name in a PGN's tags"),
  'time-control': listFlag('time-control', 'Keep games of these speeds', SPEEDS),
  phase: listFlag('phase', 'Keep positions of these phases', PHASES),
  'skip-plies': integerFlag('skip-plies', 'Leave out the first plies of each game', 0),
  'positions-per-game': integerFlag('positions-per-game', 'Draw this many positions from each game', 1),
  seed: seedFlag,
  mirror: { type: 'boolean', default: false, describe: 'Turn positions so that White is always to move' },
  chess960: { type: 'boolean', default: false, describe: 'Read castling rights as in Chess960' },
  'value-scale': decimalFlag('value-scale', 'Divide the value column by this, and clip it to -1..1', 1e-6, 1e6),
  'result-zero': {
    choices: ['draw', 'loss'],
    describe: 'What 0 means for White as a result, where the file does not show it',
  },
  strict: { type: 'boolean', default: false, describe: 'Stop at the first bad game or row' },
} as const;

export const transferFlags = {
  ...readingFlags,
  columns: listFlag('columns', 'Write only these columns', COLUMN_NAMES),
  planes: { type: 'boolean', default: false, describe: 'Add the 77 planes and the move index to JSON' },
  'policy-moves': integerFlag('policy-moves', 'Moves of each distribution that .rkd has room for', 0, MAX_POLICY_SLOTS),
  force: forceFlag,
  json: jsonFlag,
} as const;

export const softLabelsFlag = decimalFlag(
  'soft-labels',
  "The share of a rated move's target that goes to its distribution, such as Maia's; 0 unless given",
  0,
  1,
);

export const inputsAndOutput = {
  type: 'string',
  array: true,
  demandOption: true,
  describe: 'One or more inputs, then the output. Endings tell the formats',
} as const;

export function splitOffOutput(files: readonly string[]): [inputs: string[], output: string] {
  if (files.length < 2) throw new UserError('name at least one input, and then the output');
  return [files.slice(0, -1), files[files.length - 1]];
}

type Args<Flags extends Record<string, object>> = ArgumentsCamelCase<InferredOptionTypes<Flags>>;

export function readingOf(
  args: Partial<Args<typeof readingFlags>> & { seed: number },
  log: (line: string) => void,
): DatasetOptions & { seed: number } {
  const { minRating, maxRating, skipPlies, positionsPerGame, seed, mirror, chess960, valueScale, resultZero } = args;
  if ((minRating ?? 0) > (maxRating ?? Infinity)) throw new UserError('--min-rating is above --max-rating');
  let skips = 0;
  const onSkip = (report: string): void => {
    if (++skips <= MAX_REPORTED_SKIPS) log(`skipped ${report}`);
    if (skips === MAX_REPORTED_SKIPS + 1) log('more are skipped, and only counted');
  };
  // Training and curating read a file several times, but each notice should be shown once.
  const notices = new Set<string>();
  const onNotice = (notice: string): void => {
    if (!notices.has(notice)) log(notice);
    notices.add(notice);
  };
  const filters = { minRating, maxRating, speeds: args.timeControl, phases: args.phase, skipPlies, positionsPerGame };
  return {
    ...filters,
    player: args.player,
    seed,
    mirror,
    chess960,
    valueScale,
    resultZero,
    onNotice,
    onSkip: args.strict ? undefined : onSkip,
  };
}

/** Runs a command that reads datasets and writes a new one, and prints its summary. */
export async function runTransfer<Summary extends TransferSummary>(
  args: Args<typeof transferFlags> & { files: string[] },
  work: (job: Transfer) => Promise<Summary>,
  describe: (summary: Summary, output: string) => string,
): Promise<void> {
  const { files, force, columns, planes, policyMoves } = args;
  const [inputs, path] = splitOffOutput(files);
  const output = { path, force, columns, planes, policyMoves };
  const summary = await withProgress('positions', Infinity, ({ update, log }) =>
    work({ inputs, reading: readingOf(args, log), output, onProgress: update }),
  );
  const { clippedPolicies, skipped } = summary;
  if (clippedPolicies > 0) console.error(`${clippedPolicies} move distributions were cut short: raise --policy-moves`);
  const skipNote = skipped > 0 ? `\nbad games or rows skipped: ${skipped}` : '';
  console.log(args.json ? JSON.stringify(summary) : describe(summary, output.path) + skipNote);
}
