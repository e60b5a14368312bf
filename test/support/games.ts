import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import { Random } from '../../core/random.ts';

/** Yields each position of a seeded random game, with the move about to be played. The position changes in place. */
export function* randomGame(seed, { fen = START_FEN, plies = 200, chess960 = false } = {}) {
  const random = new Random(seed);
  const position = parseFen(fen, { chess960 });
  while (position.ply < plies && !outcomeOf(position)) {
    const move = random.pick(legalMoves(position));
    yield { position, move };
    position.play(move);
  }
}
