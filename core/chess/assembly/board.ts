import {
  between,
  bishopAttacks,
  bit,
  diagonalsFrom,
  hasSeveral,
  kingAttacks,
  knightAttacks,
  lowest,
  pawnAttacks,
  rookAttacks,
  straightsFrom,
} from './attacks';
import {
  BLACK,
  CASTLING,
  castledKingSquare,
  castledRookSquare,
  colorOf,
  EN_PASSANT,
  enPassantVictim,
  isPromotion,
  makePiece,
  moveFrom,
  moveKind,
  moveTo,
  NO_PIECE,
  NO_SQUARE,
  NOISY,
  NORMAL,
  PAWN,
  promotionType,
  typeOf,
  WHITE,
} from './codes';
import { castlingKey, enPassantKey, pieceKeys, SIDE_KEY } from './zobrist';

/** Each square has a mask of the castling rights that end when a move leaves or reaches it. */
const RIGHTS_LOST_AT = memory.data(64);
const CASTLING_ROOKS = memory.data(4);

/** Rights 0 to 3 are White kingside, White queenside, Black kingside and Black queenside. */
export function castlingRook(right: i32): i32 {
  return load<u8>(right, CASTLING_ROOKS);
}

/** A move is made on a copy of the board (copy-make), so that nothing needs to be taken back. */
@unmanaged
export class Board {
  // These four vectors are the mailbox, which has a byte for each square.
  private ranks12: v128;
  private ranks34: v128;
  private ranks56: v128;
  private ranks78: v128;
  pawns: u64;
  knights: u64;
  bishops: u64;
  rooks: u64;
  queens: u64;
  kings: u64;
  private white: u64;
  private black: u64;
  key: u64;
  partialKeys: u64;
  /** These pieces give check to the side to move. */
  checkers: u64;
  /** These pieces of the side to move are pinned to their king. */
  pinned: u64;
  side: i32;
  /** Bit `1 << right` is set for each castling right that remains. */
  castling: i32;
  /** The square is set only when the capture is legal, so that equal positions have equal keys. */
  enPassant: i32;
  /** A null move leaves this clock as it is. */
  halfmoveClock: i32;
  /** The position may repeat one of at most this many plies ago. No repetition is counted across a null move. */
  reversiblePlies: i32;

  @inline pieceOn(square: i32): i32 {
    return load<u8>(changetype<usize>(this) + square);
  }

  @inline ofType(type: i32): u64 {
    return load<u64>(changetype<usize>(this) + (type << 3), offsetof<Board>('pawns') - 8);
  }

  @inline ofColor(color: i32): u64 {
    return load<u64>(changetype<usize>(this) + (color << 3), offsetof<Board>('white'));
  }

  @inline get occupied(): u64 {
    return this.white | this.black;
  }

  @inline get diagonalSliders(): u64 {
    return this.bishops | this.queens;
  }

  @inline get straightSliders(): u64 {
    return this.rooks | this.queens;
  }

  @inline kingSquare(color: i32): i32 {
    return lowest(this.kings & this.ofColor(color));
  }

  @inline partialKey(which: i32): i32 {
    return load<u16>(changetype<usize>(this) + (which << 1), offsetof<Board>('partialKeys'));
  }

  /** Returns the type of the piece that a move would capture, or 0. */
  @inline victimOf(move: i32): i32 {
    const kind = moveKind(move);
    return select(PAWN, select(NO_PIECE, typeOf(this.pieceOn(moveTo(move))), kind === CASTLING), kind === EN_PASSANT);
  }

  /** Sets a move's `NOISY` bit as it should be. */
  marked(move: i32): i32 {
    return isPromotion(move) || this.victimOf(move) !== NO_PIECE ? move | NOISY : move & ~NOISY;
  }

  /** Gives the pieces of both sides that would attack a square with this occupancy. */
  @inline attackersOf(square: i32, occupied: u64): u64 {
    return (
      (((pawnAttacks(BLACK, square) & this.white) | (pawnAttacks(WHITE, square) & this.black)) & this.pawns) |
      (knightAttacks(square) & this.knights) |
      (kingAttacks(square) & this.kings) |
      (bishopAttacks(square, occupied) & this.diagonalSliders) |
      (rookAttacks(square, occupied) & this.straightSliders)
    );
  }

  /** Tells whether the opponent would attack a square if only the squares of `occupied` had pieces. */
  isAttacked(square: i32, occupied: u64): bool {
    return (this.attackersOf(square, occupied) & this.ofColor(this.side ^ 1) & occupied) !== 0;
  }

  /** Gives the pawns that can legally capture en passant on `target`. */
  enPassantCapturers(target: i32): u64 {
    const king = this.kingSquare(this.side);
    const occupied = this.occupied ^ bit(enPassantVictim(target)) ^ bit(target);
    let capturers = pawnAttacks(this.side ^ 1, target) & this.pawns & this.ofColor(this.side);
    for (let left = capturers; left; left &= left - 1) {
      if (this.isAttacked(king, occupied ^ (left & -left))) capturers ^= left & -left;
    }
    return capturers;
  }

  /** Makes this the board after a legal move on `parent`. */
  @inline follow(parent: Board, move: i32): void {
    const us = parent.side;
    const from = moveFrom(move);
    const to = moveTo(move);
    const piece = parent.pieceOn(from);
    this.copyPieces(parent);
    let keys = v128.xor(parent.keys, this.toggle(piece, from, NO_PIECE));
    if (moveKind(move) === NORMAL) {
      if (move & NOISY) keys = v128.xor(keys, this.toggle(parent.pieceOn(to), to, NO_PIECE));
      keys = v128.xor(keys, this.toggle(piece, to, piece));
    } else keys = v128.xor(keys, this.landSpecialMove(piece, move));

    const isPawn = typeOf(piece) === PAWN;
    const isZeroing = i32(isPawn) | (move & NOISY);
    this.halfmoveClock = select(0, parent.halfmoveClock + 1, isZeroing);
    this.reversiblePlies = select(0, parent.reversiblePlies + 1, isZeroing);
    this.side = us ^ 1;
    this.castling = parent.castling & ~i32(load<u8>(from, RIGHTS_LOST_AT) | load<u8>(to, RIGHTS_LOST_AT));
    const passed = (from + to) >> 1;
    this.enPassant = (from ^ to) === 16 && isPawn && this.enPassantCapturers(passed) ? passed : NO_SQUARE;
    this.keys = v128.xor(keys, i64x2(parent.stateKey ^ this.stateKey ^ SIDE_KEY, 0));
    this.findPinsAndChecks();
  }

  /** Makes this the board after a null move on `parent`, which must not be in check. */
  followNullMove(parent: Board): void {
    this.copyPieces(parent);
    this.halfmoveClock = parent.halfmoveClock;
    this.reversiblePlies = 0;
    this.side = parent.side ^ 1;
    this.castling = parent.castling;
    this.enPassant = NO_SQUARE;
    this.keys = v128.xor(parent.keys, i64x2(enPassantKey(parent.enPassant) ^ SIDE_KEY, 0));
    this.findPinsAndChecks();
  }

  // A position is set up by `clear`, then `put` and `grantCastling`, and then `setTurn`.

  clear(): void {
    memory.fill(changetype<usize>(this), 0, offsetof<Board>());
    memory.fill(RIGHTS_LOST_AT, 0, 64);
  }

  put(piece: i32, square: i32): void {
    this.keys = v128.xor(this.keys, this.toggle(piece, square, piece));
  }

  grantCastling(right: i32, rook: i32): void {
    const king = this.kingSquare(right >> 1);
    this.castling |= 1 << right;
    store<u8>(right, rook, CASTLING_ROOKS);
    store<u8>(rook, i32(1) << right, RIGHTS_LOST_AT);
    store<u8>(king, i32(load<u8>(king, RIGHTS_LOST_AT)) | (1 << right), RIGHTS_LOST_AT);
  }

  setTurn(side: i32, enPassant: i32, halfmoveClock: i32): void {
    this.side = side;
    this.enPassant = enPassant;
    this.halfmoveClock = halfmoveClock;
    this.key ^= this.stateKey ^ (side === WHITE ? 0 : SIDE_KEY);
    this.findPinsAndChecks();
  }

  @inline private get keys(): v128 {
    return v128.load(changetype<usize>(this), offsetof<Board>('key'));
  }

  @inline private set keys(keys: v128) {
    v128.store(changetype<usize>(this), keys, offsetof<Board>('key'));
  }

  @inline private get stateKey(): u64 {
    return castlingKey(this.castling) ^ enPassantKey(this.enPassant);
  }

  @inline private copyPieces(parent: Board): void {
    this.ranks12 = parent.ranks12;
    this.ranks34 = parent.ranks34;
    this.ranks56 = parent.ranks56;
    this.ranks78 = parent.ranks78;
    this.pawns = parent.pawns;
    this.knights = parent.knights;
    this.bishops = parent.bishops;
    this.rooks = parent.rooks;
    this.queens = parent.queens;
    this.kings = parent.kings;
    this.white = parent.white;
    this.black = parent.black;
  }

  /** Puts a piece on a square or takes it off, and returns the change of the keys. */
  @inline private toggle(piece: i32, square: i32, occupant: i32): v128 {
    const at = changetype<usize>(this);
    store<u64>(at + (typeOf(piece) << 3), this.ofType(typeOf(piece)) ^ bit(square), offsetof<Board>('pawns') - 8);
    store<u64>(at + (colorOf(piece) << 3), this.ofColor(colorOf(piece)) ^ bit(square), offsetof<Board>('white'));
    store<u8>(at + square, occupant);
    return pieceKeys(piece, square);
  }

  /** Finishes castling, a capture en passant or a promotion, whose piece has been lifted. Returns the change of the keys. */
  private landSpecialMove(piece: i32, move: i32): v128 {
    const from = moveFrom(move);
    const to = moveTo(move);
    const victimSquare = moveKind(move) === EN_PASSANT ? enPassantVictim(to) : to;
    const victim = this.pieceOn(victimSquare);
    const keys = victim === NO_PIECE ? i64x2.splat(0) : this.toggle(victim, victimSquare, NO_PIECE);
    if (moveKind(move) === CASTLING) {
      const rookKeys = this.toggle(victim, castledRookSquare(from, to), victim);
      return v128.xor(v128.xor(keys, rookKeys), this.toggle(piece, castledKingSquare(from, to), piece));
    }
    const landed = isPromotion(move) ? makePiece(colorOf(piece), promotionType(move)) : piece;
    return v128.xor(keys, this.toggle(landed, to, landed));
  }

  @inline private findPinsAndChecks(): void {
    const king = this.kingSquare(this.side);
    const them = this.ofColor(this.side ^ 1);
    let checkers = ((pawnAttacks(this.side, king) & this.pawns) | (knightAttacks(king) & this.knights)) & them;
    let pinned: u64 = 0;
    const snipers =
      ((diagonalsFrom(king) & this.diagonalSliders) | (straightsFrom(king) & this.straightSliders)) & them;
    for (let left = snipers; left; left &= left - 1) {
      const blockers = between(king, lowest(left)) & this.occupied;
      checkers |= select<u64>(left & -left, 0, blockers === 0);
      pinned |= select<u64>(0, blockers, hasSeveral(blockers));
    }
    this.checkers = checkers;
    this.pinned = pinned & ~them;
  }
}
