/** Ends games early on the engines' own scores. Both must agree, so neither can claim a result alone. */
import { BLACK, type Color } from '../../core/chess/pieces.ts';
import type { Score } from '../../core/engine.ts';

export interface Adjudication {
  /** A win, once both engines have seen the same side lead by `cp` or more for `moves` moves each. */
  win?: { cp: number; moves: number };
  /** A draw, from move `fromMove` on, once both have scored within `cp` of zero for `moves` moves each. */
  draw?: { cp: number; moves: number; fromMove: number };
}

export class Adjudicator {
  /** One a ply, in centipawns for White. NaN, which meets no condition, where an engine gave no score. */
  private readonly scores: number[] = [];

  constructor(private readonly rules: Adjudication) {}

  record(mover: Color, score: Score | undefined): void {
    const cp = !score ? NaN : 'cp' in score ? score.cp : score.mate > 0 ? Infinity : -Infinity;
    this.scores.push(mover === BLACK ? -cp : cp);
  }

  verdict(moveNumber: number): '1-0' | '0-1' | '1/2-1/2' | undefined {
    const { win, draw } = this.rules;
    if (win && this.hasHeld(win.moves, (cp) => cp >= win.cp)) return '1-0';
    if (win && this.hasHeld(win.moves, (cp) => cp <= -win.cp)) return '0-1';
    const isDrawn = draw && moveNumber >= draw.fromMove && this.hasHeld(draw.moves, (cp) => Math.abs(cp) <= draw.cp);
    return isDrawn ? '1/2-1/2' : undefined;
  }

  private hasHeld(moves: number, condition: (cp: number) => boolean): boolean {
    return this.scores.length >= 2 * moves && this.scores.slice(-2 * moves).every(condition);
  }
}
