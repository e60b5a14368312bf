import { describeRating } from '../../../arena/match/describe.ts';
import { MatchFile } from '../../../arena/match/match-file.ts';
import { mostGames, probeAnchor, RATED_MATCH, type RatingResult, rate } from '../../../arena/match/rate.ts';
import { parseTimeControl } from '../../../arena/match/time-control.ts';
import { namePlayer } from '../../../arena/player.ts';
import { UserError } from '../../../core/errors.ts';
import { probeOn } from '../../../jobs/probe-job.ts';
import { defineCommand } from '../../define-command.ts';
import { integerFlag, optionFlag, optionsOf, threadsIn } from '../../flags.ts';
import { gameFlags, gamesFlag } from './game-flags.ts';
import { DEFAULT_CLOCK, limitFlags, limitsOf, parsedFlag, playerPositional } from './player-flags.ts';
import { printResult } from './print.ts';
import { runGames } from './run-games.ts';

/** Stockfish gets this long for each move if the rated player has no clock. */
const STOCKFISH_MOVE_TIME_MS = 100;

export const rateCommand = defineCommand(
  'rate <engine>',
  'Find the level of strength-limited Stockfish that an engine holds',
  (parser) =>
    parser.positional('engine', playerPositional).options({
      games: { ...gamesFlag('games', 'Games of the match that gives the rating'), default: 100 },
      'search-games': { ...gamesFlag('search-games', 'Games at each level tried on the way there'), default: 8 },
      level: integerFlag('level', 'Play at this UCI_Elo, with no search for a level', 0),
      ...limitFlags,
      option: optionFlag,
      'stockfish-tc': parsedFlag("Stockfish's clock; the engine's unless given", parseTimeControl),
      'stockfish-movetime': integerFlag(
        'stockfish-movetime',
        `Stockfish's milliseconds a move; ${STOCKFISH_MOVE_TIME_MS} if the engine has no clock`,
        1,
      ),
      'stockfish-depth': integerFlag('stockfish-depth', "Stockfish's plies a move, in place of a time", 1, 255),
      ...gameFlags,
    }),
  (args) =>
    runGames<RatingResult>({ ...args, threads: threadsIn(args.option) }, async (executor) => {
      const { games, searchGames, level } = args;
      const limits = limitsOf(args) ?? DEFAULT_CLOCK;
      const { timeControl } = limits;
      const { stockfishTc: tc, stockfishMovetime: movetime, stockfishDepth: depth } = args;
      const stockfishLimits = limitsOf({ tc, movetime, depth }) ?? {
        timeControl,
        limits: timeControl ? {} : { moveTimeMs: STOCKFISH_MOVE_TIME_MS },
      };
      const { anchor, fingerprint } = await probeAnchor(stockfishLimits, executor);
      if (level !== undefined && (level < anchor.minLevel || level > anchor.maxLevel)) {
        throw new UserError(`${anchor.name} has levels from ${anchor.minLevel} to ${anchor.maxLevel}, not ${level}`);
      }
      const spec = { engine: args.engine, options: optionsOf(args.option) };
      const info = await probeOn(executor, spec);
      const player = namePlayer({ ...spec, ...limits }, info);
      const settings = { player, anchor, searchGames, level };
      const engines = { 'the engine': info.fingerprint, Stockfish: fingerprint };
      return {
        // Saved runs hold the anchor under this key.
        open: (pgn, conditions) =>
          MatchFile.open(pgn, { player, yardstick: anchor, searchGames, level, ...conditions }, engines, args.force),
        games: mostGames({ ...settings, games }),
        play: (conditions, runner) => rate({ ...settings, games, ...conditions }, runner),
        print: (result) => printResult(result, describeRating(result), args.json),
        report: (result, file) => ({
          names: result.match?.players.map(({ name }) => name) ?? [],
          draw: ({ ratingReport }, study) => ratingReport(result, file.scoresheet(RATED_MATCH), study),
        }),
      };
    }),
);
