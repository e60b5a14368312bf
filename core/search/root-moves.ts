import { parseCoordinates } from '../chess/coordinates.ts';
import { exchangeGains } from '../chess/exchange.ts';
import type { Move } from '../chess/move.ts';
import { legalMoves } from '../chess/movegen.ts';
import { outcomeOf } from '../chess/outcome.ts';
import { PIECE_VALUES } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';

/**
 * The moves to choose among, best first at a glance: mates, then safe captures and other safe moves, then those that
 * lose material or draw at once. It is a search's first order, and the move to play when there is no search to ask.
 */
export function rootMoves(position: Position, searchMoves?: readonly string[]): Move[] {
  const allowed = searchMoves && new Set(searchMoves.map((text) => parseCoordinates(position, text)));
  return legalMoves(position)
    .filter((move) => allowed?.has(move) ?? true)
    .map((move) => ({ move, promise: promiseOf(position, move) }))
    .sort((a, b) => b.promise - a.promise)
    .map(({ move }) => move);
}

const MATES = 10_000;
const DRAWS = -1;
const LOSES_MATERIAL = -2;

function promiseOf(position: Position, move: Move): number {
  position.play(move);
  const outcome = outcomeOf(position);
  position.undo();
  if (outcome) return outcome === 'checkmate' ? MATES : DRAWS;
  return exchangeGains(position, move, 0) ? PIECE_VALUES[position.victimOf(move)] : LOSES_MATERIAL;
}
