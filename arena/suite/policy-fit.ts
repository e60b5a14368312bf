/**
 * Measures how well the policy engine's network fits a suite's answers. UCI does not report the unmasked policy, so the
 * network runs in this process.
 */

import { replay } from '../../core/chess/game.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { parseUci } from '../../core/chess/uci-move.ts';
import type { Engine } from '../../core/engine.ts';
import { type OptionValues, parseAssignments } from '../../core/options.ts';
import { allOptions } from '../../core/standard-options.ts';
import { policy } from '../../engines/policy/definition.ts';
import { levelOf } from '../../engines/policy/level.ts';
import { nodeHost } from '../../runtime/node/host.ts';
import type { Player } from '../player.ts';
import type { Problem } from './problems.ts';

/** The figures are sums over the positions. A loss is the cross-entropy, in nats. */
export interface PolicyFit {
  positions: number;
  masked: { loss: number; hits: number };
  unmasked: { loss: number; hits: number };
}

/** Probabilities are floored at this, so that one answer that the network rules out cannot make the mean infinite. */
const LEAST_PROBABILITY = 1e-9;

/** Returns the first moves that count as right, or none if the goal names no move. */
function answersOf({ goal }: Problem): string[] {
  if (goal.kind === 'played') return [goal.move];
  if (goal.kind === 'line') return goal.moves.slice(0, 1);
  return goal.kind === 'move' ? goal.best : [];
}

export class PolicyProbe {
  private constructor(
    private readonly engine: Engine,
    private readonly options: OptionValues,
  ) {}

  /** Returns `undefined` for any player but the policy engine. */
  static async open({ engine, options: given }: Player): Promise<PolicyProbe | undefined> {
    if (engine.trim() !== policy.name) return undefined;
    const options = parseAssignments(
      allOptions(policy),
      Object.entries(given).map(([name, value]) => `${name}=${value}`),
    );
    return new PolicyProbe(
      await policy.create(
        options,
        nodeHost(() => {}),
      ),
      options,
    );
  }

  async close(): Promise<void> {
    await this.engine.close?.();
  }

  /** Adds a problem to the sums, which stay undefined until a problem has an answer. `level` overrides the options. */
  async add(fit: PolicyFit | undefined, problem: Problem, level: OptionValues): Promise<PolicyFit | undefined> {
    const { evaluator } = this.engine;
    const position = replay(problem.game);
    const answers = answersOf(problem).map((text) => parseUci(position, text));
    if (!evaluator || answers.length === 0) return fit;
    const moves = legalMoves(position);
    evaluator.add(position, { moves, rating: levelOf({ ...this.options, ...level }).rating, wantsUnmasked: true });
    const [{ priors, unmasked: { legalShare, isTopLegal } = { legalShare: 1, isTopLegal: true } }] =
      await evaluator.run();
    if (!priors) return fit;
    const share = moves.reduce((sum, move, at) => sum + (answers.includes(move) ? priors[at] : 0), 0);
    const isHit = answers.includes(moves[priors.indexOf(Math.max(...priors))]);
    const sums = fit ?? { positions: 0, masked: { loss: 0, hits: 0 }, unmasked: { loss: 0, hits: 0 } };
    sums.positions++;
    sums.masked.loss -= Math.log(Math.max(LEAST_PROBABILITY, share));
    sums.masked.hits += Number(isHit);
    sums.unmasked.loss -= Math.log(Math.max(LEAST_PROBABILITY, share * legalShare));
    sums.unmasked.hits += Number(isHit && isTopLegal);
    return sums;
  }
}
