/**
 * A tournament's PGN is its whole state: each game's tags say who played it, and under which conditions. A rerun can
 * therefore go on from a finished file as well as from an unfinished one.
 */
import { createReadStream, existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { START_FEN } from '../../core/chess/fen.ts';
import type { PgnGame } from '../../core/chess/pgn-parser.ts';
import { BLACK, colorName, WHITE } from '../../core/chess/pieces.ts';
import { UserError } from '../../core/errors.ts';
import { readPgn } from '../../data/formats/pgn.ts';
import { fingerprintValue } from '../../runtime/os/fingerprint.ts';
import { PartialFile, refuseToReplace } from '../../runtime/os/partial-file.ts';
import { isFile } from '../../runtime/os/programs.ts';
import type { Ending, GameJob, GameRecord, GameRules } from '../match/game.ts';
import { makeGamePgn } from '../match/game-pgn.ts';
import type { GameFile, Match } from '../match/match.ts';
import { RepeatFinder } from '../match/repeats.ts';
import { EMPTY_SCORESHEET, isPlayed, type SavedScoresheet, type Scoresheet, withGame } from '../match/scoresheet.ts';
import type { NamedPlayer } from '../player.ts';

/** The version leads the Conditions tag, so that no other version goes on with the file. */
const FORMAT_VERSION = 1;
const DIGEST_LENGTH = 12;

export interface Entrant {
  player: NamedPlayer;
  /** This is the digest of the engine's files. */
  fingerprint: string;
}

export interface TournamentSetup {
  entrants: readonly Entrant[];
  pairings: readonly Match['players'][];
  /** This is a digest of the openings. */
  book: string;
  rules: GameRules;
}

interface Book {
  players: Match['players'];
  sheet: SavedScoresheet;
  finder: RepeatFinder;
}

function digestOf(value: unknown): string {
  return fingerprintValue(value).slice(0, DIGEST_LENGTH);
}

export function pairingId(players: readonly { name: string }[]): string {
  return JSON.stringify(players.map(({ name }) => name).sort());
}

export class TournamentFile implements GameFile {
  games = 0;
  private file!: PartialFile<null>;
  private readonly inTurn = pLimit(1);
  private readonly conditions: string;
  /** Each player's name has the digest of all that decides its play. */
  private readonly setups: Map<string, string>;
  private readonly books: Map<string, Book>;

  private constructor(private readonly setup: TournamentSetup) {
    this.conditions = `${FORMAT_VERSION}-${digestOf([setup.book, setup.rules])}`;
    this.setups = new Map(
      setup.entrants.map(({ player: { name, engine, options, limits, timeControl }, fingerprint }) => [
        name,
        digestOf([name, engine, Object.entries(options).sort(), limits, timeControl, fingerprint]),
      ]),
    );
    this.books = new Map(
      setup.pairings.map((players) => [
        pairingId(players),
        { players, sheet: EMPTY_SCORESHEET, finder: new RepeatFinder() },
      ]),
    );
  }

  /** With `force`, a finished file is replaced, and so is unfinished work that this tournament cannot go on with. */
  static async open(path: string, setup: TournamentSetup, force: boolean): Promise<TournamentFile> {
    const isExtended = !force && existsSync(path);
    if (isExtended && !(isFile(path) && (await isTournament(path)))) refuseToReplace(path, false);
    let tournament = new TournamentFile(setup);
    const settings = { conditions: tournament.conditions };
    const file = await PartialFile.open(path, settings, null, force || (isExtended && 'extend'));
    try {
      if (file.bytes > 0) {
        await tournament.read(`${path}.partial`).catch((error) => {
          if (!force) throw error;
          tournament = new TournamentFile(setup);
          return file.restart(null);
        });
      } else if (isExtended) {
        await tournament.read(path);
        await file.append(createReadStream(path), null);
      }
    } catch (error) {
      await file.close();
      throw error;
    }
    tournament.file = file;
    return tournament;
  }

  scoresheet(match: string): Scoresheet {
    const { sheet, finder } = this.books.get(match) as Book;
    return { ...sheet, repeats: finder.repeats };
  }

  add(match: string, job: GameJob, record: GameRecord, isWanted: () => boolean): Promise<void> {
    return this.inTurn(async () => {
      if (!isWanted()) return;
      const [WhiteSetup, BlackSetup] = job.players.map(({ name }) => this.setups.get(name) as string);
      const tags = {
        ...{ Event: 'Rookery tournament', Conditions: this.conditions, WhiteSetup, BlackSetup },
        ...(record.offender !== undefined && { Offender: colorName(record.offender) }),
      };
      await this.file.append(Buffer.from(makeGamePgn(job, record, new Date(), tags)), null);
      this.count(
        this.books.get(match) as Book,
        job.index,
        job.opening.fen,
        record.moves.map(({ san }) => san),
        record,
      );
    });
  }

  finish(): Promise<void> {
    return this.inTurn(() => this.file.finish());
  }

  close(): Promise<void> {
    return this.inTurn(() => this.file.close());
  }

  private count(book: Book, index: number, fen: string, sans: readonly string[], ending: Ending): void {
    if (!isPlayed(book.sheet, index)) this.games++;
    book.sheet = withGame(book.sheet, index, ending);
    book.finder.add(index, fen, sans);
  }

  /** Games between players who are not paired now stay in the file, and do not count. */
  private async read(path: string): Promise<void> {
    const namesBySetup = new Map([...this.setups].map(([name, setup]) => [setup, name]));
    for await (const game of readPgn(path)) {
      const { tags, moves, line, fault } = game;
      const refuse = (cause: string): never => {
        throw new UserError(`${path}, game on line ${line}: ${cause}, or start again with --force`);
      };
      if (tags.get('Conditions') !== this.conditions) refuse('it had another book or other rules: repeat those');
      const round = Number(tags.get('Round'));
      if (fault || !(round >= 1) || tags.get('Result') !== game.ending) refuse('it is damaged: restore it');
      const players = ['White', 'Black'].map((side) => {
        const name = namesBySetup.get(tags.get(`${side}Setup`) ?? '');
        if (name === undefined && this.setups.has(tags.get(side) ?? '')) {
          refuse(`${tags.get(side)} had other files, options or limits: restore those, give it a new name`);
        }
        return { name: name ?? '' };
      });
      const book = this.books.get(pairingId(players));
      if (!book) continue;
      // Player A has White in the even games, and the players may now be listed in another order.
      const index = ((round - 1) & ~1) + Number(players[WHITE].name !== book.players[0].name);
      this.count(book, index, tags.get('FEN') ?? START_FEN, moves, endingOf(game, this.setup.rules));
    }
  }
}

async function isTournament(path: string): Promise<boolean> {
  for await (const { tags } of readPgn(path)) return tags.has('Conditions');
  return false;
}

function endingOf({ tags, moves }: PgnGame, { maxPlies }: GameRules): Ending {
  const [result, termination] = [tags.get('Result'), tags.get('Termination')] as [
    Ending['result'],
    Ending['termination'],
  ];
  const offender = [WHITE, BLACK].find((color) => colorName(color) === tags.get('Offender'));
  const isCutShort = termination === 'adjudication' && result === '1/2-1/2' && moves.length >= maxPlies;
  return { result, termination, reason: '', offender, isCutShort };
}
