import { expect, test } from 'vitest';
import { Random } from '../../../core/random.ts';
import { choose, drawCandidates, temperatureAt } from '../../../engines/human/choose.ts';
import { hurried, levelAt } from '../../../engines/human/levels.ts';
import { ELO } from '../../../engines/human/options.ts';

const LEVEL = { temperature: 1, nodes: 1, care: 0, wastePerLogit: 10 };

/** Gives how often the first move is played. */
function shareOfFirst(moves, level, isMating = false) {
  const random = new Random(1);
  const named = moves.map((move, at) => ({ ...move, at }));
  const draw = () => choose(drawCandidates(named, level.temperature, random), level, isMating).at;
  return Array.from({ length: 4000 }, draw).filter((at) => at === 0).length / 4000;
}

const pair = (first, second, extra = {}) => [
  { probability: 0.75, score: first, ...extra },
  { probability: 0.25, score: second },
];

test('without care, moves follow their probabilities to the power of 1 / temperature', () => {
  expect(shareOfFirst(pair({ cp: -900 }, { cp: 0 }), LEVEL)).toBeCloseTo(0.75, 1);
  expect(shareOfFirst(pair({ cp: 0 }, { cp: 0 }), { ...LEVEL, temperature: 0.5 })).toBeCloseTo(0.9, 1);
});

test('care keeps a queen even in a game that is lost anyway, and prefers the quicker mate', () => {
  const careful = { ...LEVEL, care: 0.3 };
  expect(shareOfFirst(pair({ cp: -2400 }, { cp: -1500 }), careful)).toBeLessThan(0.03);
  expect(shareOfFirst(pair({ mate: 12 }, { mate: 1 }), careful)).toBeLessThan(0.15);
  expect(shareOfFirst(pair({ mate: -1 }, { mate: -12 }), careful)).toBeLessThan(0.15);
});

test('a repetition is shunned only with a lead', () => {
  expect(shareOfFirst(pair({ cp: 0 }, { cp: 400 }, { repeats: true }), LEVEL)).toBeLessThan(0.04);
  expect(shareOfFirst(pair({ cp: 0 }, { cp: -400 }, { repeats: true }), LEVEL)).toBeCloseTo(0.75, 1);
});

test('a beginner sometimes stalemates a bare king, and a club player does not', () => {
  const stalemateOrProgress = pair({ cp: 0 }, { cp: 2400 });
  expect(shareOfFirst(stalemateOrProgress, levelAt(600), true)).toBeGreaterThan(0.01);
  expect(shareOfFirst(stalemateOrProgress, levelAt(1600), true)).toBe(0);
});

test('each rating searches and cares at least as much as the one below', () => {
  for (let rating = ELO.min + 1; rating <= ELO.max; rating++) {
    const [lower, level] = [levelAt(rating - 1), levelAt(rating)];
    expect(level.nodes >= lower.nodes && level.care >= lower.care && level.temperature <= lower.temperature).toBe(true);
  }
});

test('a master is hurried by its own clock, unless the increment makes up for it', () => {
  const master = levelAt(2600);
  const withClock = (ownMs, incrementMs) => hurried(master, { ownMs, opponentMs: 1000, incrementMs });
  for (const level of [hurried(master, undefined), withClock(180_000, 0), withClock(5000, 10_000)]) {
    expect(level).toEqual(master);
  }
  expect(withClock(45_000, 0).care).toBeCloseTo(master.care / 2);
  expect(withClock(0, 0)).toMatchObject({ temperature: 1, care: 0 });
});

test('the opening is as varied as people make it, at any level', () => {
  const master = levelAt(ELO.max);
  expect([temperatureAt(master, 1), temperatureAt(master, 20)]).toEqual([1, master.temperature]);
});
