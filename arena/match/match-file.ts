import pLimit from 'p-limit';
import { START_FEN } from '../../core/chess/fen.ts';
import { readPgn } from '../../data/formats/pgn.ts';
import type { Fingerprints } from '../../runtime/os/fingerprint.ts';
import { PartialFile, savedSettings } from '../../runtime/os/partial-file.ts';
import { sum } from '../stats/elo.ts';
import type { GameJob, GameRecord } from './game.ts';
import { makeGamePgn } from './game-pgn.ts';
import type { GameFile } from './match.ts';
import { RepeatFinder } from './repeats.ts';
import { countGames, EMPTY_SCORESHEET, type SavedScoresheet, type Scoresheet, withGame } from './scoresheet.ts';

/** The scoresheets' format version is saved among the settings, so that no other version resumes them. */
const FORMAT_VERSION = 1;

/** The settings hold everything that determines the games. `book` is a digest of the openings. */
export type MatchSettings = Record<string, unknown> & { book: string };

/**
 * A match file holds the PGN of one or more matches, written as each game ends, and a scoresheet for each match. Until
 * `finish` it is a partial file, from which a run with the same settings and engines resumes.
 */
export class MatchFile implements GameFile {
  private readonly inTurn = pLimit(1);
  private readonly finders = new Map<string, RepeatFinder>();

  private constructor(private readonly file: PartialFile<Record<string, SavedScoresheet>>) {}

  static async open(path: string, settings: MatchSettings, engines: Fingerprints, force: boolean): Promise<MatchFile> {
    const partial = await PartialFile.open(path, { matchFormat: FORMAT_VERSION, ...settings }, {}, force, engines);
    const file = new MatchFile(partial);
    if (file.games > 0) await file.findSavedRepeats(`${path}.partial`);
    return file;
  }

  /** Returns the digest of the book with which the unfinished match at `path` began, if there is such a match. */
  static async savedBook(path: string): Promise<string | undefined> {
    return ((await savedSettings(path)) as Partial<MatchSettings> | undefined)?.book;
  }

  get games(): number {
    return sum(Object.values(this.file.state).map(countGames));
  }

  scoresheet(match: string): Scoresheet {
    return { ...(this.file.state[match] ?? EMPTY_SCORESHEET), repeats: this.finderOf(match).repeats };
  }

  add(match: string, job: GameJob, record: GameRecord, isWanted: () => boolean): Promise<void> {
    return this.inTurn(async () => {
      if (!isWanted()) return;
      const state = { ...this.file.state, [match]: withGame(this.scoresheet(match), job.index, record) };
      // Repeats are marked before the write, so that a repeated game never counts in the meantime.
      const sans = record.moves.map(({ san }) => san);
      this.finderOf(match).add(job.index, job.opening.fen, sans);
      await this.file.append(Buffer.from(makeGamePgn(job, record, new Date())), state);
    });
  }

  finish(): Promise<void> {
    return this.inTurn(() => this.file.finish());
  }

  /** Keeps the partial file, so that a rerun can resume. */
  close(): Promise<void> {
    return this.inTurn(() => this.file.close());
  }

  private finderOf(match: string): RepeatFinder {
    const finder = this.finders.get(match) ?? new RepeatFinder();
    this.finders.set(match, finder);
    return finder;
  }

  /** The matches of a file are played one after another, so its games stand in the order of the scoresheets. */
  private async findSavedRepeats(pgn: string): Promise<void> {
    const matches = Object.entries(this.file.state).flatMap(([match, sheet]) => Array(countGames(sheet)).fill(match));
    let at = 0;
    for await (const { tags, moves } of readPgn(pgn)) {
      this.finderOf(matches[at++]).add(Number(tags.get('Round')) - 1, tags.get('FEN') ?? START_FEN, moves);
    }
  }
}
