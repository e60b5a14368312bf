import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeFen, parseFen } from '../../../core/chess/fen.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { makeUci } from '../../../core/chess/uci-move.ts';
import { Random } from '../../../core/random.ts';
import { readSamples } from '../../../data/formats/registry.ts';
import { isQuiet, sampleMoves } from '../../../training/datagen/generate/quiet.ts';
import { readNnue } from '../../../training/datagen/nnue/file.ts';
import { collect, scratchFile } from '../../data/support.ts';
import { expectRefusal, rookeryJson } from '../../support/cli.ts';
import { randomGame } from '../../support/games.ts';

async function generateWithMlp(...flags) {
  const output = scratchFile('a.rkd');
  await rookeryJson(['data', 'generate', output, '--engine', 'mlp', '--concurrency', 1, '--json', ...flags]);
  return collect(readSamples(output));
}

test('refuses what it cannot do', async () => {
  const output = scratchFile('a.rkd');
  const args = ['data', 'generate', output, '--positions', 9];
  await expectRefusal(['data', 'generate', output], /give --games, --starts, or --positions/);
  await expectRefusal([...args, '--plies', 8], /--plies must be over 8/);
  await expectRefusal([...args, '--stockfish', output], /no Stockfish program/);
  await expectRefusal([...args, '--label', 'roots', '--sample', 4], /leave --lines and --sample out/);
  await expectRefusal([...args, '--network', 'a.nnue', '--depth', 3], /network and depth are mutually exclusive/);
  await expectRefusal([...args, '--network', scratchFile('a.nnue', 'no network at all')], /not a network of Stockfish/);
});

test('self-play labels its own positions with the score and the result, and a game that is cut off has no result', async () => {
  const starts = scratchFile('a.epd', '6k1/pp3ppp/8/8/8/8/PP3PPP/RR4K1 b - -\n');
  const flags = ['--starts', starts, '--label', 'roots', '--nodes', 3000, '--random-moves', 0];
  const won = await generateWithMlp(...flags);
  expect(won.length).toBeGreaterThan(0);
  expect(makeFen(won[0].position)).toBe('6k1/pp3ppp/8/8/8/8/PP3PPP/RR4K1 b - - 0 1');
  for (const { position, score, result } of won)
    expect([result, Math.sign(score)]).toEqual([1, position.side ? -1 : 1]);
  const cutOff = await generateWithMlp(...flags, '--plies', 1);
  expect(cutOff.map(({ result }) => result)).toEqual([undefined]);
});

test("only the line that a game went on with gets the game's result, and contempt is taken off", async () => {
  const games = scratchFile('a.pgn', '1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 d6 5. O-O 0-1');
  const samples = await generateWithMlp('--games', games, '--lines', 99);
  expect(samples.length).toBeGreaterThan(20);
  expect(samples.every(({ position }) => isQuiet(position))).toBe(true);
  expect(
    samples.filter(({ result }) => result !== undefined).map(({ position, result }) => [makeFen(position), result]),
  ).toEqual([['r1bqk1nr/ppp2ppp/2np4/2b1p3/2B1P3/3P1N2/PPP2PPP/RNBQ1RK1 b kq - 1 5', -1]]);
  const corrected = await generateWithMlp('--games', games, '--lines', 99, '--contempt', 10);
  expect(corrected.map(({ score }) => score)).toEqual(
    samples.map(({ position, score }) => score + (position.side ? 10 : -10)),
  );
});

test('a sample has distinct legal moves, never none, and leaves the position as it was', () => {
  const random = new Random(1);
  for (const { position } of randomGame(5, { plies: 200 })) {
    const [fen, legal] = [makeFen(position), legalMoves(position)];
    const sample = sampleMoves(position, 4, random);
    expect([...new Set(sample)].filter((move) => legal.includes(move))).toEqual(sample);
    expect([sample.length <= 4, sample.length > 0, makeFen(position)]).toEqual([true, legal.length > 0, fen]);
  }
  const [first] = sampleMoves(parseFen('4k3/8/8/3q4/4P3/8/PPP5/R3K2R w - -'), 1, random);
  expect(makeUci(first, false)).toBe('e4d5');
});

test("a network's numbers read the same raw and as LEB128", () => {
  const width = 64;
  const leb128 = (numbers) => {
    const bytes = [];
    for (let value of numbers) {
      for (; value < -64 || value > 63; value >>= 7) bytes.push((value & 127) | 128);
      bytes.push(value & 127);
    }
    return Buffer.concat([Buffer.from('COMPRESSED_LEB128'), raw(Int32Array.of(bytes.length)), Buffer.from(bytes)]);
  };
  const raw = (numbers) => Buffer.from(numbers.buffer);
  const biases = Int16Array.from(fc.sample(fc.integer({ min: -32768, max: 32767 }), { seed: 1, numRuns: width }));
  const psqt = new Int32Array(22_528 * 8);
  psqt.set(fc.sample(fc.integer(), { seed: 1, numRuns: 500 }));
  const stackBytes = 4 + (16 * 4 + 16 * width) + (32 * 4 + 32 * 32) + (4 + 32);
  for (const write of [raw, leb128]) {
    const header = raw(Int32Array.of(0x7af32f20, 0, 0, 0x7f234cb8 ^ (2 * width)));
    const weights = Buffer.alloc(2 * 22_528 * width);
    const file = readNnue(Buffer.concat([header, write(biases), weights, write(psqt), Buffer.alloc(8 * stackBytes)]));
    expect([file.biases, file.psqt.subarray(0, 600)]).toEqual([biases, psqt.subarray(0, 600)]);
  }
});
