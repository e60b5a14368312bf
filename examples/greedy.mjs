// A whole engine, with an option of its own. It looks one move ahead for each side.
// Try: rookery match greedy mlp --plugin examples/greedy.mjs --depth 2 --games 2
import { defineEngine, positionOf } from 'rookery';

const MATE = 10_000;

/**
 * Centipawns for the side to move.
 * @param {import('rookery').PositionView} position
 * @param {number} plies
 * @returns {number}
 */
function search(position, plies) {
  const outcome = position.outcome();
  if (outcome) return outcome === 'checkmate' ? -MATE - plies : 0;
  if (plies === 0) return position.material();
  return Math.max(...position.legalMoves().map((move) => -search(position.after(move), plies - 1)));
}

export default defineEngine({
  name: 'greedy',
  description: 'Takes the most material that it can keep',
  options: [{ name: 'Careful', description: "Considers the opponent's reply.", type: 'check', default: true }],
  create: () => ({
    think({ game, limits, options }, { report, shouldStop }) {
      const position = positionOf(game);
      const depth = options.Careful ? 2 : 1;
      const moves = limits.searchMoves ?? position.legalMoves();
      let best = { move: moves[0], cp: -Infinity };
      for (const [index, move] of moves.entries()) {
        if (shouldStop()) break;
        const cp = -search(position.after(move), depth - 1);
        if (cp <= best.cp) continue;
        best = { move, cp };
        report({ pv: [move], score: cp >= MATE ? { mate: 1 } : { cp }, depth, nodes: index + 1 });
      }
      return { move: best.move };
    },
  }),
});
