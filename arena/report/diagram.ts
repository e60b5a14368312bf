/** Draws a position with arrows as inline SVG, from the same pieces as the browser board. */
import { readFileSync } from 'node:fs';
import { parseFen } from '../../core/chess/fen.ts';
import { colorOf, NO_PIECE, pieceLetter } from '../../core/chess/pieces.ts';
import { fileOf, parseSquare, rankOf, type Square } from '../../core/chess/squares.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { html, Markup, note } from './html.ts';

/** A piece is drawn on a square of this many units. */
const SIDE = 40;

/** A page with diagrams must hold this once. */
export function pieceSet(): Markup {
  const sprite = readFileSync(assetPath('dist/play/pieces.svg'), 'utf8');
  const credit = note('The pieces are by Cburnett and Rfc1394 of Wikimedia Commons, under CC BY-SA 3.0.');
  return html`<div hidden>${new Markup(sprite.slice(sprite.indexOf('<svg')))}</div>${credit}`;
}

/** The side to move is at the bottom. The arrows' moves are in UCI notation. */
export function diagram(fen: string, arrows: readonly { move: string; color: string }[]): Markup {
  const { board, side } = parseFen(fen, { chess960: true });
  const cornerOf = (square: Square): [x: number, y: number] => {
    const place = square ^ (side === 0 ? 56 : 7);
    return [SIDE * fileOf(place), SIDE * rankOf(place)];
  };
  const squares = [...board.keys()];
  const dark = squares.filter((square) => (fileOf(square) + rankOf(square)) % 2 === 0);
  const pieces = squares.flatMap((square) => {
    const [piece, [x, y]] = [board[square], cornerOf(square)];
    if (piece === NO_PIECE) return [];
    return html`<use href="#${'wb'[colorOf(piece)]}${pieceLetter(piece).toLowerCase()}" x="${x}" y="${y}"/>`;
  });
  const shafts = arrows.map(({ move, color }) => {
    const [[x, y], [toX, toY]] = [0, 2].map((offset) => cornerOf(parseSquare(move, offset)));
    const tip = Math.round(Math.hypot(toX - x, toY - y));
    const degrees = Math.round((Math.atan2(toY - y, toX - x) * 180) / Math.PI);
    return html`<path fill="${color}" opacity="0.8" transform="translate(${x + SIDE / 2} ${y + SIDE / 2}) rotate(${degrees})" d="M10 4H${tip - 16}V11L${tip} 0L${tip - 16}-11V-4H10z"/>`;
  });
  return html`<svg viewBox="0 0 ${8 * SIDE} ${8 * SIDE}" role="img" aria-label="${fen}"><rect width="100%" height="100%" fill="#ece8da"/><path fill="#7f9fb1" d="${dark.map((square) => `M${cornerOf(square).join(' ')}h${SIDE}v${SIDE}h-${SIDE}z`)}"/>${pieces}${shafts}</svg>`;
}
