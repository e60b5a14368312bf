import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PAIR_JOB } from '../../../arena/tune/pair-job.ts';
import { chooseParameters } from '../../../arena/tune/parameters.ts';
import { makeSpsaInput, readSpsaInput } from '../../../arena/tune/spsa-input.ts';
import { allowlistOf } from '../../../jobs/queue/allowlist.ts';
import { WorkerSlot } from '../../../jobs/worker-slot.ts';
import { scratchFolder } from '../../support/cli.ts';

const spin = (name) => ({ name, type: 'spin', default: 50, min: -100, max: 300 });
const engineOf = (...options) => ({ name: 'E', options });
const ENGINE = engineOf(spin('Hash'), spin('Rfp Margin'), spin('LmrBase'), spin('LmrDivisor'));
const choose = (choice, engine = ENGINE) => chooseParameters(engine, { patterns: [], fixed: [], ...choice });
const namesOf = (...args) => choose(...args).map(({ name }) => name);

function read(text, folder = scratchFolder()) {
  writeFileSync(join(folder, 'in.csv'), text);
  return readSpsaInput(join(folder, 'in.csv'));
}

test.each([
  ['OpenBench', 'Rfp Margin, int, -5, -10.0, 90.0, 2.5, 0.002\nLmrBase, int, 80, 0, 200, 10, 2e-3'],
  ['fishtest', 'Rfp Margin,-5,-10,90,2.5,0.002\r\nLmrBase,80,0,200,10,0.002\r\n'],
  ['a spreadsheet', '\ufeffTune 3;;\n;;\n"Rfp Margin";INT;−5;-10;90;2,5;0,002;\n;;\nlmrbase;int;80;0;200;10;0,002;'],
  ['a chat', '```\nRfp Margin, int, -5, -10, 90, 2.5, 0.002, new\nLmrBase, int, 80, 0, 200, 10, 0.002\n```'],
  ['spaces', '# 2 rows\nRfp Margin  int -5 -10 90 2.5 0.002 // new\n\nLmrBase int 80 0 200 10 .002'],
  ['a header', 'Name\tMin\tMax\tValue\tC_end\tNote\nRfp Margin\t-10\t90\t-5\t2.5\nLmrBase\t0\t200\t80\t10\tok'],
])('SPSA input is read as %s has it', async (_, text) => {
  expect(choose({ rows: await read(text) })).toEqual([
    { name: 'Rfp Margin', start: -5, min: -10, max: 90, cEnd: 2.5, rEnd: 0.002 },
    { name: 'LmrBase', start: 80, min: 0, max: 200, cEnd: 10, rEnd: 0.002 },
  ]);
});

test.each([
  ['', /has no row/],
  ['LmrBase, int, 80, 0, 200, 10', /line 1: expected name, int/],
  ['LmrBase, int, 80, 0, 200, 2,5, 0,002', /line 1: expected name, int/],
  ['"LmrBase, int, 80, 0, 200, 10, 0.002', /line 1: expected/],
  ['LmrBase, 80\nLmrDivisor', /line 2: expected/],
  ['LmrBase, bool, 80, 0, 200, 10, 0.002', /int or float, not "bool"/],
  ['LmrBase, int, 8O, 0, 200, 10, 0.002', /a number as start, not "8O"/],
  ['LmrBase;int;80;0;1,200;10;0.002', /thousands/],
  ['LmrBase;int;80;0;1.200;10;0,002', /thousands/],
  ['name,value,jump\nLmrBase,80,5', /line 2: expected a heading/],
  ['int, 80, 0, 200, 10, 0.002', /a parameter's name/],
  ['LmrBase, 1\nLMRBASE, 2', /line 2: LMRBASE is listed twice/],
  ['Other, 1', /line 1: E has no spin option named "Other"/],
  ['LmrBase, int, 80, 0, 400, 10, 0.002', /takes only -100 to 300/],
  ['LmrBase, int, 80, 200, 0, 10, 0.002', /rising/],
  ['LmrBase, int, 80, 0, 50, 10, 0.002', /outside its range/],
  ['LmrBase, int, 80, 0, 200, 0, 0.002', /c_end/],
  ['LmrBase, int, 80, 0, 200, 10, 2', /r_end/],
])('%j is refused', async (text, cause) => {
  await expect(read(text).then((rows) => choose({ rows }))).rejects.toThrow(cause);
});

test('what is written is read back', async () => {
  const folder = scratchFolder();
  const [start, min, max] = [fc.integer(), fc.integer(), fc.integer()];
  const gain = fc.double({ min: 1e-9, max: 999, noNaN: true });
  const name = fc.stringMatching(/^X[\w,;"()[\]]{0,9}( [a-z]{1,5})?$/);
  const parameter = fc.record({ name, start, min, max, cEnd: gain, rEnd: gain }, { noNullPrototype: true });
  const parameters = fc.uniqueArray(parameter, { minLength: 1, selector: (one) => one.name.toLowerCase() });
  const property = fc.asyncProperty(parameters, async (written) => {
    expect(await read(makeSpsaInput(written), folder)).toMatchObject(written);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('settings are left out unless they are named in full', () => {
  const settings = `Hash,Threads,MultiPV,Move Overhead,Skill Level,UCI_Elo,SyzygyProbeDepth,nodestime,Seed,Cores,
    NNCacheSize,MinibatchSize,Contempt,Minimum Thinking Time,BookDepth,Max Depth`.split(/,\s*/);
  const parameters = ['RfpMaxDepth', 'AspirationDelta', 'LmrLogFactor', 'ScoreScale', 'SeeQuietMargin'];
  const engine = engineOf(...[...settings, ...parameters].map(spin));
  expect(namesOf({}, engine)).toEqual(parameters);
  expect(namesOf({ patterns: ['*'] }, engine)).toEqual(parameters);
  expect(namesOf({ patterns: ['contempt'] }, engine)).toEqual(['Contempt']);
});

test('patterns and fixed options narrow the choice', () => {
  expect(namesOf({ patterns: ['lmr*', 'LmrBase'] })).toEqual(['LmrBase', 'LmrDivisor']);
  expect(namesOf({ fixed: ['lmrbase'] })).toEqual(['Rfp Margin', 'LmrDivisor']);
  expect(() => choose({ patterns: ['Lmr.*'] })).toThrow(/matches none.*Rfp Margin/);
  expect(() => choose({ patterns: ['LmrBase'], fixed: ['LmrBase'] })).toThrow(/both tuned and set/);
});

test('an engine that declares steps is tuned by those, and any other by a twentieth of the range', () => {
  const steps = { name: 'TuningSteps', type: 'string', default: 'LmrBase=7,Hash=0.5' };
  expect(choose({}, engineOf(...ENGINE.options, steps)).map(({ cEnd }) => cEnd)).toEqual([0.5, 7]);
  expect(choose({})[0]).toEqual({ name: 'Rfp Margin', start: 50, min: -100, max: 300, cEnd: 20, rEnd: 0.002 });
});

test("a worker's allowlist sees the tuned options", async () => {
  const launch = { hangTimeoutMs: 60_000 };
  const slot = new WorkerSlot({ ...launch, allowlist: await allowlistOf(['mlp'], launch) });
  const job = { player: { engine: 'mlp', options: {} }, tuned: [{}, { 'Debug Log File': 1 }] };
  await expect(PAIR_JOB.run(job, slot)).rejects.toThrow(/is local/);
});
