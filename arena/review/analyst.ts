import type { Game } from '../../core/chess/game.ts';
import type { Report } from '../../core/engine.ts';
import type { Limits } from '../../core/limits.ts';
import type { OptionValues } from '../../core/options.ts';

export type AnalysedLine = Pick<Report, 'pv' | 'score' | 'probability'>;

export interface Question {
  game: Game;
  limits: Limits;
  options?: OptionValues;
  /** If true, the engine first forgets its earlier searches. */
  isFresh?: boolean;
}

/** An engine as a review sees it, whether it is a process, a thread or a page's socket. It gives its lines, best first. */
export type Analyst = (question: Question) => Promise<readonly AnalysedLine[]>;
