import type { BatchEvaluator, Evaluation } from './batch-evaluator.ts';
import { knownWinScore, leadDivisor } from './endgame.ts';

/** Adds endgame knowledge to a network. A known win never reaches the network, and so has no priors. */
export function withEndgameKnowledge(network: BatchEvaluator): BatchEvaluator {
  const queued: { knownWin: number; ourDivisor: number; theirDivisor: number }[] = [];
  return {
    hasPolicy: network.hasPolicy,
    hasValue: network.hasValue,
    extraKey: network.extraKey,
    add(position, context) {
      const knownWin = knownWinScore(position);
      if (knownWin === 0) network.add(position, context);
      const { side } = position;
      queued.push({ knownWin, ourDivisor: leadDivisor(position, side), theirDivisor: leadDivisor(position, side ^ 1) });
    },
    async run() {
      const batch = queued.splice(0);
      const evaluations = await network.run();
      let next = 0;
      return batch.map(({ knownWin, ourDivisor, theirDivisor }): Evaluation => {
        if (knownWin !== 0) return { centipawns: knownWin, priors: undefined };
        const evaluation = evaluations[next++];
        evaluation.centipawns /= evaluation.centipawns > 0 ? ourDivisor : theirDivisor;
        return evaluation;
      });
    },
  };
}
