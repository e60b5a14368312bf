import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { defineEngine, defineEvaluator, openEngine, positionOf } from '../../api/node.ts';
import { ENGINES } from '../../engines/registry.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { testWithStockfish } from '../support/needs.ts';
import { expectLegal } from '../support/uci.ts';
import { BACK_RANK, open, startAnalysis } from './support.ts';

const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: assetPath('.') });
const RETURNS_NOTHING = { stdout: '', stderr: '' };

test('a script that uses every engine prints nothing, changes nothing in its process, and ends by itself', async () => {
  const script = `
    import assert from 'node:assert';
    import v8 from 'node:v8';
    import { openEngine } from 'rookery';
    const state = () => [process.eventNames().map((name) => [name, process.listenerCount(name)]), v8.cachedDataVersionTag()];
    const before = state();
    for (const source of [...${JSON.stringify(ENGINES.map(({ name }) => name))}, [process.execPath, 'dist/rookery.js']]) {
      const engine = await openEngine(source);
      assert.match((await engine.play({ moves: ['e4'] }, { depth: 2 })).move, /^[a-h][78]/);
      assert.deepEqual(['SIGINT', 'SIGTERM'].map((signal) => process.listenerCount(signal)), [0, 0]);
      await engine.close();
    }
    assert.deepEqual(state(), before);`;
  expect(await node('--input-type=module', '--eval', script)).toMatchObject(RETURNS_NOTHING);
});

test('the example plays a whole game', async () => {
  expect((await node('examples/node-game.mjs')).stdout).toMatch(/^\S+ \S+ .*\n(checkmate|repetition|stalemate)/);
});

test("an evaluator's definition keeps its closure, its options and the game's history", async () => {
  const seen = new Set();
  const evaluator = defineEvaluator({
    name: 'pawn-on',
    options: [{ name: 'Square', description: '', type: 'string', default: 'a3' }],
    evaluate(position, { Square }) {
      seen.add(position.game().moves[0]);
      return (position.turn === 'w' ? 1 : -1) * (position.pieceAt(Square) ? 50 : 0);
    },
  });
  const engine = await open(evaluator, { Square: 'h4' });
  expect(await engine.play({ moves: 'e4 e5' }, { depth: 1 })).toMatchObject({ move: 'h2h4', score: { cp: 50 } });
  expect([engine.name, ...seen]).toEqual(['pawn-on', 'e2e4']);
  const { stopper, result } = await startAnalysis(engine);
  stopper.abort();
  expectLegal((await result).move);
});

test('a plugin that fails still gives a legal move, and the result says why', async () => {
  const fail = () => {
    throw new Error('no idea');
  };
  for (const plugin of [
    { name: 'a', evaluate: fail },
    { name: 'b', create: () => ({ think: fail }) },
  ]) {
    const { move, notices } = await (await open(plugin)).play({}, { depth: 1 });
    expectLegal(move);
    expect(notices).toEqual([expect.stringMatching(/^error: .*no idea/)]);
  }
});

test("a whole engine's definition plays, hears a stop and is closed", async () => {
  let isClosed = false;
  const engine = await open(
    defineEngine({
      name: 'patient',
      searches: true,
      create: () => ({
        async think({ game }, { report, shouldStop }) {
          const move = positionOf(game).legalMoves().sort()[0];
          report({ pv: [move], score: { cp: 3 }, depth: 1, nodes: 1 });
          while (!shouldStop()) await new Promise((resolve) => setTimeout(resolve, 1));
          return { move };
        },
        close() {
          isClosed = true;
        },
      }),
    }),
  );
  const { stopper, result } = await startAnalysis(engine);
  stopper.abort();
  expect(await result).toMatchObject({ move: 'a2a3', score: { cp: 3 }, notices: [] });
  await engine.close();
  expect(isClosed).toBe(true);
});

test.each(['centre', 'greedy'])("the module of the example %s runs on the engine's own thread", async (name) => {
  const engine = await open(pathToFileURL(assetPath(`examples/${name}.mjs`)));
  expect((await engine.play('4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1', { depth: 2 })).san).toBe('exd5');
});

testWithStockfish('a UCI program has the same calls', async () => {
  const engine = await open('stockfish', { hash: 2 });
  expect(engine.name).toMatch(/^Stockfish/);
  expect(await engine.play(BACK_RANK, { depth: 3 })).toMatchObject({ san: 'Ra8#', score: { mate: 1 } });
  expect((await engine.analyse({}, { depth: 4, multipv: 3 })).lines).toHaveLength(3);
  const { stopper, result } = await startAnalysis(engine);
  stopper.abort();
  expect((await result).lines).toHaveLength(1);
  await expect(engine.setOptions({ Hash: -1 })).rejects.toThrow(/Hash takes a whole number/);
});

test('a program that is missing, or speaks no UCI, is named', async () => {
  await expect(openEngine(['no-such-engine'])).rejects.toThrow(/"no-such-engine" could not be started/);
  await expect(openEngine([process.execPath, '--eval', ''])).rejects.toThrow(/exited with code 0/);
});
