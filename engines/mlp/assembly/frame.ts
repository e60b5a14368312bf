import {
  CASTLING,
  castledKingSquare,
  castledRookSquare,
  EN_PASSANT,
  enPassantVictim,
  isPromotion,
  KING,
  makePiece,
  moveFrom,
  moveKind,
  moveTo,
  NO_MOVE,
  NO_PIECE,
  NORMAL,
  promotionType,
  typeOf,
} from '../../../core/chess/assembly/codes';
import { materialValues, rowBytes, views } from './layout';

/** A frame's accumulators, White's and then Black's, start this many bytes into it. */
const HEADER_BYTES = 128;

/** A piece on a square is packed as `piece << 6 | square`. It stands for no change if the piece is `NO_PIECE`. */
export function pieceSquare(piece: i32, square: i32): i32 {
  return (piece << 6) | square;
}

export function frameAt(first: usize, index: i32): Frame {
  return changetype<Frame>(first + index * (HEADER_BYTES + 2 * rowBytes));
}

function materialValue(piece: i32): i32 {
  return load<i32>(materialValues + (piece << 2));
}

/** A frame holds a board and its two accumulators, which are the first layer's sums from each side's perspective. */
@unmanaged
export class Frame {
  // These four vectors are the mailbox, which has a byte for each square.
  private ranks12: v128;
  private ranks34: v128;
  private ranks56: v128;
  private ranks78: v128;
  private whiteView: i32;
  private blackView: i32;
  side: i32;
  pieceCount: i32;
  /** White is this many centipawns of material ahead. */
  material: i32;
  /** Bit `1 << perspective` is set for each accumulator that is up to date. */
  computed: i32;
  // The move into the frame changed these pieces (dirty pieces). Castling captures its rook, and adds it too.
  added: i32;
  removed: i32;
  captured: i32;
  alsoAdded: i32;

  @inline get parent(): Frame {
    return frameAt(changetype<usize>(this), -1);
  }

  @inline pieceOn(square: i32): i32 {
    return load<u8>(changetype<usize>(this) + square);
  }

  @inline setPiece(square: i32, piece: i32): void {
    store<u8>(changetype<usize>(this) + square, piece);
  }

  /** A view is a king bucket and a mirroring, as in core/encoding/piece-square.ts. */
  @inline view(perspective: i32): i32 {
    return load<i32>(changetype<usize>(this) + (perspective << 2), offsetof<Frame>('whiteView'));
  }

  @inline accumulator(perspective: i32): usize {
    return changetype<usize>(this) + HEADER_BYTES + perspective * rowBytes;
  }

  /** Gives the squares on which the two boards differ. */
  @inline differences(other: Frame): u64 {
    const low = differing(this.ranks12, other.ranks12) | (differing(this.ranks34, other.ranks34) << 16);
    return low | (differing(this.ranks56, other.ranks56) << 32) | (differing(this.ranks78, other.ranks78) << 48);
  }

  @inline copyBoard(other: Frame): void {
    this.ranks12 = other.ranks12;
    this.ranks34 = other.ranks34;
    this.ranks56 = other.ranks56;
    this.ranks78 = other.ranks78;
  }

  /** Makes this the root, once the host has written its mailbox. */
  start(side: i32): void {
    this.side = side;
    this.pieceCount = 0;
    this.material = 0;
    this.computed = 0;
    for (let square = 0; square < 64; square++) {
      const piece = this.pieceOn(square);
      this.pieceCount += i32(piece !== NO_PIECE);
      this.material += materialValue(piece);
      if (typeOf(piece) === KING) this.placeKing(piece >> 3, square);
    }
  }

  @inline follow(parent: Frame, move: i32): void {
    const us = parent.side;
    this.copyBoard(parent);
    this.whiteView = parent.whiteView;
    this.blackView = parent.blackView;
    this.side = us ^ 1;
    this.computed = 0;
    this.alsoAdded = 0;

    const from = moveFrom(move);
    const to = moveTo(move);
    const kind = moveKind(move);
    const victimSquare = select(enPassantVictim(to), to, kind === EN_PASSANT);
    const piece = select(parent.pieceOn(from), NO_PIECE, move !== NO_MOVE);
    const victim = select(parent.pieceOn(victimSquare), NO_PIECE, move !== NO_MOVE);
    const landed = select(makePiece(us, promotionType(move)), piece, isPromotion(move));
    const landing = kind === CASTLING ? castledKingSquare(from, to) : to;
    this.removed = pieceSquare(piece, from);
    this.captured = pieceSquare(victim, victimSquare);
    this.added = pieceSquare(landed, landing);
    const lost = select(NO_PIECE, victim, kind === CASTLING);
    this.pieceCount = parent.pieceCount - i32(lost !== NO_PIECE);
    this.material = parent.material + materialValue(landed) - materialValue(piece) - materialValue(lost);
    if (move === NO_MOVE) return;

    this.setPiece(from, NO_PIECE);
    this.setPiece(victimSquare, NO_PIECE);
    this.setPiece(landing, landed);
    if (typeOf(piece) !== KING) return;
    this.placeKing(us, landing);
    if (kind === NORMAL) return;
    this.setPiece(castledRookSquare(from, to), victim);
    this.alsoAdded = pieceSquare(victim, castledRookSquare(from, to));
  }

  private placeKing(color: i32, square: i32): void {
    const view = load<i32>(views + ((square ^ (56 * color)) << 2));
    store<i32>(changetype<usize>(this) + (color << 2), view, offsetof<Frame>('whiteView'));
  }
}

function differing(a: v128, b: v128): u64 {
  return u64(i8x16.bitmask(i8x16.ne(a, b)));
}
