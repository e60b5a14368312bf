import { Board } from '../../../chess/assembly/board';
import { moveFrom, moveTo, PIECE_CODES } from '../../../chess/assembly/codes';
import { Threats } from '../../../chess/assembly/threats';

/** A move is also known by its piece and its target square. */
export const PIECE_TO_COUNT = PIECE_CODES * 64;
/** This stands for a null move, or for a move before the first that was played here. */
export const NO_PIECE_TO = 0;

// A node's memory has the node itself, its threats, and then its move picker.
const THREATS_AT = 256;
export const PICKER_AT = 384;
export const NODE_BYTES = 2240;

/** A node is a board on the search's stack, which has one for each ply. */
@unmanaged
export class Node extends Board {
  /** This move led to the node. */
  lastMove: i32;
  lastPieceTo: i32;
  hasThreats: bool;

  /** The stack begins with nodes that have no move, so the histories can look back from any ply. */
  @inline ancestor(plies: i32): Node {
    return changetype<Node>(changetype<usize>(this) - plies * NODE_BYTES);
  }

  @inline get child(): Node {
    return changetype<Node>(changetype<usize>(this) + NODE_BYTES);
  }

  /** The threats are found when they are first asked for. Most nodes end before they come to a quiet move. */
  @inline get threats(): Threats {
    const threats = changetype<Threats>(changetype<usize>(this) + THREATS_AT);
    if (!this.hasThreats) {
      threats.find(this);
      this.hasThreats = true;
    }
    return threats;
  }

  /** The move must be one of this node's. */
  @inline pieceToOf(move: i32): i32 {
    return (this.pieceOn(moveFrom(move)) << 6) | moveTo(move);
  }
}
