import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Adjudicator } from '../../../arena/match/adjudication.ts';
import { Referee } from '../../../arena/match/referee.ts';
import { EMPTY_SCORESHEET, standingOf, withGame } from '../../../arena/match/scoresheet.ts';
import { START_FEN } from '../../../core/chess/fen.ts';
import { WHITE } from '../../../core/chess/pieces.ts';

test.each([
  [START_FEN, 'f2f3 e7e5 g2g4 d8h4', '0-1', 'Black mates'],
  [START_FEN, 'g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8', '1/2-1/2', 'Draw by threefold repetition'],
  ['7k/8/8/6Q1/8/8/8/K7 w - - 0 1', 'g5g6', '1/2-1/2', 'Draw by stalemate'],
  ['7k/P7/8/8/8/8/8/K7 w - - 0 1', 'a7a8n', '1/2-1/2', 'Draw by insufficient material'],
  ['4k3/8/8/p1p1p1p1/P1P1P3/6P1/8/4K3 w - - 0 1', 'g3g4', '1/2-1/2', 'Draw by dead position'],
  ['7k/8/6K1/8/8/8/8/R7 w - - 99 80', 'a1a2', '1/2-1/2', 'Draw by the fifty-move rule'],
  ['7k/8/6K1/8/8/8/8/R7 w - - 99 80', 'a1a8', '1-0', 'White mates'],
])('the referee ends %s after %s', (fen, moves, result, reason) => {
  const referee = new Referee(fen);
  for (const move of moves.split(' ')) {
    expect(referee.ending()).toBeUndefined();
    expect(referee.play(move)).toBeDefined();
  }
  expect(referee.ending()).toEqual({ result, termination: 'normal', reason });
});

test.each([
  ['7k/8/8/8/8/8/P7/K7 w - - 0 1', 'time forfeit', '1/2-1/2'],
  ['6bk/8/8/8/8/8/8/KR6 w - - 0 1', 'time forfeit', '1/2-1/2'],
  ['6nk/8/8/8/8/8/8/KR6 w - - 0 1', 'time forfeit', '0-1'],
  ['7k/7p/8/8/8/8/8/KR6 w - - 0 1', 'time forfeit', '0-1'],
  ['8/8/8/8/8/8/1q6/K6k w - - 0 1', 'time forfeit', '1/2-1/2'],
  ['7k/8/8/8/8/8/P7/K7 w - - 0 1', 'abandoned', '0-1'],
])('in %s, a forfeit by White as "%s" gives %s', (fen, termination, result) => {
  expect(new Referee(fen).forfeit(WHITE, termination, 'fails')).toMatchObject({ result, offender: WHITE });
});

test('the referee takes only exact coordinate notation', () => {
  const referee = new Referee('6k1/P7/8/8/8/8/4P3/4K2R w K - 0 1');
  for (const move of ['a7a8', 'a7a8k', 'a7a8Q', 'e2e4q', 'e1h1', 'O-O', 'e4', '--', '']) {
    expect(referee.play(move), move).toBeUndefined();
  }
});

function verdictAfter(scores, moveNumber = 50) {
  const adjudicator = new Adjudicator({ win: { cp: 500, moves: 2 }, draw: { cp: 10, moves: 2, fromMove: 40 } });
  for (const [ply, score] of scores.entries())
    adjudicator.record(ply % 2, typeof score === 'number' ? { cp: score } : score);
  return adjudicator.verdict(moveNumber);
}

test('adjudication needs both engines to agree for long enough', () => {
  expect(verdictAfter([0, 0, 500, -600, { mate: 3 }, { mate: -2 }])).toBe('1-0');
  expect(verdictAfter([-500, 500, -500, 500])).toBe('0-1');
  expect(verdictAfter([500, -500, 500])).toBeUndefined();
  expect(verdictAfter([900, 900, 900, 900])).toBeUndefined();
  expect(verdictAfter([10, -10, 0, 5])).toBe('1/2-1/2');
  expect(verdictAfter([10, -10, 0, 5], 39)).toBeUndefined();
  expect(verdictAfter([0, undefined, 0, undefined])).toBeUndefined();
});

function standingAfter(games) {
  const sheet = games.reduce(
    (saved, [index, result]) => withGame(saved, index, { result, termination: 'normal' }),
    EMPTY_SCORESHEET,
  );
  return standingOf({ ...sheet, repeats: new Set() });
}

test('a pair counts towards Elo only when both its games have been played', () => {
  const games = [
    [0, '1-0'],
    [1, '0-1'],
    [2, '1/2-1/2'],
    [3, '1-0'],
    [4, '1-0'],
    [7, '0-1'],
  ];
  expect(standingAfter(games)).toMatchObject({
    games: 6,
    wins: 4,
    draws: 1,
    losses: 1,
    score: 0.75,
    pentanomial: [0, 1, 0, 0, 1],
  });
});

test('games count alike in any order, and once each', () => {
  const property = fc.property(fc.array(fc.constantFrom('1-0', '0-1', '1/2-1/2')), (results) => {
    const games = [...results.entries()];
    expect(standingAfter([...games.toReversed(), ...games])).toEqual(standingAfter(games));
  });
  fc.assert(property, { seed: 1 });
});

test('in Chess960 the king castles by taking its rook, and never through check', () => {
  const referee = new Referee('r3k1r1/8/8/8/8/8/8/RK5R w HAga - 0 1', true);
  expect(['b1h1', 'b1g1', 'b1a1', 'e8g8'].map((move) => referee.play(move))).toEqual([
    undefined,
    undefined,
    'O-O-O',
    'O-O',
  ]);
  expect(referee.fen).toBe('r4rk1/8/8/8/8/8/8/2KR3R w - - 2 2');
});
