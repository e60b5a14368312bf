import { UserError } from '../errors.ts';
import {
  ATTACKS,
  bishopAttacks,
  diagonalsFrom,
  kingAttacks,
  knightAttacks,
  pawnAttacks,
  rookAttacks,
  straightsFrom,
} from './attacks.ts';
import { BIT_HI, BIT_LO, countBits, lowestSquare } from './bitboard.ts';
import { castledKingSquare, castledRookSquare, castlingRight } from './castling.ts';
import {
  CASTLING,
  EN_PASSANT,
  isPromotion,
  type Move,
  moveFrom,
  moveKind,
  moveTo,
  NO_MOVE,
  promotionType,
} from './move.ts';
import {
  BISHOP,
  BLACK,
  type Color,
  colorName,
  colorOf,
  KING,
  KNIGHT,
  makePiece,
  NO_PIECE,
  PAWN,
  PIECE_CODES,
  type Piece,
  type PieceType,
  QUEEN,
  ROOK,
  typeOf,
  WHITE,
} from './pieces.ts';
import { checkMaterial, type Setup } from './setup.ts';
import { fileOf, NO_SQUARE, pawnStep, relativeRank, type Square } from './squares.ts';
import { BLACK_TO_MOVE_KEY, castlingKey, enPassantKey, KEYS, pieceKey } from './zobrist.ts';

// The history saves these fields for each move played, so that `undo` can restore them.
const SAVED_KEY_LO = 0;
const SAVED_KEY_HI = 1;
const SAVED_MOVE = 2;
const SAVED_CAPTURE = 3;
const SAVED_CASTLING = 4;
const SAVED_EN_PASSANT = 5;
const SAVED_HALFMOVE_CLOCK = 6;
const SAVED_IN_CHECK = 7;
const SAVED_SIZE = 8;

/** This pseudo piece type stands for all of a side's pieces. */
export const ANY_PIECE: PieceType = 0;

/** Returns the index of a bitboard in `Position.bitboards`. */
export function bitboardOf(color: Color, type: PieceType): number {
  return (color << 4) | (type << 1);
}

/**
 * Holds a legal position and the moves that led to it. A position changes in place, and allocates only when a game
 * outgrows its history. Fields are public so that hot loops can read them; only this class writes them.
 */
export class Position {
  /** The mailbox holds the piece on each square. */
  readonly board = new Uint8Array(64);
  /** `bitboardOf` gives the index into this array. */
  readonly bitboards = new Int32Array(2 * PIECE_CODES);
  side: Color = WHITE;
  /** Bit `1 << right` is set for each castling right that remains. */
  castling = 0;
  /** Each castling right that remains has its rook's square here. */
  readonly castlingRooks = new Uint8Array(4);
  /** The square is set only when the capture is legal, so that equal positions have equal keys. */
  enPassant: Square = NO_SQUARE;
  halfmoveClock = 0;
  fullmoveNumber = 1;
  chess960 = false;
  inCheck = false;
  keyLo = 0;
  keyHi = 0;
  /** Counts the plies played since `load`. */
  ply = 0;

  /** Each square has a mask of the castling rights that end when a move leaves or reaches it. */
  private readonly rightsLostAt = new Uint8Array(64);
  private history = new Int32Array(16 * SAVED_SIZE);

  /** Replaces this position. Drops castling and en passant rights that cannot hold, and refuses an impossible board. */
  load(setup: Setup): this {
    checkMaterial(setup.board);
    this.board.fill(NO_PIECE);
    this.bitboards.fill(0);
    this.keyLo = this.keyHi = this.ply = 0;
    for (let square = 0; square < 64; square++) {
      if (setup.board[square] !== NO_PIECE) this.putPiece(setup.board[square], square);
    }
    this.side = setup.side;
    this.halfmoveClock = setup.halfmoveClock;
    this.fullmoveNumber = setup.fullmoveNumber;
    this.chess960 = setup.chess960;
    if (this.isKingAttacked(this.side ^ 1)) {
      throw new UserError(`${colorName(this.side ^ 1)} is in check, but ${colorName(this.side)} is to move`);
    }
    this.inCheck = this.isKingAttacked(this.side);

    this.castling = 0;
    this.rightsLostAt.fill(0);
    for (const rook of setup.castlingRooks) this.grantCastling(rook);
    const canTake = this.followsDoublePush(setup.enPassant) && this.canTakeEnPassant(setup.enPassant);
    this.enPassant = canTake ? setup.enPassant : NO_SQUARE;

    this.toggleKey(castlingKey(this.castling));
    this.toggleKey(enPassantKey(this.enPassant));
    if (this.side === BLACK) this.toggleKey(BLACK_TO_MOVE_KEY);
    return this;
  }

  /** Returns a snapshot without the history. */
  toSetup(): Setup {
    return {
      board: this.board.slice(),
      side: this.side,
      castlingRooks: [...this.castlingRooks].filter((_, right) => this.castling & (1 << right)),
      enPassant: this.enPassant,
      halfmoveClock: this.halfmoveClock,
      fullmoveNumber: this.fullmoveNumber,
      chess960: this.chess960,
    };
  }

  get occupiedLo(): number {
    return this.bitboards[0] | this.bitboards[16];
  }

  get occupiedHi(): number {
    return this.bitboards[1] | this.bitboards[17];
  }

  /** Counts the pieces of both sides, including kings and pawns. */
  get pieceCount(): number {
    return countBits(this.occupiedLo) + countBits(this.occupiedHi);
  }

  kingSquare(color: Color): Square {
    const at = bitboardOf(color, KING);
    return lowestSquare(this.bitboards[at], this.bitboards[at + 1]);
  }

  count(color: Color, type: PieceType): number {
    const at = bitboardOf(color, type);
    return countBits(this.bitboards[at]) + countBits(this.bitboards[at + 1]);
  }

  /** Returns the type of the piece that a move would capture, or 0. */
  victimOf(move: Move): PieceType {
    const kind = moveKind(move);
    if (kind === EN_PASSANT) return PAWN;
    return kind === CASTLING ? NO_PIECE : typeOf(this.board[moveTo(move)]);
  }

  /** Returns the move played `pliesAgo` (1 is the last move), or `NO_MOVE` for a null move or beyond the history. */
  pastMove(pliesAgo: number): Move {
    return pliesAgo > this.ply ? NO_MOVE : this.history[(this.ply - pliesAgo) * SAVED_SIZE + SAVED_MOVE];
  }

  /** Returns the type of the piece captured `pliesAgo`, or 0. That ply must be within the history. */
  pastVictim(pliesAgo: number): PieceType {
    if (moveKind(this.pastMove(pliesAgo)) === CASTLING) return NO_PIECE;
    return typeOf(this.history[(this.ply - pliesAgo) * SAVED_SIZE + SAVED_CAPTURE]);
  }

  /** That ply must be within the history. */
  pastKeyLo(pliesAgo: number): number {
    return this.history[(this.ply - pliesAgo) * SAVED_SIZE + SAVED_KEY_LO];
  }

  /** Tells whether the same position occurred `pliesAgo`. That ply must be within the history. */
  stoodBefore(pliesAgo: number): boolean {
    const saved = (this.ply - pliesAgo) * SAVED_SIZE;
    return this.history[saved + SAVED_KEY_LO] === this.keyLo && this.history[saved + SAVED_KEY_HI] === this.keyHi;
  }

  /** Tells whether `by` would attack a square with the given occupancy, if its piece on `captured` were gone. */
  isAttacked(square: Square, by: Color, occupiedLo: number, occupiedHi: number, captured: Square): boolean {
    const sets = this.bitboards;
    const attackers = bitboardOf(by, ANY_PIECE);
    const aliveLo = ~BIT_LO[captured];
    const aliveHi = ~BIT_HI[captured];

    const pawn = pawnAttacks(by ^ 1, square);
    const knight = knightAttacks(square);
    const king = kingAttacks(square);
    const leapersLo =
      (ATTACKS[pawn] & sets[attackers + 2 * PAWN]) |
      (ATTACKS[knight] & sets[attackers + 2 * KNIGHT]) |
      (ATTACKS[king] & sets[attackers + 2 * KING]);
    const leapersHi =
      (ATTACKS[pawn + 1] & sets[attackers + 2 * PAWN + 1]) |
      (ATTACKS[knight + 1] & sets[attackers + 2 * KNIGHT + 1]) |
      (ATTACKS[king + 1] & sets[attackers + 2 * KING + 1]);
    if (((leapersLo & aliveLo) | (leapersHi & aliveHi)) !== 0) return true;

    // The empty-board tables are small and stay in the CPU's cache, so they are consulted before the magic tables.
    const queensLo = sets[attackers + 2 * QUEEN];
    const queensHi = sets[attackers + 2 * QUEEN + 1];
    const diagonals = diagonalsFrom(square);
    const bishopsLo = (sets[attackers + 2 * BISHOP] | queensLo) & aliveLo & ATTACKS[diagonals];
    const bishopsHi = (sets[attackers + 2 * BISHOP + 1] | queensHi) & aliveHi & ATTACKS[diagonals + 1];
    if ((bishopsLo | bishopsHi) !== 0) {
      const seen = bishopAttacks(square, occupiedLo, occupiedHi);
      if (((ATTACKS[seen] & bishopsLo) | (ATTACKS[seen + 1] & bishopsHi)) !== 0) return true;
    }
    const straights = straightsFrom(square);
    const rooksLo = (sets[attackers + 2 * ROOK] | queensLo) & aliveLo & ATTACKS[straights];
    const rooksHi = (sets[attackers + 2 * ROOK + 1] | queensHi) & aliveHi & ATTACKS[straights + 1];
    if ((rooksLo | rooksHi) === 0) return false;
    const seen = rookAttacks(square, occupiedLo, occupiedHi);
    return ((ATTACKS[seen] & rooksLo) | (ATTACKS[seen + 1] & rooksHi)) !== 0;
  }

  /**
   * Tells whether the mover's king is safe after a piece moves between two squares and any piece on `captured` is gone.
   */
  isKingSafeAfter(from: Square, to: Square, captured: Square): boolean {
    const king = this.kingSquare(this.side);
    const occupiedLo = (this.occupiedLo & ~BIT_LO[from] & ~BIT_LO[captured]) | BIT_LO[to];
    const occupiedHi = (this.occupiedHi & ~BIT_HI[from] & ~BIT_HI[captured]) | BIT_HI[to];
    return !this.isAttacked(king === from ? to : king, this.side ^ 1, occupiedLo, occupiedHi, captured);
  }

  /** Tells whether the piece on `from` is a pawn that can legally capture en passant on `target`. */
  canTakeEnPassantFrom(from: Square, target: Square): boolean {
    const victim = target - pawnStep(this.side);
    return (
      from >> 3 === victim >> 3 &&
      Math.abs(from - victim) === 1 &&
      this.board[from] === makePiece(this.side, PAWN) &&
      this.isKingSafeAfter(from, target, victim)
    );
  }

  /** The move must be legal. */
  play(move: Move): void {
    const us = this.side;
    const from = moveFrom(move);
    const to = moveTo(move);
    const kind = moveKind(move);
    const piece = this.board[from];
    const victimSquare = kind === EN_PASSANT ? to - pawnStep(us) : to;
    const victim = this.board[victimSquare];
    this.save(move, victim);

    this.removePiece(piece, from);
    if (victim !== NO_PIECE) this.removePiece(victim, victimSquare);
    if (kind === CASTLING) {
      this.putPiece(piece, castledKingSquare(from, to));
      this.putPiece(victim, castledRookSquare(from, to));
    } else {
      this.putPiece(isPromotion(move) ? makePiece(us, promotionType(move)) : piece, to);
    }

    const isPawn = typeOf(piece) === PAWN;
    this.halfmoveClock = isPawn || (victim !== NO_PIECE && kind !== CASTLING) ? 0 : this.halfmoveClock + 1;
    const rightsLost = this.castling & (this.rightsLostAt[from] | this.rightsLostAt[to]);
    if (rightsLost !== 0) {
      this.toggleKey(castlingKey(this.castling));
      this.castling ^= rightsLost;
      this.toggleKey(castlingKey(this.castling));
    }
    this.switchSide();
    if (isPawn && (from ^ to) === 16 && this.canTakeEnPassant((from + to) >> 1)) this.setEnPassant((from + to) >> 1);
    this.inCheck = this.isKingAttacked(us ^ 1);
  }

  /** Plays the null move, which `undo` takes back like any other move. The side to move must not be in check. */
  makeNullMove(): void {
    this.save(NO_MOVE, NO_PIECE);
    // No repetition may be counted across a null move.
    this.halfmoveClock = 0;
    this.switchSide();
  }

  undo(): void {
    const history = this.history;
    const saved = --this.ply * SAVED_SIZE;
    const move = history[saved + SAVED_MOVE];
    const us = this.side ^ 1;
    if (move !== NO_MOVE) this.restorePieces(us, move, history[saved + SAVED_CAPTURE]);
    this.side = us;
    this.fullmoveNumber -= us;
    this.keyLo = history[saved + SAVED_KEY_LO];
    this.keyHi = history[saved + SAVED_KEY_HI];
    this.castling = history[saved + SAVED_CASTLING];
    this.enPassant = history[saved + SAVED_EN_PASSANT];
    this.halfmoveClock = history[saved + SAVED_HALFMOVE_CLOCK];
    this.inCheck = history[saved + SAVED_IN_CHECK] !== 0;
  }

  private restorePieces(us: Color, move: Move, victim: Piece): void {
    const from = moveFrom(move);
    const to = moveTo(move);
    const kind = moveKind(move);
    const landing = kind === CASTLING ? castledKingSquare(from, to) : to;
    const piece = this.board[landing];
    this.toggleSquare(piece, landing, NO_PIECE);
    if (kind === CASTLING) this.toggleSquare(victim, castledRookSquare(from, to), NO_PIECE);
    if (victim !== NO_PIECE) this.toggleSquare(victim, kind === EN_PASSANT ? to - pawnStep(us) : to, victim);
    const mover = isPromotion(move) ? makePiece(us, PAWN) : piece;
    this.toggleSquare(mover, from, mover);
  }

  private save(move: Move, victim: Piece): void {
    const saved = this.ply++ * SAVED_SIZE;
    if (saved === this.history.length) this.reserve(this.ply);
    const history = this.history;
    history[saved + SAVED_KEY_LO] = this.keyLo;
    history[saved + SAVED_KEY_HI] = this.keyHi;
    history[saved + SAVED_MOVE] = move;
    history[saved + SAVED_CAPTURE] = victim;
    history[saved + SAVED_CASTLING] = this.castling;
    history[saved + SAVED_EN_PASSANT] = this.enPassant;
    history[saved + SAVED_HALFMOVE_CLOCK] = this.halfmoveClock;
    history[saved + SAVED_IN_CHECK] = this.inCheck ? 1 : 0;
  }

  /** Makes room for this many more moves, so that playing them allocates nothing. */
  reserve(plies: number): void {
    const size = (this.ply + plies) * SAVED_SIZE;
    if (size <= this.history.length) return;
    const history = new Int32Array(size);
    history.set(this.history);
    this.history = history;
  }

  private switchSide(): void {
    if (this.enPassant !== NO_SQUARE) this.setEnPassant(NO_SQUARE);
    this.fullmoveNumber += this.side;
    this.side ^= 1;
    this.toggleKey(BLACK_TO_MOVE_KEY);
  }

  private setEnPassant(square: Square): void {
    this.toggleKey(enPassantKey(this.enPassant));
    this.enPassant = square;
    this.toggleKey(enPassantKey(square));
  }

  private putPiece(piece: Piece, square: Square): void {
    this.toggleSquare(piece, square, piece);
    this.toggleKey(pieceKey(piece, square));
  }

  private removePiece(piece: Piece, square: Square): void {
    this.toggleSquare(piece, square, NO_PIECE);
    this.toggleKey(pieceKey(piece, square));
  }

  private toggleSquare(piece: Piece, square: Square, occupant: Piece): void {
    const half = square >> 5;
    this.bitboards[(piece << 1) | half] ^= 1 << square;
    this.bitboards[((piece & 8) << 1) | half] ^= 1 << square;
    this.board[square] = occupant;
  }

  private toggleKey(key: number): void {
    this.keyLo ^= KEYS[key];
    this.keyHi ^= KEYS[key + 1];
  }

  private isKingAttacked(color: Color): boolean {
    return this.isAttacked(this.kingSquare(color), color ^ 1, this.occupiedLo, this.occupiedHi, NO_SQUARE);
  }

  private canTakeEnPassant(target: Square): boolean {
    const victim = target - pawnStep(this.side);
    return this.canTakeEnPassantFrom(victim - 1, target) || this.canTakeEnPassantFrom(victim + 1, target);
  }

  /** Tells whether an enemy pawn can just have passed over `target` with a double push. */
  private followsDoublePush(target: Square): boolean {
    const step = pawnStep(this.side);
    return (
      target !== NO_SQUARE &&
      relativeRank(this.side, target) === 5 &&
      this.board[target - step] === makePiece(this.side ^ 1, PAWN) &&
      this.board[target] === NO_PIECE &&
      this.board[target + step] === NO_PIECE
    );
  }

  private grantCastling(rook: Square): void {
    if (typeOf(this.board[rook]) !== ROOK) return;
    const color = colorOf(this.board[rook]);
    const king = this.kingSquare(color);
    if (relativeRank(color, rook) !== 0 || relativeRank(color, king) !== 0) return;
    if (!this.chess960 && (fileOf(king) !== 4 || fileOf(rook) % 7 !== 0)) return;
    const right = castlingRight(color, king, rook);
    if (this.castling & (1 << right)) return;
    this.castling |= 1 << right;
    this.castlingRooks[right] = rook;
    this.rightsLostAt[rook] |= 1 << right;
    this.rightsLostAt[king] |= 1 << right;
  }
}
