import { Chess } from 'chess.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGames } from '../../data/pgn-games.ts';
import { spoken } from '../../play/page/board/notation.ts';
import { lineAfter, puzzleOfGame } from '../../play/puzzles.ts';
import { assetPath } from '../../runtime/paths.ts';

const STARTERS = [];
for await (const game of readGames(assetPath('play/starter-puzzles.pgn'))) STARTERS.push(puzzleOfGame(game));

function refereeOf({ fen, moves }) {
  const referee = new Chess(fen);
  for (const move of moves) referee.move(move);
  return referee;
}

test('by chess.js, each starter puzzle is a forced mate in two', () => {
  expect(STARTERS.length).toBeGreaterThanOrEqual(25);
  for (const { game, solution } of STARTERS) {
    const referee = refereeOf(game);
    referee.move(solution[0]);
    expect(referee.moves()).not.toEqual([]);
    for (const reply of referee.moves()) {
      referee.move(reply);
      expect(referee.moves().join(' '), `${game.fen} ${reply}`).toContain('#');
      referee.undo();
    }
  }
});

test('in a starter puzzle, only the key move is right', () => {
  fc.assert(
    fc.property(fc.constantFrom(...STARTERS), fc.nat(), ({ game, solution }, pick) => {
      const moves = refereeOf(game).moves({ verbose: true });
      const { lan } = moves[pick % moves.length];
      expect(lineAfter(game, solution, lan)).toEqual(lan === solution[0] ? solution.slice(1) : undefined);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('another mate that is as quick is as good, and a stalemate is not', () => {
  const game = { fen: '7k/8/8/8/8/8/R7/1R2K3 w - - 0 1', moves: [], chess960: false };
  const solution = ['a2a7', 'h8g8', 'b1b8'];
  expect(lineAfter(game, solution, 'b1b7')).toEqual(['h8g8', 'a2a8']);
  expect(lineAfter(game, solution, 'b1b6')).toBeUndefined();
  const cornered = { ...game, fen: '7k/8/5K2/8/8/8/8/6Q1 w - - 0 1' };
  expect(lineAfter(cornered, ['g1g2', 'h8h7', 'g2g7'], 'g1g7')).toEqual([]);
  expect(lineAfter(cornered, ['g1g2', 'h8h7', 'g2g7'], 'g1g6')).toBeUndefined();
});

test.each([
  ['Nbxd7+', 'knight b takes d7, check'],
  ['bxa8=Q#', 'b takes a8 promotes to queen, checkmate'],
  ['R1e2', 'rook 1 e2'],
  ['O-O-O', 'castles queenside'],
])('%s is spoken as "%s"', (san, words) => expect(spoken(san)).toBe(words));
