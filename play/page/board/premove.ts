import { BISHOP, colorOf, KING, KNIGHT, makePiece, PAWN, ROOK, typeOf, WHITE } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { fileOf, rankOf, type Square } from '../../../core/chess/squares.ts';

/** Lists the squares to which a piece might go after the opponent's move, which can open any line or capture anything. */
export function premoveTargets({ board, castling, chess960 }: Position, from: Square): Square[] {
  const [color, type] = [colorOf(board[from]), typeOf(board[from])];
  const mayCastle = (castling & (3 << (2 * color))) !== 0;
  return [...board.keys()].filter((to) => {
    const [across, ahead] = [
      Math.abs(fileOf(to) - fileOf(from)),
      (rankOf(to) - rankOf(from)) * (color === WHITE ? 1 : -1),
    ];
    const [isStraight, isDiagonal] = [across * ahead === 0, across === Math.abs(ahead)];
    if (to === from) return false;
    if (type === PAWN)
      return ahead === 1 ? across <= 1 : ahead === 2 && across === 0 && rankOf(from) === (color === WHITE ? 1 : 6);
    if (type === KNIGHT) return across * Math.abs(ahead) === 2;
    if (type !== KING) return (type !== BISHOP && isStraight) || (type !== ROOK && isDiagonal);
    const castles = mayCastle && ahead === 0 && (board[to] === makePiece(color, ROOK) || (across === 2 && !chess960));
    return castles || Math.max(across, Math.abs(ahead)) === 1;
  });
}
