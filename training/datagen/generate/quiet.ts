/** A network that is used inside a search needs to know only quiet positions, since the search resolves the others. */
import { isPromotion, MAX_MOVES, type Move, NO_MOVE } from '../../../core/chess/move.ts';
import { generateMoves, isNoisy, legalMoves, NOISY_MOVES } from '../../../core/chess/movegen.ts';
import type { Position } from '../../../core/chess/position.ts';
import { seeGe } from '../../../core/chess/see.ts';
import type { Random } from '../../../core/random.ts';

/** A move that leaves something hanging is drawn at this rate, since it leads to a lopsided position, which teaches less. */
const HANGING_MOVE_RATE = 0.25;

const noisyMoves = new Int32Array(MAX_MOVES);

/** Gives a promotion, or else the capture of the most valuable piece that wins by SEE, or else `NO_MOVE`. */
export function pendingCapture(position: Position): Move {
  const count = generateMoves(position, NOISY_MOVES, noisyMoves, 0);
  let best = NO_MOVE;
  for (let at = 0; at < count; at++) {
    const move = noisyMoves[at];
    if (isPromotion(move)) return move;
    if ((best === NO_MOVE || position.victimOf(move) > position.victimOf(best)) && seeGe(position, move, 1))
      best = move;
  }
  return best;
}

export function isQuiet(position: Position): boolean {
  return !position.inCheck && pendingCapture(position) === NO_MOVE;
}

/** Draws up to `count` legal moves at random. Winning captures come first, so that the best of the moves is sensible. */
export function sampleMoves(position: Position, count: number, random: Random): Move[] {
  const moves = random.shuffle(legalMoves(position));
  const drawn = moves.filter((move) => isNoisy(position, move) && seeGe(position, move, 1)).slice(0, count);
  for (const move of moves) {
    if (drawn.length === count) break;
    if (drawn.includes(move)) continue;
    position.play(move);
    if (random.fraction() < HANGING_MOVE_RATE || isQuiet(position)) drawn.push(move);
    position.undo();
  }
  return drawn.length > 0 ? drawn : moves.slice(0, 1);
}
