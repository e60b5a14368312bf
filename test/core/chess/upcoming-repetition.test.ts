import { expect, test } from 'vitest';
import { afterMove } from '../../../core/chess/after-move.ts';
import { makeFen, parseFen } from '../../../core/chess/fen.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { canRepeat } from '../../../core/chess/upcoming-repetition.ts';
import { Random } from '../../../core/random.ts';

const withoutClocks = (position) => makeFen(position).split(' ').slice(0, 4).join(' ');

test.each([
  'r3k2r/8/8/p1p1p1p1/P1P1P1P1/8/8/R3K2R w KQkq - 0 1',
  '2b1k1n1/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/1N1QK3 w - - 0 1',
  '3qk3/8/8/8/8/8/8/2B1K3 b - - 0 1',
])('a repetition is foreseen exactly when some legal move makes one, from %s', (fen) => {
  const random = new Random(1);
  const counts = { true: 0, false: 0 };
  for (let game = 0; game < 20; game++) {
    const position = parseFen(fen);
    const seen = [];
    for (let moves = legalMoves(position); moves.length > 0 && position.ply < 30; moves = legalMoves(position)) {
      const recentPlies = random.below(position.ply + 1);
      const reached = moves.map((move) => afterMove(position, move, withoutClocks));
      const expected = reached.some((next) => seen.includes(next, position.ply - recentPlies));
      expect(canRepeat(position, recentPlies), makeFen(position)).toBe(expected);
      counts[expected]++;
      seen.push(withoutClocks(position));
      // Taking a move back now and then makes cycles common.
      const last = position.pastMove(2);
      const back = ((last & 63) << 6) | ((last >> 6) & 63);
      position.play(moves.includes(back) && random.below(2) ? back : random.pick(moves));
    }
  }
  expect(Math.min(counts.true, counts.false)).toBeGreaterThan(30);
});
