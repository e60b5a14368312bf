import { expect, test } from 'vitest';
import { CheckSquares, givesDirectCheck } from '../../../core/chess/checks.ts';
import { parseFen } from '../../../core/chess/fen.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { parseUci } from '../../../core/chess/uci-move.ts';
import { randomGame } from '../../support/games.ts';

test('a move said to check does, and few checks are missed', () => {
  const counts = { found: 0, missed: 0, false: 0 };
  for (let seed = 0; seed < 30; seed++) {
    for (const { position } of randomGame(seed, { plies: 120 })) {
      for (const move of legalMoves(position)) {
        const isSaid = givesDirectCheck(position, move);
        position.play(move);
        if (isSaid) counts[position.inCheck ? 'found' : 'false']++;
        else if (position.inCheck) counts.missed++;
        position.undo();
      }
    }
  }
  expect(counts.false).toBe(0);
  expect(counts.found).toBeGreaterThan(5 * counts.missed);
});

test('the check squares agree with the test of a single move', () => {
  const squares = new CheckSquares();
  for (let seed = 0; seed < 10; seed++) {
    for (const { position } of randomGame(seed)) {
      squares.find(position);
      const moves = legalMoves(position);
      expect(moves.filter((move) => squares.areReachedBy(position, move))).toEqual(
        moves.filter((move) => givesDirectCheck(position, move)),
      );
    }
  }
});

test('each kind of piece checks', () => {
  const position = parseFen('4k3/8/3P4/8/4N3/8/8/RQ2KB2 w - - 0 1');
  const checks = (text) => givesDirectCheck(position, parseUci(position, text));
  expect(['d6d7', 'e4f6', 'f1b5', 'a1a8', 'b1b8', 'b1b5'].filter((text) => !checks(text))).toEqual([]);
  expect(['e4c5', 'f1c4', 'a1a7', 'b1b7', 'e1e2'].filter(checks)).toEqual([]);
});
