import { expect, test } from 'vitest';
import { parseFen } from '../../../core/chess/fen.ts';
import { BLACK, WHITE } from '../../../core/chess/pieces.ts';
import { isBareKing, knownWinScore, scaleDrawish } from '../../../core/evaluation/endgame.ts';

const whiteToMove = (placement) => parseFen(`${placement} w - - 0 1`);
const progress = (placement) => knownWinScore(whiteToMove(placement));

test('a king with so much as a pawn is not bare', () => {
  const position = whiteToMove('4k3/8/8/8/8/8/P7/4K3');
  expect([isBareKing(position, WHITE), isBareKing(position, BLACK)]).toEqual([false, true]);
});

test.each(['8/8/8/4k3/8/8/P7/K7', '8/8/8/4k3/8/8/8/KNN5', '8/8/8/4k3/8/8/8/KB1B4', '8/8/8/4k3/8/8/P7/KB6'])(
  '%s is no known win',
  (placement) => expect(progress(placement)).toBe(0),
);

test('the edge, a near king and the corner of the bishop all count', () => {
  expect(progress('4k3/8/8/8/4K3/8/8/R7')).toBeGreaterThan(progress('8/8/8/4k3/8/8/8/R3K3'));
  expect(progress('4k3/8/4K3/8/8/8/8/R7')).toBeGreaterThan(progress('4k3/8/8/8/4K3/8/8/R7'));
  expect(progress('7k/8/5K2/8/8/8/8/1NB5')).toBeGreaterThan(progress('k7/8/2K5/8/8/8/8/1NB5'));
  expect(progress('7k/8/5K2/8/8/8/8/1N1B4')).toBeLessThan(progress('k7/8/2K5/8/8/8/8/1N1B4'));
});

test('a known win is a known loss for the bare king', () => {
  expect(knownWinScore(parseFen('4k3/8/8/8/4K3/8/8/R7 b - - 0 1'))).toBe(-progress('4k3/8/8/8/4K3/8/8/R7'));
});

test.each([
  ['two knights', '8/8/8/4k3/8/8/8/KNN5', 0],
  ['a bishop against a pawn', '8/p7/8/4k3/8/8/8/KB6', 0],
  ['two bishops of one colour', '8/p7/8/4k3/8/8/8/KB1B4', 0],
  ['a rook pawn with the wrong bishop', '7k/8/8/7P/8/8/8/KB6', 0],
  ['a rook pawn with the right bishop', '7k/8/8/7P/8/8/8/K1B5', 400],
  ['a rook pawn whose corner is not held', '2k5/8/8/7P/8/8/8/KB6', 400],
  ['two knights against a pawn', '8/p7/8/4k3/8/8/8/KNN5', 50],
  ['a rook against a bishop', '8/b7/8/4k3/8/8/8/KR6', 50],
  ['a queen against a rook', '8/7r/8/4k3/8/8/8/KQ6', 400],
])('a lead of 400 with %s is scaled', (_, placement, scaled) => {
  expect(scaleDrawish(whiteToMove(placement), 400)).toBe(scaled);
  expect(scaleDrawish(parseFen(`${placement} b - - 0 1`), -400)).toBe(0 - scaled);
});
