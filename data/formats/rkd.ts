/** Rookery's dataset format, `.rkd`: a header, then records of one size, which allows random access. */
import { lowestBit } from '../../core/chess/bitboard.ts';
import { BLACK, KING, makePiece, NO_PIECE, PAWN, type Piece, ROOK, WHITE } from '../../core/chess/pieces.ts';
import type { Position } from '../../core/chess/position.ts';
import type { Setup } from '../../core/chess/setup.ts';
import { NO_SQUARE, pawnStep, rankOf, type Square } from '../../core/chess/squares.ts';
import type { PieceList } from '../../core/encoding/piece-square.ts';
import { UserError } from '../../core/errors.ts';
import { type Labels, scoreFor, type WeightedMove } from '../dataset/sample.ts';

export const FORMAT_VERSION = 1;
export const HEADER_BYTES = 16;
/** The size of a record without a policy. The header may give a larger size. */
export const RECORD_BYTES = 40;
/** Each policy slot holds a move, and its probability in 65,535ths. */
export const POLICY_SLOT_BYTES = 4;
export const MAX_POLICY_SLOTS = 256;
const MAGIC = 'ROOKDATA';

// These are byte offsets in a record. Numbers are little-endian.
const OCCUPANCY = 0;
/** Each occupied square has four bits, in order from a1, low bits first. */
const PIECES = 8;
const SCORE = 24;
const MOVE = 26;
const GAME = 28;
const WHITE_RATING = 32;
const BLACK_RATING = 34;
/** Bits 0-13 hold the move number, and bits 14-15 the result. */
const MOVE_NUMBER_AND_RESULT = 36;
/** Bits 0-13 hold the halfmove clock, and bit 15 is set for Chess960. */
const CLOCK_AND_VARIANT = 38;
const COUNTER_MASK = 0x3fff;

// The four codes that no piece uses carry the rest of the position.
const EN_PASSANT_PAWN = 0;
const WHITE_CASTLING_ROOK = 7;
const BLACK_KING_TO_MOVE = 8;
const BLACK_CASTLING_ROOK = 15;

const SPECIAL_CODES =
  (1 << EN_PASSANT_PAWN) | (1 << WHITE_CASTLING_ROOK) | (1 << BLACK_KING_TO_MOVE) | (1 << BLACK_CASTLING_ROOK);

const NO_SCORE = -32768;
const MAX_SCORE = 32767;
const PROBABILITY_SCALE = 65_535;

export function makeHeader(policySlots = 0): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write(MAGIC, 'latin1');
  header.writeUInt16LE(FORMAT_VERSION, 8);
  header.writeUInt16LE(RECORD_BYTES + policySlots * POLICY_SLOT_BYTES, 10);
  return header;
}

export function recordBytesOf(header: Buffer): number {
  return header.readUInt16LE(10);
}

/** Validates the header against the file's size, and returns the number of records. */
export function checkHeader(header: Buffer, fileBytes: number, name: string): number {
  if (fileBytes < HEADER_BYTES || header.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw new UserError(`${name} is not in Rookery's training format`);
  }
  const version = header.readUInt16LE(8);
  if (version !== FORMAT_VERSION) {
    throw new UserError(`${name} has format version ${version}, and this Rookery reads version ${FORMAT_VERSION}`);
  }
  const slots = (recordBytesOf(header) - RECORD_BYTES) / POLICY_SLOT_BYTES;
  if (!Number.isInteger(slots) || slots < 0 || slots > MAX_POLICY_SLOTS) {
    throw new UserError(`${name} is damaged: its header gives an impossible size of record`);
  }
  const records = (fileBytes - HEADER_BYTES) / recordBytesOf(header);
  if (!Number.isInteger(records)) {
    throw new UserError(`${name} is damaged or cut short: it ends inside a record`);
  }
  return records;
}

const squareCodes = new Uint8Array(64);

/** Returns the piece code of each square, with the four special codes in place. */
function codesOf(position: Position): Uint8Array {
  const { board, side, enPassant, castling, castlingRooks } = position;
  squareCodes.set(board);
  if (side === BLACK) squareCodes[position.kingSquare(BLACK)] = BLACK_KING_TO_MOVE;
  if (enPassant !== NO_SQUARE) squareCodes[enPassant - pawnStep(side)] = EN_PASSANT_PAWN;
  for (let right = 0; castling >> right !== 0; right++) {
    if (castling & (1 << right))
      squareCodes[castlingRooks[right]] = right < 2 ? WHITE_CASTLING_ROOK : BLACK_CASTLING_ROOK;
  }
  return squareCodes;
}

function writeBoard(view: DataView, at: number, position: Position): void {
  const codes = codesOf(position);
  let count = 0;
  let word = 0;
  for (let half = 0; half < 2; half++) {
    const occupied = half === 0 ? position.occupiedLo : position.occupiedHi;
    view.setInt32(at + OCCUPANCY + 4 * half, occupied, true);
    for (let left = occupied; left !== 0; left &= left - 1) {
      word |= codes[32 * half + 31 - Math.clz32(left & -left)] << (4 * (count++ & 7));
      if ((count & 7) !== 0) continue;
      view.setInt32(at + PIECES + (count >> 1) - 4, word, true);
      word = 0;
    }
  }
  for (let rest = count >> 3; rest < 4; rest++, word = 0) view.setInt32(at + PIECES + 4 * rest, word, true);
}

export function writeRecord(view: DataView, at: number, position: Position, labels: Labels): void {
  writeBoard(view, at, position);
  const score = scoreFor(labels);
  const storedScore = score === undefined ? NO_SCORE : Math.max(-MAX_SCORE, Math.min(MAX_SCORE, Math.round(score)));
  view.setInt16(at + SCORE, storedScore, true);
  view.setUint16(at + MOVE, labels.move ?? 0, true);
  view.setUint32(at + GAME, labels.game, true);
  view.setUint16(at + WHITE_RATING, labels.whiteRating ?? 0, true);
  view.setUint16(at + BLACK_RATING, labels.blackRating ?? 0, true);
  view.setUint16(at + MOVE_NUMBER_AND_RESULT, Math.min(position.fullmoveNumber, COUNTER_MASK), true);
  if (labels.result !== undefined) writeResult(view, at, labels.result);
  view.setUint16(
    at + CLOCK_AND_VARIANT,
    Math.min(position.halfmoveClock, COUNTER_MASK) | (position.chess960 ? 0x8000 : 0),
    true,
  );
}

/** The result is from White's view. */
export function writeResult(view: DataView, at: number, result: number): void {
  const moveNumber = view.getUint16(at + MOVE_NUMBER_AND_RESULT, true) & COUNTER_MASK;
  view.setUint16(at + MOVE_NUMBER_AND_RESULT, moveNumber | ((result + 2) << 14), true);
}

/** Overwrites `setup`, so that a reader of millions of records need not allocate. */
export function readSetup(view: DataView, at: number, setup: Setup): Setup {
  setup.board.fill(NO_PIECE);
  setup.side = WHITE;
  setup.enPassant = NO_SQUARE;
  if (setup.castlingRooks.length > 0) setup.castlingRooks = [];
  let count = 0;
  for (let half = 0; half < 2; half++) {
    for (let left = view.getInt32(at + OCCUPANCY + 4 * half, true); left !== 0 && count < 32; left &= left - 1) {
      const square = 32 * half + 31 - Math.clz32(left & -left);
      const code = (view.getUint8(at + PIECES + (count >> 1)) >> (4 * (count++ & 1))) & 15;
      setup.board[square] = (SPECIAL_CODES >> code) & 1 ? decodePiece(code, square, setup) : code;
    }
  }
  const clockAndVariant = view.getUint16(at + CLOCK_AND_VARIANT, true);
  setup.halfmoveClock = clockAndVariant & COUNTER_MASK;
  setup.chess960 = clockAndVariant >= 0x8000;
  setup.fullmoveNumber = view.getUint16(at + MOVE_NUMBER_AND_RESULT, true) & COUNTER_MASK;
  return setup;
}

/** The index is a square's code. The colour of a pawn that may be taken en passant depends on its square. */
const PIECE_OF_CODE = Uint8Array.from({ length: 16 }, (_, code) => code)
  .with(WHITE_CASTLING_ROOK, makePiece(WHITE, ROOK))
  .with(BLACK_KING_TO_MOVE, makePiece(BLACK, KING))
  .with(BLACK_CASTLING_ROOK, makePiece(BLACK, ROOK));

/** Reads only the pieces and the side to move, which is several times as fast as `readSetup`. */
export function readPieceList(view: DataView, at: number, list: PieceList): void {
  const { pieces, squares } = list;
  let count = 0;
  let codesSeen = 0;
  for (let half = 0; half < 2; half++) {
    for (let left = view.getInt32(at + OCCUPANCY + 4 * half, true); left !== 0 && count < 32; left &= left - 1) {
      const code = (view.getUint8(at + PIECES + (count >> 1)) >> (4 * (count & 1))) & 15;
      codesSeen |= 1 << code;
      pieces[count] = code === EN_PASSANT_PAWN ? makePiece(half, PAWN) : PIECE_OF_CODE[code];
      squares[count++] = 32 * half + lowestBit(left);
    }
  }
  list.count = count;
  list.side = (codesSeen >> BLACK_KING_TO_MOVE) & 1;
}

function decodePiece(code: number, square: Square, setup: Setup): Piece {
  switch (code) {
    case EN_PASSANT_PAWN: {
      const color = rankOf(square) === 3 ? WHITE : BLACK;
      setup.enPassant = square - pawnStep(color);
      return makePiece(color, PAWN);
    }
    case BLACK_KING_TO_MOVE:
      setup.side = BLACK;
      return makePiece(BLACK, KING);
    default:
      setup.castlingRooks.push(square);
      return makePiece(code === WHITE_CASTLING_ROOK ? WHITE : BLACK, ROOK);
  }
}

export function readScore(view: DataView, at: number): number | undefined {
  const score = view.getInt16(at + SCORE, true);
  return score === NO_SCORE ? undefined : score;
}

export function readGame(view: DataView, at: number): number {
  return view.getUint32(at + GAME, true);
}

export function readResult(view: DataView, at: number): number | undefined {
  const resultCode = view.getUint16(at + MOVE_NUMBER_AND_RESULT, true) >> 14;
  return resultCode === 0 ? undefined : resultCode - 2;
}

export function readLabels(view: DataView, at: number): Labels {
  return {
    score: readScore(view, at),
    move: view.getUint16(at + MOVE, true) || undefined,
    result: readResult(view, at),
    whiteRating: view.getUint16(at + WHITE_RATING, true) || undefined,
    blackRating: view.getUint16(at + BLACK_RATING, true) || undefined,
    game: readGame(view, at),
  };
}

export function eraseRatings(view: DataView, at: number): void {
  view.setUint16(at + WHITE_RATING, 0);
  view.setUint16(at + BLACK_RATING, 0);
}

/** Fills the slots after the record at `at` with the likeliest moves. */
export function writePolicy(view: DataView, at: number, slots: number, policy: readonly WeightedMove[] = []): void {
  for (let slot = 0, to = at + RECORD_BYTES; slot < slots; slot++, to += POLICY_SLOT_BYTES) {
    view.setUint16(to, policy[slot]?.move ?? 0, true);
    view.setUint16(to + 2, Math.round(PROBABILITY_SCALE * (policy[slot]?.probability ?? 0)), true);
  }
}

export function readPolicy(view: DataView, at: number, recordBytes: number): WeightedMove[] | undefined {
  let policy: WeightedMove[] | undefined;
  for (let from = at + RECORD_BYTES; from < at + recordBytes; from += POLICY_SLOT_BYTES) {
    const move = view.getUint16(from, true);
    if (move === 0) break;
    policy ??= [];
    policy.push({ move, probability: view.getUint16(from + 2, true) / PROBABILITY_SCALE });
  }
  return policy;
}
