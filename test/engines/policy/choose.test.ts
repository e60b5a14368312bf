import { expect, test } from 'vitest';
import { START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { makeUci } from '../../../core/chess/uci-move.ts';
import { Random } from '../../../core/random.ts';
import { centipawnsFromChances, estimateWdl } from '../../../core/search/wdl.ts';
import { sample, shortlist, withoutDraws } from '../../../engines/policy/choose.ts';
import { levelOf } from '../../../engines/policy/level.ts';
import { MoveScorer } from '../../../engines/policy/score.ts';
import { boardCode } from '../../support/board.ts';

const listOf = (...probabilities) => probabilities.map((probability, move) => ({ move, probability }));

test('the shortlist narrows from 0.10 on move 1 to 0.01 on move 20, and holds five at most', () => {
  const moves = listOf(0.3, 0.295, 0.26, 0.205, 0.19);
  expect([1, 10, 20, 80].map((moveNumber) => shortlist(moves, moveNumber).length)).toEqual([4, 3, 2, 2]);
  expect(shortlist(listOf(...new Array(8).fill(0.125)), 30)).toHaveLength(5);
});

test.each([
  [0, 1],
  [1e-9, 1],
  [0.5, 0.9],
  [1, 0.75],
  [999, 0.5],
])('at temperature %d the likelier of two moves has a share of %d', (temperature, share) => {
  const random = new Random(1);
  const draws = Array.from({ length: 4000 }, () => sample(listOf(0.75, 0.25), temperature, random).move);
  expect(draws.filter((move) => move === 0).length / draws.length).toBeCloseTo(share, 1);
});

test('a side that is ahead masks stalemates and repetitions', () => {
  const masked = (fen, moves, centipawns, presses) => {
    const position = replay({ fen, moves, chess960: false });
    const all = legalMoves(position).map((move) => ({ move, probability: 0 }));
    const scorer = new MoveScorer(boardCode);
    scorer.setPosition(position, centipawns);
    const left = withoutDraws(position, all, scorer, presses);
    return all.filter((one) => !left.includes(one)).map(({ move }) => makeUci(move, false));
  };
  expect(masked('7k/5K2/8/6P1/8/8/8/1B6 w - - 0 1', [], 500, false)).toContain('g5g6');
  expect(masked('7k/5K2/8/6P1/8/8/8/1B6 w - - 0 1', [], -900, false)).toEqual([]);
  const shuffle = ['g1f3', 'g8f6', 'f3g1', 'f6g8'];
  expect(masked(START_FEN, shuffle, 500, true)).toEqual(['g1f3']);
  expect(masked(START_FEN, shuffle, 500, false)).toEqual([]);
  expect(masked(START_FEN, [...shuffle, ...shuffle], 500, false)).toEqual(['g1f3']);
  // After Ng1, Black's Ng8 would make the start stand for the third time.
  expect(masked(START_FEN, [...shuffle, 'g1f3', 'g8f6'], 500, false)).toEqual(['f3g1']);
  expect(masked('8/8/8/3k4/8/8/2R5/K7 w - - 0 1', [], 0, true).sort()).toEqual(['c2c4', 'c2c5', 'c2c6']);
});

test.each([
  [{}, undefined],
  [{ UCI_Elo: 900 }, undefined],
  [{ UCI_LimitStrength: true, UCI_Elo: 900 }, 900],
  [{ UCI_Opponent: 'none 1300 human Ann' }, undefined],
  [{ MatchOpponent: true, UCI_Opponent: 'none 1300 human Ann 2000' }, 1300],
  [{ MatchOpponent: true, UCI_Opponent: 'GM 2850 human Ann' }, 2400],
  [{ MatchOpponent: true, UCI_Opponent: 'BOT 400 computer Foe' }, 800],
  [{ MatchOpponent: true, UCI_Opponent: 'none none computer Foe' }, undefined],
  [{ MatchOpponent: true, UCI_LimitStrength: true }, 1500],
])('%j imitates %s', (options, rating) => {
  expect(levelOf(options).rating).toBe(rating);
});

test('a higher level draws less freely, unless Temperature is set', () => {
  const at = (UCI_Elo, more = {}) => levelOf({ UCI_LimitStrength: true, UCI_Elo, ...more }).temperature;
  for (let rating = 800; rating < 2400; rating += 50) expect(at(rating + 50)).toBeLessThan(at(rating));
  expect(at(800, { Temperature: '0' })).toBe(0);
  expect(levelOf({ Temperature: '' }).temperature).toBeUndefined();
});

test('chances turn back into the score that gave them', () => {
  for (let cp = -200; cp <= 200; cp += 25) {
    const [win, tie, loss] = estimateWdl({ cp }).map((thousandths) => thousandths / 1000);
    expect(Math.abs(centipawnsFromChances(win, tie, loss) - cp)).toBeLessThan(3);
  }
  expect([centipawnsFromChances(1, 0, 0), centipawnsFromChances(0, 1, 0)]).toEqual([1000, 0]);
});
