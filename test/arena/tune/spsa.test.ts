import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_SCHEDULE, gainsOf, perturb, update } from '../../../arena/tune/spsa.ts';
import { Random } from '../../../core/random.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const MARGIN = { name: 'Margin', start: 50, min: 0, max: 200, cEnd: 10, rEnd: 0.002 };
const spsaOf = (parameters, seed = 1) => ({ parameters, schedule: DEFAULT_SCHEDULE, seed });

const parameter = fc
  .tuple(fc.integer({ min: -999, max: 999 }), fc.nat(500), fc.nat(500), fc.integer({ min: 1, max: 400 }))
  .map(([start, below, above, c]) => ({ ...MARGIN, start, min: start - below, max: start + above + 1, cEnd: c / 4 }));
const iteration = fc.tuple(fc.nat(9999), fc.nat(9999)).map(([pair, left]) => ({ pair, pairs: pair + left + 1 }));
const run = fc.tuple(fc.array(parameter, { minLength: 1 }), fc.nat()).map(([all, seed]) => spsaOf(all, seed));

test("the gains are those of OpenBench's formulas", () => {
  const { c, r } = gainsOf(MARGIN, DEFAULT_SCHEDULE, { pair: 99, pairs: 25_000 });
  expect(c).toBeCloseTo(17.465939, 6);
  expect(r).toBeCloseTo(0.00271212961, 9);
});

test('the perturbation only falls, and the gains end at c_end and r_end', () => {
  const property = fc.property(parameter, iteration, (tuned, { pair, pairs }) => {
    fc.pre(tuned.cEnd >= 0.5);
    const last = gainsOf(tuned, DEFAULT_SCHEDULE, { pair: pairs - 1, pairs });
    expect(last.c).toBeCloseTo(tuned.cEnd, 9);
    expect(last.r).toBeCloseTo(tuned.rEnd, 9);
    expect(gainsOf(tuned, DEFAULT_SCHEDULE, { pair, pairs }).c).toBeGreaterThanOrEqual(last.c);
  });
  fc.assert(property, SEEDED);
});

test("players get integers in range, and a value moves only toward the winner's", () => {
  const property = fc.property(run, iteration, fc.integer({ min: -2, max: 2 }), (spsa, when, lead) => {
    const values = spsa.parameters.map(({ start }) => start);
    const [plus, minus] = perturb(spsa, values, when);
    const after = update(spsa, values, { ...when, lead });
    for (const [at, { min, max }] of spsa.parameters.entries()) {
      expect([plus[at], minus[at]].every(Number.isInteger)).toBe(true);
      expect([plus[at], minus[at], after[at]].every((value) => value >= min && value <= max)).toBe(true);
      expect((after[at] - values[at]) * (plus[at] - minus[at]) * lead >= 0).toBe(true);
    }
    if (lead === 0) expect(after.map((value, at) => Math.abs(value - values[at]))).toEqual(values.map(() => 0));
  });
  fc.assert(property, SEEDED);
});

test('rounding keeps the mean, and the smallest step still tells the players apart', () => {
  const spsa = spsaOf([{ ...MARGIN, cEnd: 0.01 }]);
  const sides = Array.from({ length: 4000 }, (_, pair) => perturb(spsa, [50.3], { pair, pairs: 4000 }).flat());
  expect(sides.every(([plus, minus]) => Math.abs(plus - minus) === 1)).toBe(true);
  expect(sides.flat().reduce((a, b) => a + b) / 8000).toBeCloseTo(50.3, 1);
});

test.each([1, 2, 3])('noisy games lead four parameters to their optima, with seed %i', (seed) => {
  const optima = [90, 20, 50, 110];
  const spsa = spsaOf(
    optima.map(() => MARGIN),
    seed,
  );
  const eloOf = (values) => -values.reduce((sum, value, at) => sum + (value - optima[at]) ** 2 / 40, 0);
  const random = new Random(seed);
  const pairs = 20_000;
  let values = optima.map(() => MARGIN.start);
  for (let pair = 0; pair < pairs; pair++) {
    const [plus, minus] = perturb(spsa, values, { pair, pairs });
    const game = () => (random.fraction() < 1 / (1 + 10 ** ((eloOf(minus) - eloOf(plus)) / 400)) ? 1 : -1);
    values = update(spsa, values, { pair, pairs, lead: game() + game() });
  }
  // The start is 152 Elo below the optimum.
  expect(eloOf(values)).toBeGreaterThan(-5);
});
