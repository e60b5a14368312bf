/** Turns a teacher's lines into training records. */
import type { Move } from '../../../core/chess/move.ts';
import { isNoisy } from '../../../core/chess/movegen.ts';
import type { Position } from '../../../core/chess/position.ts';
import { RECORD_BYTES, writeRecord, writeResult } from '../../../data/formats/rkd.ts';
import { isQuiet } from './quiet.ts';
import type { Line } from './teacher.ts';

/** A search labels either the end of each line that it scored, or the position that it started from. */
export const LABEL_TARGETS = ['ends', 'roots'] as const;
export type LabelTarget = (typeof LABEL_TARGETS)[number];

/** Collects the records of one game, whose result is known only at its end. */
export class GameRecords {
  private bytes = new Uint8Array(0);
  private view = new DataView(this.bytes.buffer);
  private length = 0;
  /** These records lie on the course that the game took. Its result says nothing of the moves that were not played. */
  private readonly onCourse: number[] = [];

  constructor(
    private readonly game: number,
    private readonly target: LabelTarget,
  ) {}

  /** Labels the quiet positions of a search. `played` is the game's next move. `root` is left unchanged. */
  add(root: Position, lines: readonly Line[], played: Move): void {
    if (this.target === 'roots') {
      if (lines.length > 0 && !isNoisy(root, lines[0].pv[0])) this.write(root, lines[0].centipawns, true);
      return;
    }
    for (const { pv, centipawns, scoresItsEnd } of lines) {
      if (!scoresItsEnd) continue;
      for (const move of pv) root.play(move);
      this.write(root, pv.length % 2 === 0 ? centipawns : -centipawns, pv[0] === played);
      for (const _ of pv) root.undo();
    }
  }

  /** The result is from White's view, and is absent for a game that was cut off. */
  finish(result?: number): Uint8Array {
    if (result !== undefined) for (const at of this.onCourse) writeResult(this.view, at, result);
    return this.bytes.subarray(0, this.length);
  }

  private write(position: Position, score: number, isOnCourse: boolean): void {
    if (!isQuiet(position)) return;
    if (this.length === this.bytes.length) {
      const larger = new Uint8Array(2 * this.length + 64 * RECORD_BYTES);
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    writeRecord(this.view, this.length, position, { score, game: this.game });
    if (isOnCourse) this.onCourse.push(this.length);
    this.length += RECORD_BYTES;
  }
}
