import { UserError } from '../../../core/errors.ts';
import { OPENING_PLIES } from '../../../training/datagen/generate/games.ts';
import { type GenerateSummary, generate } from '../../../training/datagen/generate/generate.ts';
import { LABEL_TARGETS } from '../../../training/datagen/generate/records.ts';
import type { TeacherPool } from '../../../training/datagen/generate/teacher-pool.ts';
import { uciPool } from '../../../training/datagen/generate/uci-pool.ts';
import { withNnuePool } from '../../../training/datagen/nnue/pool.ts';
import { defineCommand } from '../../define-command.ts';
import { withExecutor } from '../../executor-flags.ts';
import {
  decimalFlag,
  defaultConcurrency,
  forceFlag,
  integerFlag,
  jsonFlag,
  optionsOf,
  seedFlag,
  textFlag,
} from '../../flags.ts';
import { withProgress } from '../../progress.ts';
import { engineFlags } from './engine-flags.ts';

const ALL_LINES = 128;
/** MultiPV's cost grows with the square of the moves searched, while each search also has a fixed cost. */
const DEFAULT_SAMPLE = 12;

export const generateCommand = defineCommand(
  'generate <output>',
  'Label positions from PGN games or self-play with an engine or a network',
  (parser) =>
    parser.positional('output', { type: 'string', demandOption: true, describe: 'The .rkd file to write' }).options({
      games: { type: 'string', array: true, requiresArg: true, describe: 'PGN files; without them, self-play' },
      starts: {
        type: 'string',
        array: true,
        requiresArg: true,
        conflicts: 'games',
        describe: 'Datasets of positions that self-play starts from, one game each',
      },
      positions: integerFlag('positions', 'Stop at this many; needed for self-play from random openings', 1),
      plies: { ...integerFlag('plies', 'The longest game of self-play', 1), default: 300 },
      'random-moves': { ...decimalFlag('random-moves', 'Share of random moves in self-play', 0, 1), default: 0.05 },
      'roots-per-game': { ...integerFlag('roots-per-game', 'Positions searched in each PGN game', 1), default: 8 },
      network: {
        ...textFlag('An .nnue file of Stockfish 15 to 17.1 to evaluate with, much faster than an engine'),
        conflicts: ['engine', 'stockfish', 'depth', 'nodes', 'lines', 'contempt', 'queue'],
      },
      ...engineFlags,
      engine: { ...textFlag(engineFlags.engine.describe), defaultDescription: engineFlags.engine.default },
      depth: integerFlag('depth', 'Plies to search; 1 if no limit is given', 1, 60),
      nodes: integerFlag('nodes', 'Nodes to search', 1),
      label: {
        choices: LABEL_TARGETS,
        default: LABEL_TARGETS[0],
        describe: "Label the end of each line, or the searched position with the best line's score",
      },
      lines: {
        ...integerFlag('lines', 'Score the best moves of each position, this many', 1, 256),
        defaultDescription: `${ALL_LINES} in self-play`,
      },
      sample: {
        ...integerFlag('sample', 'Score this many moves drawn at random instead, for more varied data', 1, 256),
        defaultDescription: `${DEFAULT_SAMPLE} with --games`,
        conflicts: 'lines',
      },
      contempt: integerFlag('contempt', "Centipawns by which the engine's scores favour the side to move", -100, 100),
      seed: seedFlag,
      force: forceFlag,
      json: jsonFlag,
    }),
  async (args) => {
    const { output, games = [], starts = [], positions = Infinity, network, label, plies, force } = args;
    if (!output.endsWith('.rkd')) throw new UserError(`the output must end in .rkd, and ${output} does not`);
    if (games.length + starts.length === 0) {
      if (positions === Infinity) throw new UserError('give --games, --starts, or --positions for self-play');
      if (plies <= OPENING_PLIES) throw new UserError(`without --starts, --plies must be over ${OPENING_PLIES}`);
    }
    if (label === 'roots' && (args.lines ?? args.sample) !== undefined) {
      throw new UserError('--label roots takes the best line of all: leave --lines and --sample out');
    }
    if (network !== undefined && (label === 'roots' || args.option.length > 0)) {
      throw new UserError('--label roots and --option need an engine: leave --network out');
    }
    const { nodes, contempt = 0, randomMoves, rootsPerGame, seed } = args;
    const samplesByDefault = games.length > 0 && label === 'ends' && args.lines === undefined;
    const sample = args.sample ?? (samplesByDefault ? DEFAULT_SAMPLE : undefined);
    const settings = { games, starts, positions, rootsPerGame, labelling: { label, sample, plies, randomMoves, seed } };
    const generateWith = (teacher: TeacherPool): Promise<GenerateSummary> =>
      withProgress('positions', positions, ({ update: onProgress, log }) =>
        generate(settings, teacher, { output, force, onProgress, onSkip: (reason) => log(`skipped ${reason}`) }),
      );
    const engine = { engine: args.engine ?? engineFlags.engine.default, options: optionsOf(args.option) };
    const search = { limits: { depth: args.depth ?? (nodes === undefined ? 1 : undefined), nodes }, contempt };
    const lines = label === 'roots' ? 1 : (sample ?? args.lines ?? ALL_LINES);
    const summary = await (network === undefined
      ? withExecutor(args, async (executor) => generateWith(await uciPool(executor, engine, search, lines)))
      : withNnuePool(network, args.concurrency ?? defaultConcurrency(1), generateWith));
    if (positions !== Infinity && summary.positions < positions) {
      console.error(
        `the games ran out before ${positions} positions: raise ${starts.length > 0 ? '--plies' : '--roots-per-game'} for more`,
      );
    }
    const text = `${output}: ${summary.positions} positions from ${summary.games} games, labelled by ${summary.teacher}`;
    console.log(args.json ? JSON.stringify(summary) : text);
  },
);
