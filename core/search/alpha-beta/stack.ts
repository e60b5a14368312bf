import { MAX_MOVES, type Move, NO_MOVE } from '../../chess/move.ts';
import { INFINITE, MAX_PLY } from '../score.ts';
import type { Status } from './status.ts';

/** This stands for the static evaluation of a side in check, which has none. */
export const NO_EVALUATION = -INFINITE;

/** The search stack has one entry for each ply, which holds a node's state while its children are searched. */
export class StackEntry {
  keyLo = 0;
  keyHi = 0;
  status: Status = 0;
  /** These moves were searched without a cutoff, and lose history if a later move causes one. */
  readonly searchedMoves = new Int32Array(MAX_MOVES);
  /** This is the node's row of the triangular PV table. */
  readonly pv = new Int32Array(MAX_PLY + 1);
  pvLength = 0;
  /** The static evaluation includes the correction history, and is for the side to move. */
  staticEval = NO_EVALUATION;
  /** This is the move into the node, or `NO_MOVE` for a null move and at the root. */
  lastMove: Move = NO_MOVE;
  /** The node has come to this many moves, including the one being searched. */
  moveCount = 0;
  /** The move into the node was reduced by this many plies. */
  reduction = 0;
  /** Nodes at this ply have had this many cutoffs since the search entered their grandparent. */
  cutoffs = 0;
  /** A singular search leaves this move out. */
  excludedMove: Move = NO_MOVE;
  /** Null moves are off at this node while real moves verify a null-move cutoff. */
  isVerifying = false;
  /** The tablebases have given this node's result, and it is searched only for a mate. */
  isProbed = false;

  updatePv(move: Move, child: StackEntry): void {
    this.pv[0] = move;
    for (let index = 0; index < child.pvLength; index++) this.pv[index + 1] = child.pv[index];
    this.pvLength = child.pvLength + 1;
  }
}
