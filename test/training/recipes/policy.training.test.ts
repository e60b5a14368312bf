import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chess, SQUARES } from 'chess.js';
import { expect, onTestFinished } from 'vitest';
import { parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { makeSan } from '../../../core/chess/san.ts';
import { MOVE_FACTS_SIZES } from '../../../core/encoding/move-facts/encoder.ts';
import { readOnnx } from '../../../core/onnx/reader.ts';
import { Random } from '../../../core/random.ts';
import { policy } from '../../../engines/policy/definition.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { scratchFile } from '../../data/support.ts';
import { version1Model } from '../../engines/policy/engine.support.ts';
import { rookeryJson, scratchFolder } from '../../support/cli.ts';
import { runCheck, testWithTorch } from '../support.ts';
import { dataset, fensOf, first } from './policy.support.ts';

const last = (moves) => moves.at(-1);

async function train(...args) {
  const folder = scratchFolder();
  const [output, weights] = [join(folder, 'net.onnx'), join(folder, 'net.pt')];
  const flags = ['--output', output, '--save-weights', weights, '--batch-size', 64, '--validation', 0.1, '--json'];
  return { output, weights, summary: await rookeryJson(['train', 'policy', ...args, ...flags]) };
}

/** The trainer's batches through PyTorch, beside the engine's own encoding through ONNX Runtime. */
async function expectAgreement(architecture, { output, weights }, settings, layout) {
  const fens = fensOf(1);
  const batches = [
    assetPath('dist/rookery.js'),
    'data',
    'batches',
    dataset('check.csv', fens, first),
    '--validation=0',
  ];
  const job = JSON.stringify({ sizes: MOVE_FACTS_SIZES, settings: { ...settings, learning_rate: 1 } });
  const expected = runCheck('check_policy.py', architecture, weights, job, process.execPath, ...batches, ...layout);
  const engine = await policy.create(
    { Model: output },
    nodeHost(() => {}),
  );
  onTestFinished(() => engine.close());
  expect(expected).toHaveLength(fens.length);
  for (const { rating, priors, wdl } of expected) {
    const position = parseFen(fens[rating - 1000]);
    engine.evaluator.add(position, { moves: legalMoves(position), rating });
    const [found] = await engine.evaluator.run();
    expect([...found.priors]).toEqual(priors.map((prior) => expect.closeTo(prior, 4)));
    expect(found.wdl.map((thousandths) => thousandths / 1000)).toEqual(wdl.map((chance) => expect.closeTo(chance, 2)));
  }
}

testWithTorch(
  'a network learns one style for rated play and another for best play, and both runtimes agree on it',
  async () => {
    const fens = fensOf(25);
    const trained = await train(
      dataset('rated.csv', fens, first),
      '--best',
      dataset('best.csv', fens, last),
      '--width',
      16,
      '--epochs',
      10,
    );
    expect(trained.summary.validation['rated top-1']).toBeGreaterThan(0.6);
    expect(trained.summary.validation['best top-1']).toBeGreaterThan(0.6);
    expect(existsSync(trained.summary.chart)).toBe(true);
    await expectAgreement('move-facts', trained, { width: 16 }, ['--encoding=move-facts']);
  },
);

testWithTorch('a network with all its parts learns, agrees in both runtimes, and is read back whole', async () => {
  const data = dataset('rated.csv', fensOf(10), first);
  const size = ['--width', 16, '--blocks', 2, '--channels', 4];
  const trained = await train(data, ...size, '--steps', 40, '--loaders', 2, '--reuse', 2);
  expect(trained.summary.validation['rated top-1']).toBeGreaterThan(0.5);
  await expectAgreement('move-facts', trained, { width: 16, blocks: 2, channels: 4 }, ['--encoding=move-facts']);
  const again = await train(data, '--start-from', trained.output, '--steps', 1);
  expect(again.summary.validationLoss).toBeCloseTo(trained.summary.validationLoss, 2);
});

testWithTorch("a move's surroundings and their gradient are those of a plain sum over the pieces", () => {
  expect(runCheck('check_surroundings.py')).toEqual([expect.closeTo(0, 9), expect.closeTo(0, 9)]);
});

testWithTorch("the transformer's attacks are those of the rules", () => {
  const fens = fensOf(1);
  const stream = ['data', 'batches', dataset('check.csv', fens, first), '--validation=0', '--encoding=move-facts'];
  const positions = runCheck('check_attacks.py', process.execPath, assetPath('dist/rookery.js'), ...stream);
  expect(positions).toHaveLength(fens.length);
  for (const { rating, attacks } of positions) {
    const game = new Chess(fens[rating - 1000]);
    const [king] = game.findPiece({ type: 'k', color: game.turn() });
    const flip = (game.turn() === 'b' ? 56 : 0) ^ (king < 'e' ? 7 : 0);
    const expected = SQUARES.flatMap((target) =>
      ['w', 'b'].flatMap((side) => game.attackers(target, side)).map((origin) => [origin, target]),
    );
    const seen = expected.map((squares) => squares.map((square) => SQUARES.indexOf(square) ^ 56 ^ flip));
    expect(attacks.map(String).sort()).toEqual(seen.map(String).sort());
  }
});

testWithTorch("Blundernet's architecture trains and plays, and fits better with the mask than without", async () => {
  const data = dataset('rated.csv', fensOf(10), first);
  const trained = await train(data, '--arch', 'blundernet', '--blocks', 1, '--width', 8, '--hidden', 16, '--epochs', 8);
  await expectAgreement('blundernet', trained, { blocks: 1, width: 8, hidden: 16 }, [
    '--encoding=planes-18',
    '--moves=moves-4272',
  ]);
  const { policy: fit, failures } = await rookeryJson([
    'suite',
    'policy',
    data,
    '--positions',
    40,
    '--option',
    `Model=${trained.output}`,
    '--json',
  ]);
  expect(failures).toBe(0);
  expect(fit.masked.loss).toBeLessThan(fit.unmasked.loss);
  expect(fit.masked.top1).toBeGreaterThanOrEqual(fit.unmasked.top1);
});

/** Ann, as White, always pushes her leftmost pawn that can move, and takes 20 seconds over it. Bob moves at random and at once. */
function annsGames(count) {
  const games = Array.from({ length: count }, (_, seed) => {
    const [position, random] = [parseFen(START_FEN), new Random(seed)];
    const moves = [];
    while (position.ply < 16 && legalMoves(position).length > 0) {
      const legal = legalMoves(position).toSorted((a, b) => (a & 7) - (b & 7) || a - b);
      const isAnn = position.ply % 2 === 0;
      const move = (isAnn && legal.find((each) => position.board[each & 63] === 1)) || random.pick(legal);
      const seconds = isAnn ? 600 - 10 * position.ply : 600;
      moves.push(`${makeSan(position, move)} {[%clk 0:${Math.floor(seconds / 60)}:${seconds % 60}]}`);
      position.play(move);
    }
    return `[White "Ann"]\n[Black "Bob"]\n[WhiteElo "1700"]\n[BlackElo "900"]\n[TimeControl "600+0"]\n\n${moves.join(' ')} *\n`;
  });
  return scratchFile('ann.pgn', games.join('\n'));
}

async function evaluateStart(Model, context) {
  const engine = await policy.create(
    { Model },
    nodeHost(() => {}),
  );
  onTestFinished(() => engine.close());
  const position = parseFen(START_FEN);
  engine.evaluator.add(position, { moves: legalMoves(position), ...context });
  return (await engine.evaluator.run())[0];
}

testWithTorch(
  "the shipped network is tuned to one player, and both engines then play in that player's style",
  async () => {
    const { output, summary } = await train(annsGames(60), '--player', 'ann', '--epochs', 12, '--learning-rate', 0.002);
    expect(summary.player.after).toBeGreaterThan(summary.player.before + 0.3);
    expect(readOnnx(readFileSync(output)).metadata.get('player_rating')).toBe('1700');
    for (const engine of ['policy', 'human']) {
      const flags = ['--engine', engine, '--option', `Model=${output}`, '--option', 'Seed=1', '--json'];
      expect(JSON.stringify(await rookeryJson(['move', ...flags]))).toContain('a2a3');
    }
  },
);

testWithTorch('a version 1 model learns the clocks alone, and plays as before without them', async () => {
  const former = version1Model();
  const flags = ['--start-from', former, '--only-clocks', '--steps', 200, '--learning-rate', 0.01];
  const { output } = await train(annsGames(30), ...flags);
  const [before, after] = [
    await evaluateStart(former, { rating: 1700 }),
    await evaluateStart(output, { rating: 1700 }),
  ];
  expect(before.thinkTime).toBeUndefined();
  expect([...after.priors]).toEqual([...before.priors].map((prior) => expect.closeTo(prior, 4)));
  const clock = { ownMs: 580_000, opponentMs: 600_000, incrementMs: 0 };
  const meanOf = async (rating) => (await evaluateStart(output, { rating, clock })).thinkTime.mean;
  expect(await meanOf(1700)).toBeGreaterThan((await meanOf(900)) + 0.5);
});

testWithTorch('a network that is set to be compiled is exported as a plain one is', () => {
  const job = { sizes: MOVE_FACTS_SIZES, metadata: {}, settings: { width: 8, blocks: 1, learning_rate: 1 } };
  const { plain, compiled } = runCheck('export_policy.py', JSON.stringify(job));
  expect(compiled).toBe(plain);
});

testWithTorch('a checkpoint from before the clock layers is resumed', () => {
  const job = JSON.stringify({ sizes: MOVE_FACTS_SIZES, output: join(scratchFolder(), 'net.onnx') });
  expect(runCheck('resume_policy.py', job)).toEqual({ step: 7, sameWeights: true });
});
