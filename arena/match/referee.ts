import { canStillMate, isDeadPosition } from '../../core/chess/dead-position.ts';
import { makeFen } from '../../core/chess/fen.ts';
import type { Outcome } from '../../core/chess/outcome.ts';
import { type Color, colorName, WHITE } from '../../core/chess/pieces.ts';
import type { Ending, Forfeit, GameResult } from './game.ts';
import { chess960Rules, type RuleBook, standardRules } from './rule-books.ts';

const RULE_NAMES: Partial<Record<Outcome, string>> = {
  repetition: 'threefold repetition',
  'fifty moves': 'the fifty-move rule',
};

function lossFor(color: Color): GameResult {
  return color === WHITE ? '0-1' : '1-0';
}

/** The referee checks each move, and says when and how a game has ended. */
export class Referee {
  private readonly rules: RuleBook;

  constructor(fen: string, chess960 = false) {
    this.rules = chess960 ? chess960Rules(fen) : standardRules(fen);
  }

  get side(): Color {
    return this.rules.position.side;
  }

  get fen(): string {
    return makeFen(this.rules.position);
  }

  get moveNumber(): number {
    return this.rules.position.fullmoveNumber;
  }

  /** Plays a move given in UCI notation and returns its SAN, or returns `undefined` if the move is illegal. */
  play(text: string): string | undefined {
    return this.rules.play(text);
  }

  /** Returns `undefined` while the game goes on. Draws are claimed as soon as the rules allow. */
  ending(): Ending | undefined {
    const outcome = this.rules.outcome();
    if (outcome === 'checkmate') {
      return { result: lossFor(this.side), termination: 'normal', reason: `${colorName(this.side ^ 1)} mates` };
    }
    const rule = outcome ? (RULE_NAMES[outcome] ?? outcome) : isDeadPosition(this.rules.position) && 'dead position';
    return rule ? { result: '1/2-1/2', termination: 'normal', reason: `Draw by ${rule}` } : undefined;
  }

  /** The side at fault loses, but running out of time against a side that cannot mate is a draw (FIDE 6.9). */
  forfeit(offender: Color, termination: Forfeit, what: string): Ending {
    const ending = { termination, offender, reason: `${colorName(offender)} ${what}` };
    const opponent = offender ^ 1;
    if (termination !== 'time forfeit' || canStillMate(this.rules.position, opponent)) {
      return { ...ending, result: lossFor(offender) };
    }
    return { ...ending, result: '1/2-1/2', reason: `Draw by timeout, since ${colorName(opponent)} cannot mate` };
  }
}
