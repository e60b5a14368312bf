/** A board gives the facts that every node needs in one integer, since each call into WebAssembly takes time. */
export type Facts = number;

export function isInCheck(facts: Facts): boolean {
  return (facts & 1) !== 0;
}

/** Answers as `isDrawInSearch` does. */
export function isDraw(facts: Facts): boolean {
  return (facts & 2) !== 0;
}

/** No known ending applies while each side has a pawn that is no rook pawn. */
export function mayBeKnownEnding(facts: Facts): boolean {
  return (facts & 4) !== 0;
}

/** Counts the pieces of the side to move, without its king and pawns. */
export function pieceCount(facts: Facts): number {
  return (facts >> 4) & 15;
}

/** A null move leaves this clock as it is. */
export function halfmoveClock(facts: Facts): number {
  return (facts >> 8) & 255;
}

/** The correction history gives the centipawns to add to the static evaluation, for the side to move. */
export function correction(facts: Facts): number {
  return facts >> 16;
}
