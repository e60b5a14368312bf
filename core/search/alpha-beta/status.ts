/** A board's status packs what every node needs to know in one integer, since each call into WebAssembly takes time. */
export type Status = number;

export function isInCheck(status: Status): boolean {
  return (status & 1) !== 0;
}

/** Answers as `isDrawInSearch` does. */
export function isDraw(status: Status): boolean {
  return (status & 2) !== 0;
}

/** No known ending applies while each side has a pawn that is no rook pawn. */
export function mayBeKnownEnding(status: Status): boolean {
  return (status & 4) !== 0;
}

/** The tables count no moves and know no castling, so a position is probed only just after a capture or a pawn move. */
export function mayBeInTables(status: Status): boolean {
  return (status & 8) !== 0;
}

/** Counts the pieces of the side to move, without its king and pawns. */
export function pieceCount(status: Status): number {
  return (status >> 4) & 15;
}

/** A null move leaves this clock as it is. */
export function halfmoveClock(status: Status): number {
  return (status >> 8) & 255;
}

/** The correction history gives the centipawns to add to the static evaluation, for the side to move. */
export function correction(status: Status): number {
  return status >> 16;
}
