import pLimit from 'p-limit';
import { PartialFile } from '../../runtime/partial-file.ts';
import { sum } from '../stats/elo.ts';
import type { GameJob, GameRecord } from './game.ts';
import { makeGamePgn } from './game-pgn.ts';
import { EMPTY_SCORESHEET, type Scoresheet, standingOf, withGame } from './scoresheet.ts';

/** Of the scoresheets' form and meaning. It is saved among the settings, so no other version goes on with them. */
const FORMAT_VERSION = 1;

/**
 * The PGN of one or more matches, written as each game ends, with a scoresheet for each match by name. Until `finish`
 * it is a partial file, from which a run with the same settings goes on.
 */
export class MatchFile {
  private readonly inTurn = pLimit(1);

  private constructor(private readonly file: PartialFile<Record<string, Scoresheet>>) {}

  static async open(path: string, settings: object, force: boolean): Promise<MatchFile> {
    return new MatchFile(await PartialFile.open(path, { matchFormat: FORMAT_VERSION, ...settings }, {}, force));
  }

  /** Of all its matches. */
  get games(): number {
    return sum(Object.values(this.file.state).map((sheet) => standingOf(sheet).games));
  }

  scoresheet(match: string): Scoresheet {
    return this.file.state[match] ?? EMPTY_SCORESHEET;
  }

  /** `isWanted` is asked when the game's turn to be written comes, and may refuse it. */
  add(match: string, job: GameJob, record: GameRecord, isWanted: () => boolean): Promise<void> {
    return this.inTurn(async () => {
      if (!isWanted()) return;
      const state = { ...this.file.state, [match]: withGame(this.scoresheet(match), job.index, record) };
      await this.file.append(Buffer.from(makeGamePgn(job, record, new Date())), state);
    });
  }

  finish(): Promise<void> {
    return this.inTurn(() => this.file.finish());
  }

  /** Leaves the games for a rerun. */
  close(): Promise<void> {
    return this.inTurn(() => this.file.close());
  }
}
