import { expect, test } from 'vitest';
import { parseFen } from '../../../core/chess/fen.ts';
import { BLACK, WHITE } from '../../../core/chess/pieces.ts';
import { isBareKing, matingProgress } from '../../../core/evaluation/bare-king.ts';

const progress = (placement) => matingProgress(parseFen(`${placement} w - - 0 1`), WHITE);

test('a king with so much as a pawn is not bare', () => {
  const position = parseFen('4k3/8/8/8/8/8/P7/4K3 w - - 0 1');
  expect([isBareKing(position, WHITE), isBareKing(position, BLACK)]).toEqual([false, true]);
});

test.each(['8/8/8/4k3/8/8/P7/K7', '8/8/8/4k3/8/8/8/KNN5', '8/8/8/4k3/8/8/8/KB1B4', '8/8/8/4k3/8/8/P7/KB6'])(
  '%s is left to the network',
  (placement) => expect(progress(placement)).toBe(0),
);

test('the edge, a near king and the corner of the bishop all count', () => {
  expect(progress('4k3/8/8/8/4K3/8/8/R7')).toBeGreaterThan(progress('8/8/8/4k3/8/8/8/R3K3'));
  expect(progress('4k3/8/4K3/8/8/8/8/R7')).toBeGreaterThan(progress('4k3/8/8/8/4K3/8/8/R7'));
  expect(progress('7k/8/5K2/8/8/8/8/1NB5')).toBeGreaterThan(progress('k7/8/2K5/8/8/8/8/1NB5'));
  expect(progress('7k/8/5K2/8/8/8/8/1N1B4')).toBeLessThan(progress('k7/8/2K5/8/8/8/8/1N1B4'));
});
