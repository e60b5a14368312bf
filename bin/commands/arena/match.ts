import { describeMatch } from '../../../arena/match/describe.ts';
import { type MatchResult, nameApart, runMatch } from '../../../arena/match/match.ts';
import { MatchFile } from '../../../arena/match/match-file.ts';
import { namePlayer } from '../../../arena/player.ts';
import { defineCommand } from '../../define-command.ts';
import { entrantFlags, mostThreads, playersOf, probePlayers } from './entrant-flags.ts';
import { gameFlags } from './game-flags.ts';
import { lengthFlags, lengthOf } from './length-flags.ts';
import { playerPositional } from './player-flags.ts';
import { printResult } from './print.ts';
import { runGames } from './run-games.ts';

const MATCH_ID = 'match';

export const matchCommand = defineCommand(
  'match <a> <b>',
  'Play two engines against each other, and give the difference in Elo',
  (parser) =>
    parser
      .positional('a', playerPositional)
      .positional('b', playerPositional)
      .options({ ...lengthFlags, ...entrantFlags(2), ...gameFlags }),
  (args) => {
    const { games, expectedGames, sprt } = lengthOf(args);
    const [a, b] = playersOf(
      [args.a, args.b].map((engine) => ({ engine, options: {} })),
      args,
    );
    return runGames<MatchResult>({ ...args, threads: mostThreads([a, b]) }, async (executor) => {
      const [aboutA, aboutB] = await probePlayers(executor, [a, b], args.chess960);
      const players = nameApart(namePlayer(a, aboutA), namePlayer(b, aboutB));
      const engines = { 'engine A': aboutA.fingerprint, 'engine B': aboutB.fingerprint };
      return {
        games: expectedGames,
        open: (pgn, conditions) => MatchFile.open(pgn, { players, ...conditions }, engines, args.force),
        play: (conditions, runner) => runMatch({ id: MATCH_ID, players, games, sprt, ...conditions }, runner),
        print: (result) => printResult(result, describeMatch(result), args.json),
        report: (result, file) => ({
          names: players.map(({ name }) => name),
          draw: ({ matchReport }, study) => matchReport(result, file.scoresheet(MATCH_ID), study),
        }),
      };
    });
  },
);
