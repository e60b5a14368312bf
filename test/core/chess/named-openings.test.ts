import { Chess } from 'chess.js';
import { expect, test } from 'vitest';
import { findOpenings, NAMED_OPENINGS } from '../../../core/chess/named-openings.ts';

test('each opening is legal, is spelt as SAN, and ends in a position of its own', () => {
  const positions = [...NAMED_OPENINGS.values()].map((line) => {
    const game = new Chess();
    for (const move of line.split(' ')) expect(game.move(move, { strict: true }).san).toBe(move);
    return game.fen().split(' ', 3).join(' ');
  });
  expect(new Set(positions).size).toBe(NAMED_OPENINGS.size);
});

test.each([
  ['grunfeld russian', 'Grünfeld Defence: Russian Variation'],
  ["KING'S indian defense sam", "King's Indian Defence: Sämisch Variation"],
  ['kings gambit falk', "King's Gambit: Falkbeer Countergambit"],
  ['caro kann f3', 'Caro-Kann Defence: Fantasy Variation'],
  ['1. e4 e5 2. d4 danish', 'Centre Game: Danish Gambit'],
])('"%s" finds only %s', (query, name) => {
  expect(findOpenings(query)).toEqual([name]);
});
