import { expect, onTestFinished, test, vi } from 'vitest';
import { makeFen, parseFen } from '../../../core/chess/fen.ts';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { policy } from '../../../engines/policy/definition.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { randomGame } from '../../support/games.ts';
import { expectLegal, readyEngine } from '../../support/uci.ts';
import { startClient, version1Model } from './engine.support.ts';

async function createEngine(options = {}) {
  const engine = await policy.create(
    options,
    nodeHost(() => {}),
  );
  onTestFinished(() => engine.close());
  return engine;
}

const gameAt = (fen) => ({ fen, moves: [], chess960: false });

test('makes one pass a move, whatever the limits', async () => {
  const engine = await createEngine();
  const [add, run] = [vi.spyOn(engine.evaluator, 'add'), vi.spyOn(engine.evaluator, 'run')];
  for (const limits of [{ depth: 30 }, { nodes: 1e9 }, { mate: 3 }]) {
    await engine.think({ game: NEW_GAME, limits, softMs: 1e6, multiPv: 20, options: {} }, { report: () => {} });
  }
  expect([add.mock.calls.length, run.mock.calls.length]).toEqual([3, 3]);
});

test('a batch gives what its positions give alone', async () => {
  const { evaluator } = await createEngine();
  const positions = [
    ...Array.from(randomGame(3, { plies: 40 }), ({ position }) => parseFen(makeFen(position))),
    parseFen('k7/8/1K6/8/8/8/8/7R b - - 0 1'),
    parseFen('R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1'),
  ];
  const add = (position, at) =>
    evaluator.add(position, { moves: legalMoves(position), rating: at % 2 ? 1000 : undefined });
  positions.forEach(add);
  const together = await evaluator.run();
  for (const [at, position] of positions.entries()) {
    add(position, at);
    const [{ priors, centipawns }] = await evaluator.run();
    expect(Math.abs(centipawns - together[at].centipawns)).toBeLessThanOrEqual(1);
    expect(Math.max(...priors.map((prior, move) => Math.abs(prior - together[at].priors[move])))).toBeLessThan(1e-4);
  }
});

test('the shipped network mates, takes a queen, and knows who is winning', async () => {
  const client = await startClient({ UCI_ShowWDL: true });
  const ask = (fen) => client.search(gameAt(fen), { nodes: 1 });
  expect((await ask('6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 30')).move).toBe('a1a8');
  expect((await ask('rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3')).move).toBe('f3h4');
  const queenUp = 'rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR';
  const [[white], [black]] = [
    (await ask(`${queenUp} w KQkq - 0 1`)).lines,
    (await ask(`${queenUp} b KQkq - 0 1`)).lines,
  ];
  expect(Math.min(white.score.cp, -black.score.cp)).toBeGreaterThan(150);
  expect(Math.min(white.wdl[0], black.wdl[2])).toBeGreaterThan(700);
});

test.each([800, 1200, 2400])('at level %d its scores mean what those of other engines mean', async (level) => {
  const client = await startClient({ UCI_LimitStrength: true, UCI_Elo: level });
  const scoreOf = async (fen, searchMoves?) =>
    (await client.search(gameAt(fen), { nodes: 1, searchMoves })).lines[0].score;
  expect((await scoreOf('5k2/5ppp/8/8/8/8/1Q3PPP/R1R3K1 b - - 0 30', ['g7g6'])).cp).toBeLessThan(-1500);
  const backRank = '6k1/p4ppp/8/8/8/8/5PPP/1R4K1';
  expect(await scoreOf(`${backRank} b - - 0 30`, ['a7a6'])).toEqual({ mate: -1 });
  expect(await scoreOf(`${backRank} w - - 0 30`, ['b1b8'])).toEqual({ mate: 1 });
  expect(await scoreOf('8/8/8/3k4/8/8/8/KNN5 w - - 0 60')).toEqual({ cp: 0 });
});

test.each(['warm', '-1', '1e3', '0,5'])('refuses a Temperature of %s', async (text) => {
  const uci = await readyEngine('policy');
  expect((await uci.ready(`setoption name Temperature value ${text}`))[0]).toMatch(
    /error: option Temperature takes auto/,
  );
});

test('a model of format version 1 plays, and is told of no clock', async () => {
  const engine = await createEngine({ Model: version1Model() });
  const request = { game: NEW_GAME, limits: { whiteTimeMs: 5000 }, multiPv: 1, options: { UCI_LimitStrength: true } };
  expectLegal((await engine.think(request, { report: () => {} })).move);
});

test('the clocks change the moves of a rating, and not best play', async () => {
  const engine = await createEngine();
  const probabilityOf = async (options, limits) => {
    const lines = [];
    const request = { game: NEW_GAME, limits, multiPv: 1, options: { ...options, Temperature: '0' } };
    await engine.think(request, { report: (line) => lines.push(line) });
    return lines[0].probability;
  };
  const [hurried, rated] = [{ whiteTimeMs: 3000, blackTimeMs: 60_000 }, { UCI_LimitStrength: true }];
  expect(await probabilityOf(rated, hurried)).not.toBe(await probabilityOf(rated, {}));
  expect(await probabilityOf({}, hurried)).toBe(await probabilityOf({}, {}));
  const engineTest = { ...hurried, whiteIncrementMs: 50 };
  expect(await probabilityOf(rated, engineTest)).toBe(await probabilityOf(rated, {}));
});
