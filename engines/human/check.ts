import { afterMove } from '../../core/chess/after-move.ts';
import { type Game, replay } from '../../core/chess/game.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import { parseUci } from '../../core/chess/uci-move.ts';
import type { Engine, Report, ThinkContext } from '../../core/engine.ts';
import { makeContext, makeRequest } from '../../core/request.ts';

/**
 * Searches the moves together, and gives each one's line by its move. The search forgets all that it knew first, so
 * that the result depends only on the game. A move gets no line if the search is stopped before reaching it.
 */
export async function checkMoves(
  search: Engine,
  game: Game,
  moves: readonly { uci: string }[],
  nodes: number,
  shouldStop: ThinkContext['shouldStop'] = () => false,
): Promise<Map<string, Report>> {
  const lines = new Map<string, Report>();
  search.newGame?.();
  await search.think(
    makeRequest({ game, limits: { nodes, searchMoves: moves.map(({ uci }) => uci) }, multiPv: moves.length }),
    makeContext({ shouldStop, report: (line) => lines.set(line.pv[0], line) }),
  );
  // A search of one ply does not see that a move stalemates, and takes the cornered king for progress.
  const position = replay(game);
  for (const [uci, line] of lines) {
    if (afterMove(position, parseUci(position, uci), outcomeOf) === 'stalemate')
      lines.set(uci, { ...line, score: { cp: 0 } });
  }
  return lines;
}
