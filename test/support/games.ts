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

/** From the third ply on, the moves take 5, 22, 0 and 10 seconds. */
export const CLOCKED_GAME = `[White "Réti, Richard"]
[Black "ann_1"]
[WhiteElo "1200"]
[BlackElo "1800"]
[TimeControl "180+2"]

1. e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} 2. Nf3 {[%clk 0:02:57]} Nc6 {[%clk 0:02:40]}
3. Bb5 {[%clk 0:02:59]} a6 {[%clk 0:02:32]} *
`;
