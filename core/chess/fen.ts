import { isUserError, quote, UserError } from '../errors.ts';
import { BLACK, type Color, KING, makePiece, NO_PIECE, parsePiece, pieceLetter, ROOK, WHITE } from './pieces.ts';
import { Position } from './position.ts';
import type { Setup } from './setup.ts';
import {
  FILE_LETTERS,
  fileOf,
  makeSquare,
  NO_SQUARE,
  parseSquare,
  relativeSquare,
  type Square,
  squareName,
} from './squares.ts';

export const START_FEN = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';

export interface FenOptions {
  /**
   * Reads `KQkq` as the outermost rooks, wherever the king stands. Rook-file letters off the corners imply Chess960.
   */
  chess960?: boolean;
  /** This position is overwritten, which saves allocating one. It is left unusable if the FEN is refused. */
  into?: Position;
}

/** Takes four to six fields. Throws a `UserError` that quotes the FEN and names its fault. */
export function parseFen(fen: string, { chess960 = false, into = new Position() }: FenOptions = {}): Position {
  try {
    return into.load(parseSetup(fen, chess960));
  } catch (error) {
    throw isUserError(error) ? new UserError(`invalid FEN ${quote(fen)}: ${error.message}`) : error;
  }
}

function parseSetup(fen: string, chess960: boolean): Setup {
  const fields = fen.trim().split(/\s+/, 7);
  if (fields.length < 4 || fields.length > 6) throw new UserError('it must have four to six fields');
  const [placement, side, castling, enPassant, halfmoveClock = '0', fullmoveNumber = '1'] = fields;
  if (side !== 'w' && side !== 'b') throw new UserError('the side to move must be w or b');
  if (!/^(-|[a-h][1-8])$/.test(enPassant)) throw new UserError('the en passant field must be a square or -');
  const setup: Setup = {
    board: parsePlacement(placement),
    side: side === 'w' ? WHITE : BLACK,
    castlingRooks: [],
    enPassant: parseSquare(enPassant),
    halfmoveClock: parseCounter(halfmoveClock, 'halfmove clock'),
    // Some GUIs count moves from 0.
    fullmoveNumber: Math.max(1, parseCounter(fullmoveNumber, 'move number')),
    chess960,
  };
  if (castling !== '-') addCastlingRooks(setup, castling);
  return setup;
}

function parseCounter(text: string, name: string): number {
  if (!/^\d{1,4}$/.test(text)) throw new UserError(`the ${name} must be a number from 0 to 9999`);
  return Number(text);
}

const ZERO = '0'.charCodeAt(0);
const PIECE_BY_CHAR_CODE = Uint8Array.from({ length: 128 }, (_, code) => parsePiece(String.fromCharCode(code)));

function parsePlacement(placement: string): Uint8Array {
  const rows = placement.split('/', 9);
  if (rows.length !== 8) throw new UserError('the board must have eight ranks');
  const board = new Uint8Array(64);
  for (let rank = 7; rank >= 0; rank--) {
    let file = 0;
    const row = rows[7 - rank];
    for (let at = 0; at < row.length; at++) {
      const code = row.charCodeAt(at);
      if (PIECE_BY_CHAR_CODE[code]) board[makeSquare(file++, rank)] = PIECE_BY_CHAR_CODE[code];
      else if (code > ZERO && code <= ZERO + 8) file += code - ZERO;
      else throw new UserError(`${quote([...row.slice(at, at + 2)][0])} is not a piece`);
    }
    if (file !== 8) throw new UserError(`rank ${rank + 1} has ${file} squares`);
  }
  return board;
}

function addCastlingRooks(setup: Setup, field: string): void {
  if (!/^[KQA-Hkqa-h]{1,4}$/.test(field)) throw new UserError('the castling field must be like KQkq, HAha or -');
  const { board, chess960 } = setup;
  for (const letter of field) {
    const name = letter.toLowerCase();
    const color = letter === name ? BLACK : WHITE;
    if (name === 'k' || name === 'q') {
      const corner = relativeSquare(color, name === 'k' ? 7 : 0);
      const rook = chess960 ? outermostRook(board, color, corner) : corner;
      if (board[rook] === makePiece(color, ROOK)) setup.castlingRooks.push(rook);
      continue;
    }
    const rook = relativeSquare(color, FILE_LETTERS.indexOf(name));
    if (board[rook] !== makePiece(color, ROOK)) continue;
    setup.castlingRooks.push(rook);
    if (fileOf(rook) % 7 !== 0 || board[relativeSquare(color, 4)] !== makePiece(color, KING)) setup.chess960 = true;
  }
}

/** Returns the square of the first rook between a corner and the king, or `NO_SQUARE`. */
function outermostRook(board: Uint8Array, color: Color, corner: Square): Square {
  const inwards = fileOf(corner) === 0 ? 1 : -1;
  for (let square = corner; square !== (corner ^ 7); square += inwards) {
    if (board[square] === makePiece(color, KING)) break;
    if (board[square] === makePiece(color, ROOK)) return square;
  }
  return NO_SQUARE;
}

/** The FEN names an en passant square only if the capture is legal. In Chess960, castling rights are rook files. */
export function makeFen(position: Position): string {
  const side = position.side === WHITE ? 'w' : 'b';
  const enPassant = position.enPassant === NO_SQUARE ? '-' : squareName(position.enPassant);
  const counters = `${position.halfmoveClock} ${position.fullmoveNumber}`;
  return `${makePlacement(position.board)} ${side} ${makeCastling(position)} ${enPassant} ${counters}`;
}

function makePlacement(board: Uint8Array): string {
  let text = '';
  for (let rank = 7; rank >= 0; rank--) {
    let gap = 0;
    for (let file = 0; file < 8; file++) {
      const piece = board[makeSquare(file, rank)];
      if (piece !== NO_PIECE) text += `${gap || ''}${pieceLetter(piece)}`;
      gap = piece === NO_PIECE ? gap + 1 : 0;
    }
    text += `${gap || ''}${rank > 0 ? '/' : ''}`;
  }
  return text;
}

function makeCastling({ castling, castlingRooks, chess960 }: Position): string {
  let text = '';
  for (let right = 0; right < 4; right++) {
    if ((castling & (1 << right)) === 0) continue;
    const letter = chess960 ? FILE_LETTERS[fileOf(castlingRooks[right])] : 'kq'[right & 1];
    text += right < 2 ? letter.toUpperCase() : letter;
  }
  return text || '-';
}
