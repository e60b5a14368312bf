import { Chess } from 'chess.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEngine } from '../../api/node.ts';
import { rookeryJson } from '../support/cli.ts';
import { expectLegal } from '../support/uci.ts';
import { BACK_RANK, open, startAnalysis } from './support.ts';

describe('one engine', () => {
  let engine;
  beforeAll(async () => {
    engine = await openEngine('mlp', { hash: 2 });
  });
  afterAll(() => engine.close());

  test('gives the move in UCI and SAN, with its score and line', async () => {
    const result = await engine.play({ fen: BACK_RANK }, { depth: 3 });
    expect(result).toMatchObject({
      move: 'a1a8',
      san: 'Ra8#',
      score: { mate: 1 },
      pv: ['a1a8'],
      depth: 3,
      notices: [],
    });
  });

  test('takes a position in every form', async () => {
    const game = new Chess();
    for (const move of ['f3', 'e5', 'g4']) game.move(move);
    const forms = [
      { moves: ['f2f3', 'e5', 'g2g4'] },
      { moves: '1.f3 e5 2. g4?' },
      game,
      new Chess(game.fen()),
      game.fen(),
    ];
    for (const position of forms) expect((await engine.play(position, { depth: 2 })).move).toBe('d8h4');
  });

  test('has no move once the game is over, and knows the history of a chess.js game', async () => {
    const mated = await engine.play({ moves: 'f3 e5 g4 Qh4#' });
    expect(mated).toMatchObject({ move: null, score: { mate: 0 }, outcome: 'checkmate', lines: [] });
    const game = new Chess();
    for (const move of 'Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8'.split(' ')) game.move(move);
    expect(await engine.analyse(game)).toMatchObject({ move: null, score: { cp: 0 }, outcome: 'repetition' });
  });

  test('writes castling as the variant asks', async () => {
    const fen = '4k3/p7/8/8/8/8/8/4K2R w K - 0 1';
    const castle = async (chess960) => (await engine.play({ fen, chess960 }, { depth: 1, searchmoves: ['O-O'] })).move;
    expect([await castle(false), await castle(true)]).toEqual(['e1g1', 'e1h1']);
  });

  test('gives several lines, best first, for that search only', async () => {
    const heard = [];
    const { lines, move } = await engine.analyse({}, { depth: 4, multipv: 3, onInfo: (line) => heard.push(line) });
    expect(lines).toEqual(heard.slice(-3));
    expect(lines.map(({ multipv, depth }) => [multipv, depth])).toEqual([
      [1, 4],
      [2, 4],
      [3, 4],
    ]);
    expect(move).toBe(lines[0].pv[0]);
    expect((await engine.play({}, { depth: 2 })).lines).toHaveLength(1);
  });

  test('answers calls in order, each for the position as it was when asked', async () => {
    const [game, order] = [new Chess(), []];
    const ask = (depth) => engine.play(game, { depth }).then(({ move }) => order.push(move[1]));
    const first = ask(9);
    game.move('e4');
    await Promise.all([first, engine.newGame(), ask(1)]);
    expect(order.map((rank) => rank > '4')).toEqual([false, true]);
  });

  test('an abort resolves with the best so far, even before the search has begun', async () => {
    const { stopper, result } = await startAnalysis(engine);
    const waiting = engine.analyse({}, { signal: stopper.signal });
    stopper.abort();
    expect((await result).score).toHaveProperty('cp');
    for (const { move } of [await result, await waiting]) expectLegal(move);
  });

  test.each([
    [{ fen: '8/8 w' }, {}, /FEN/],
    [{ moves: ['e4', 'e4'] }, {}, /illegal move "e4" in position rnbqkbnr/],
    [{ moves: [null] }, {}, /illegal move "null"/],
    [{ move: ['e4'] }, {}, /may have fen, moves, chess960, but not "move"/],
    [null, {}, /a position must be an object/],
    [{ moves: Array(20_001).fill('e4') }, {}, /20000 moves at most/],
    [{}, { moveTime: 5 }, /but not "moveTime"/],
    [{}, { depth: 0 }, /depth takes a number of at least 1, not 0/],
    [{}, { nodes: '5' }, /nodes takes a number of at least 1, not "5"/],
    [{}, { movetime: Number.NaN }, /movetime takes a number/],
    [{}, { multipv: 0 }, /MultiPV takes a whole number from 1 to 256/],
    [{}, { searchmoves: ['e5'] }, /illegal move "e5"/],
    [{}, { signal: new AbortController() }, /signal must be an AbortSignal/],
  ])('rejects bad input %#, and goes on', async (position, options, cause) => {
    await expect(engine.play(position, options)).rejects.toThrow(cause);
    expectLegal((await engine.play({}, { depth: 1 })).move);
  });

  test("a listener's error ends the search, and rejects it", async () => {
    const onInfo = () => {
      throw new Error('mine');
    };
    await expect(engine.analyse({}, { infinite: true, onInfo })).rejects.toThrow('mine');
  });

  test('options that cannot be played with are refused, and the former ones stay', async () => {
    await expect(engine.setOptions({ Model: 'missing.onnx' })).rejects.toThrow(/cannot use the model "missing.onnx"/);
    await engine.setOptions({ UCI_ShowWDL: true });
    expect((await engine.play(BACK_RANK, { depth: 2 })).lines[0].wdl).toEqual([1000, 0, 0]);
  });
});

test('closing ends the search in progress, and rejects the calls that wait', async () => {
  const engine = await open();
  const { result } = await startAnalysis(engine);
  const waiting = expect(engine.play()).rejects.toThrow('the engine was closed');
  await Promise.all([engine.close(), engine.close(), waiting]);
  expectLegal((await result).move);
  await expect(engine.newGame()).rejects.toThrow('the engine was closed');
});

test('two engines think at once', async () => {
  const [first, second] = await Promise.all([open('mlp'), open('human')]);
  const { stopper, result } = await startAnalysis(first);
  const { lines, thinktime } = await second.play({}, { wtime: 60_000, btime: 60_000, multipv: 2 });
  expect([thinktime > 0, lines.map(({ probability }) => probability > 0)]).toEqual([true, [true, true]]);
  stopper.abort();
  await result;
});

test.each([
  [['mpl'], /"mpl" is neither an engine \(mlp, policy/],
  [[{ Hash: 64 }], /openEngine takes an engine's name/],
  [['mlp', { Hash: 0 }], /Hash takes a whole number from 1/],
  [['mlp', { Skill: 3 }], /no option is named "Skill"/],
  [['mlp', 64], /options must be an object/],
  [['mlp', {}, { baseURL: '/' }], /but not "baseURL"/],
  [['policy', { Model: new URL('file:///no such.onnx') }], /cannot use the model ".*no such.onnx"/],
  [['mlp', {}, { signal: AbortSignal.abort(new Error('too late')) }], /too late/],
])('refuses to open %j', async (args, cause) => {
  await expect(openEngine(...args)).rejects.toThrow(cause);
});

test('rookery move plays --moves first', async () => {
  for (const moves of [['f3', 'e7e5', 'g4'], ['1. f3 e5 2. g4']]) {
    expect(await rookeryJson(['move', '--moves', ...moves, '--depth', 2])).toMatchObject({ move: 'd8h4' });
  }
});
