import { runMatches } from '../../../arena/match/match.ts';
import { type NamedPlayer, namePlayer } from '../../../arena/player.ts';
import { crossTable, standingsTable, tournamentNotes } from '../../../arena/tournament/describe.ts';
import { MAX_PLAYERS, numberEqualNames, pairUp } from '../../../arena/tournament/pairings.ts';
import { type ListedPlayer, PLAYERS_FILE, readPlayers } from '../../../arena/tournament/players-file.ts';
import { type Anchor, standingsOf, type TournamentResult } from '../../../arena/tournament/standings.ts';
import { pairingId, TournamentFile } from '../../../arena/tournament/tournament-file.ts';
import { quote, UserError } from '../../../core/errors.ts';
import { isFile } from '../../../runtime/os/programs.ts';
import { defineCommand } from '../../define-command.ts';
import { textFlag } from '../../flags.ts';
import { entrantFlags, LETTERS, mostThreads, playersOf, probePlayers } from './entrant-flags.ts';
import { gameFlags } from './game-flags.ts';
import { lengthFlags, lengthOf } from './length-flags.ts';
import { logSkip, printResult, tableText } from './print.ts';
import { refuseToShare } from './report.ts';
import { runGames } from './run-games.ts';

const isSameName = (a: string | undefined, b: string): boolean => a?.trim().toLowerCase() === b.trim().toLowerCase();

/** A word that names a file of players stands for all of them. With `engines`, a word may name one of that file's. */
async function listPlayers(words: readonly string[], engines: string | undefined): Promise<ListedPlayer[]> {
  const known = engines === undefined ? [] : await readPlayers(engines);
  const playable = (entries: ListedPlayer[]): ListedPlayer[] =>
    entries.filter(({ name, engine, fault }) => (fault ? logSkip(`${quote(name ?? engine)}: ${fault}`) : true));
  const listed = words.length === 0 ? playable(known) : [];
  for (const word of words) {
    const entry = known.find(({ name }) => isSameName(name, word));
    if (entry?.fault) throw new UserError(`${quote(word)} of ${engines} cannot play: ${entry.fault}`);
    // A command line may end in the name of its settings, as in `engine --config a.json`.
    const isList = !entry && PLAYERS_FILE.test(word) && (isFile(word) || !/\s/.test(word));
    listed.push(...(isList ? playable(await readPlayers(word)) : [entry ?? { engine: word, options: {} }]));
  }
  if (listed.length >= 2 && listed.length <= MAX_PLAYERS) return listed;
  throw new UserError(`a tournament takes 2 to ${MAX_PLAYERS} players, not ${listed.length}`);
}

/** Reads `PLAYER` or `PLAYER=ELO`. The player is given by its name, or by its engine if no other has that. */
function anchorOf(text: string, players: readonly NamedPlayer[]): Anchor {
  const [, who = text, elo = 0] = /^(.+)=\s*([+-]?\d+(?:\.\d+)?)\s*$/s.exec(text) ?? [];
  const byName = players.filter(({ name }) => isSameName(name, who));
  const found = byName.length > 0 ? byName : players.filter(({ engine }) => isSameName(engine, who));
  if (found.length === 1) return { name: found[0].name, elo: Number(elo) };
  throw new UserError(`--anchor takes one of ${players.map(({ name }) => quote(name)).join(', ')}, not ${quote(who)}`);
}

function print(result: TournamentResult, json: boolean): void {
  if (!json) console.log(`${tableText(standingsTable(result))}\n\n${tableText(crossTable(result))}\n`);
  printResult(result, tournamentNotes(result), json);
}

export const tournamentCommand = defineCommand(
  'tournament [players..]',
  'Play a round robin or a gauntlet, and give the ratings',
  (parser) =>
    parser
      .positional('players', {
        type: 'string',
        array: true,
        default: [] as string[],
        defaultDescription: 'all of --engines',
        describe:
          'Our engines, stockfish, UCI command lines, or JSON or YAML files of players; they are A, B, C and so on',
      })
      .options({
        gauntlet: { type: 'boolean', default: false, describe: 'Only the first player meets each of the others' },
        engines: textFlag("A file, such as Cute Chess's engines.json, whose players may be given by name"),
        anchor: textFlag('PLAYER=ELO: give this player this rating; without it, the mean is 0'),
        ...lengthFlags,
        ...entrantFlags(LETTERS.length),
        ...gameFlags,
      }),
  async (args) => {
    const { games, expectedGames, sprt } = lengthOf(args);
    for (const output of [args.pgn, args.report]) refuseToShare(output, [args.engines, ...args.players.filter(isFile)]);
    const listed = await listPlayers(args.players, args.engines);
    // A worker has its own command and folder for each engine that it allows.
    const given = playersOf(args.queue ? listed.map(({ folder, ...entry }) => entry) : listed, args);
    return runGames<TournamentResult>({ ...args, threads: mostThreads(given) }, async (executor) => {
      const infos = await probePlayers(executor, given, args.chess960);
      const players = numberEqualNames(given.map((player, at) => namePlayer(player, infos[at])));
      const anchor = args.anchor === undefined ? undefined : anchorOf(args.anchor, players);
      const entrants = players.map((player, at) => ({ player, fingerprint: infos[at].fingerprint }));
      const pairings = pairUp(players, args.gauntlet);
      return {
        games: pairings.length * expectedGames,
        anchor,
        open: (pgn, conditions) => TournamentFile.open(pgn, { entrants, pairings, ...conditions }, args.force),
        async play(conditions, runner) {
          const matches = pairings.map((pair) => ({ id: pairingId(pair), players: pair, games, sprt, ...conditions }));
          return standingsOf(await runMatches(matches, runner), anchor);
        },
        print: (result) => print(result, args.json),
        report: (result) => ({
          names: result.players.map(({ name }) => name),
          draw: ({ tournamentReport }, study) => tournamentReport(result, study),
        }),
      };
    });
  },
);
