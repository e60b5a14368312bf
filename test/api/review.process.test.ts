import { Chess } from 'chess.js';
import { expect, test } from 'vitest';
import { review } from '../../api/node.ts';
import { ANNOTATED, SCHOLAR } from '../arena/review/support.ts';

test('reviews a PGN, a list of moves and a chess.js game alike, and tells of each move in order', async () => {
  const game = new Chess();
  game.loadPgn(SCHOLAR);
  const heard = [];
  const fromPgn = await review(`1. d4 *\n\n${ANNOTATED}`, {
    game: 2,
    nodes: 3000,
    rating: 1500,
    onMove: (move) => heard.push(move),
  });
  expect(heard).toEqual(fromPgn.moves);
  expect(fromPgn.moves[5]).toMatchObject({ san: 'Nf6', mark: 'blunder' });
  expect(fromPgn.pgn).toMatch(/^\[Event "Club night"\].*Nf6 \$4\s\{Oops/s);
  for (const input of [{ moves: game.history() }, game])
    expect((await review(input, { nodes: 3000 })).moves).toEqual(fromPgn.moves);
});

test('an aborted review rejects', async () => {
  const stopper = new AbortController();
  const moves = 'e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6';
  const reviewing = review(
    { moves },
    { nodes: 3000, concurrency: 1, signal: stopper.signal, onMove: () => stopper.abort() },
  );
  await expect(reviewing).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  ['1. e4 *\n\n1. d4 *', {}, 'the PGN holds 2 games'],
  ['1. e4 *', { game: 2 }, 'game takes a whole number from 1 to 1'],
  ['1. e5 *', {}, '"e5" is illegal'],
  ['hello', {}, 'holds no game'],
  [undefined, {}, 'a position must be an object'],
  [SCHOLAR, { deep: 3 }, 'but not "deep"'],
  [SCHOLAR, { options: { Hush: 1 } }, 'Hush'],
])('%j with %j is refused', async (input, options, cause) => {
  await expect(review(input, options)).rejects.toThrow(cause);
});
