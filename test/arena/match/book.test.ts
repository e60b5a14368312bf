import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadBook } from '../../../arena/match/book.ts';
import { START_FEN } from '../../../core/chess/fen.ts';
import { scratchFolder } from '../../support/cli.ts';

async function load(name, content, choice = {}) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  const skips = [];
  return { openings: await loadBook({ path, seed: 1, ...choice }, (report) => skips.push(report)), skips };
}

test('the built-in book has a hundred distinct lines, in an order set by the seed', async () => {
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => loadBook({ seed }, expect.fail)));
  expect(first.map(({ moves }) => moves.length)).toEqual(Array(100).fill(8));
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test('a PGN book keeps its moves, with castling as UCI writes it, and can be cut short', async () => {
  const pgn = gzipSync('1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O *\n\n1. e4 e5 2. f4 *\n');
  const { openings } = await load('book.pgn.gz', pgn);
  expect(openings.map(({ moves }) => moves.at(-1)).sort()).toEqual(['e1g1', 'f2f4']);
  expect((await load('book.pgn.gz', pgn, { plies: 2 })).openings).toEqual([
    { fen: START_FEN, moves: ['e2e4', 'e7e5'], chess960: false },
  ]);
});

test('an EPD book skips bad and finished positions, and names their lines', async () => {
  const { openings, skips } = await load(
    'book.epd',
    'r3k3/8/8/8/8/8/8/4K2R b Kq - id "one";\n8/8/8/8 w - -\n7k/8/6Q1/8/8/8/8/K7 b - -\n',
  );
  expect(openings).toEqual([{ fen: 'r3k3/8/8/8/8/8/8/4K2R b Kq - 0 1', moves: [], chess960: false }]);
  expect(skips).toEqual([expect.stringMatching(/:2: invalid FEN/), expect.stringMatching(/:3: .* stalemate/)]);
});

test.each([
  ['book.epd', 'bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1', 'standard chess only'],
  ['book.epd', 'bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1', 'standard chess only'],
  [
    'book.pgn',
    '[Variant "Chess960"]\n[FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"]\n\n1. e4 *',
    'standard chess only',
  ],
  ['book.pgn', '', 'holds no games'],
  ['book.csv', 'fen', 'EPD or PGN'],
])('%s with %j is refused', async (name, content, cause) => {
  await expect(load(name, content)).rejects.toThrow(cause);
});
