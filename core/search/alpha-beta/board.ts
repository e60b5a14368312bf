import type { Move } from '../../chess/move.ts';
import type { Color, Piece } from '../../chess/pieces.ts';
import type { Square } from '../../chess/squares.ts';
import type { Status } from './status.ts';

export const BOARD_ASSET = 'dist/board.wasm';

/** A board's moves have this bit set if they capture or promote. The rest of Rookery takes them only `unmarked`. */
const NOISY = 0x8000;

export function isNoisy(move: Move): boolean {
  return move >= NOISY;
}

export function unmarked(move: Move): Move {
  return move & ~NOISY;
}

/** WebAssembly has no booleans. */
type Flag = 0 | 1;

/**
 * assembly/kernels.ts compiles to this WebAssembly module. It holds the boards of the search's current line, a move
 * picker for each, and the history tables. Its functions concern the last board of the line.
 */
export interface Board {
  // A position is set up by these calls, in this order.
  clearBoard(): void;
  putPiece(piece: Piece, square: Square): void;
  grantCastling(right: number, rook: Square): void;
  setTurn(side: Color, enPassant: Square, halfmoveClock: number): void;
  /** Positions with at most this many men may be in the tablebases. */
  setProbeLimit(men: number): void;

  /** Converts one of the position's moves to the board's form. */
  marked(move: Move): Move;
  /** `NO_MOVE` is the null move. A line has room for 255 moves. Returns the new `keyLo`. */
  play(move: Move): number;
  undo(): void;

  keyLo(): number;
  keyHi(): number;
  /** The board lies `searchPly` plies below the root. */
  status(searchPly: number): Status;
  /** Tells whether the side to move can bring back a position of the last `searchPly` plies. */
  canRepeat(searchPly: number): Flag;
  /** Tells whether a piece of the side to move is attacked by a cheaper one. */
  isThreatened(): Flag;

  /** Discovered checks, and checks by castling or promotion, are missed. */
  givesCheck(move: Move): Flag;
  /** The gain is in centipawns. Any promotion counts as a queen. */
  materialGain(move: Move): number;
  seeGe(move: Move, threshold: number): Flag;

  /** The TT move may be any 16-bit value. `goodNoisyOnly` leaves out quiet moves, losing captures and underpromotions. */
  startPicking(ttMove: Move, goodNoisyOnly: Flag): void;
  /** Gives each legal move once, likeliest first, and then `NO_MOVE`. */
  pick(): Move;
  skipQuietMoves(): void;
  /** Of the quiet moves still to come, only checks are wanted. */
  keepToChecks(): void;

  clearHistories(): void;
  historyOf(move: Move): number;
  addBonus(move: Move, bonus: number): void;
  addBonusToLastMove(bonus: number): void;
  addButterflyBonusToLastMove(bonus: number): void;
  addCorrectionBonus(bonus: number): void;

  // weights.ts describes these.
  setHistoryWeights(butterfly: number, pawns: number, onePly: number, twoPlies: number, fourPlies: number): void;
  setOrderingWeights(victim: number, threat: number, safeCheck: number): void;
  setGoodCaptureLoss(centipawns: number, perHistory: number): void;
  setCorrectionWeights(pawns: number, pieces: number, minors: number, lastMoves: number, earlierMoves: number): void;
}
