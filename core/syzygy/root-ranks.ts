/** Ranks the moves of a position that the tables hold, so that any move of the best rank keeps the result. */
import { afterMove } from '../chess/after-move.ts';
import { lookBack } from '../chess/history.ts';
import type { Move } from '../chess/move.ts';
import { legalMoves } from '../chess/movegen.ts';
import { FIFTY_MOVES_IN_PLIES, isRepetition, outcomeOf } from '../chess/outcome.ts';
import type { Position } from '../chess/position.ts';
import { dtzOfMove, probeWdl } from './probe.ts';
import { WIN } from './table.ts';
import type { TableSet } from './table-set.ts';

export interface RankedMove {
  move: Move;
  /** Moves of equal rank are equally good, and the engine chooses among them. */
  rank: number;
  /** The result is 1, 0 or -1 for the mover, under the rules in force. */
  result: number;
  /** This is the distance to zeroing, or 0 if it is not known. */
  dtz: number;
}

/** This is the rank of a win that is in no hurry. No distance comes near it. */
const SAFE_WIN = 1 << 16;

/** The best move comes first. Gives `undefined` if a table is lacking. */
export function rankByDtz(
  tables: TableSet,
  position: Position,
  moves: readonly Move[],
  hasFiftyMoveRule: boolean,
): RankedMove[] | undefined {
  const clock = position.halfmoveClock;
  // An engine that has begun to repeat would go on, so it must then take the shortest way.
  const mayChoose = !hasRepeated(position);
  return sorted(
    moves.map((move): RankedMove => {
      const found = dtzOfMove(tables, position, move);
      const dtz = drawsByRule(position, move, found > 0, hasFiftyMoveRule) ? 0 : found;
      const plies = Math.abs(dtz) + clock;
      const isInTime = !hasFiftyMoveRule || plies <= FIFTY_MOVES_IN_PLIES || Math.abs(dtz) === 1;
      // A winner keeps a ply in hand, since the distance may be rounded. A loser holds out once a draw is in sight.
      const isSettled = dtz > 0 ? mayChoose && plies < FIFTY_MOVES_IN_PLIES : plies - dtz < FIFTY_MOVES_IN_PLIES;
      const rank = Math.sign(dtz) * (SAFE_WIN - (isSettled ? 0 : plies));
      return { move, dtz, rank, result: isInTime ? Math.sign(dtz) : 0 };
    }),
  );
}

/** Without DTZ tables a move keeps its result, but need not make progress. */
export function rankByWdl(
  tables: TableSet,
  position: Position,
  moves: readonly Move[],
  hasFiftyMoveRule: boolean,
): RankedMove[] | undefined {
  return sorted(
    moves.map((move): RankedMove => {
      const found = 0 - afterMove(position, move, () => probeWdl(tables, position));
      const wdl = drawsByRule(position, move, found > 0, hasFiftyMoveRule) ? 0 : found;
      return { move, dtz: 0, rank: wdl, result: hasFiftyMoveRule ? Math.trunc(wdl / WIN) + 0 : Math.sign(wdl) };
    }),
  );
}

function sorted(moves: RankedMove[]): RankedMove[] | undefined {
  if (moves.some(({ rank }) => Number.isNaN(rank))) return undefined;
  return moves.sort((a, b) => b.rank - a.rank || a.dtz - b.dtz);
}

/** A move that would win also draws if it lets the opponent repeat a position for the third time. */
function drawsByRule(position: Position, move: Move, wouldWin: boolean, hasFiftyMoveRule: boolean): boolean {
  return afterMove(position, move, () => {
    const outcome = outcomeOf(position);
    if (outcome === 'repetition' || (outcome === 'fifty moves' && hasFiftyMoveRule)) return true;
    return (
      wouldWin && legalMoves(position).some((reply) => afterMove(position, reply, () => isRepetition(position, 0)))
    );
  });
}

/** Tells whether any position has recurred since the last capture or pawn move. */
function hasRepeated(position: Position): boolean {
  const plies = Math.min(position.ply, position.halfmoveClock);
  return Array.from({ length: plies }).some((_, ago) =>
    lookBack(position, ago, () => isRepetition(position, Infinity)),
  );
}
