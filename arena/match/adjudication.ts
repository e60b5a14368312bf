/** Ends games early on the engines' own scores. Both must agree, so neither can claim a result alone. */
import { BLACK, type Color } from '../../core/chess/pieces.ts';
import type { Score } from '../../core/engine.ts';

export interface Adjudication {
  /** A win is adjudicated once both engines have scored the same side `cp` or more ahead for `moves` moves each. */
  win?: { cp: number; moves: number };
  /** From move `fromMove` on, a draw is adjudicated once both scores stay within `cp` of zero for `moves` moves. */
  draw?: { cp: number; moves: number; fromMove: number };
  /** If true, a game also ends once it is in the tablebases of the machine that plays it. */
  tablebases?: boolean;
}

export class Adjudicator {
  /** Each ply has a score in centipawns, from White's view. A missing score is NaN, which meets no condition. */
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
