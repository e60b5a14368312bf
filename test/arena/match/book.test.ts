import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadBook } from '../../../arena/match/book.ts';
import { makeFen, START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { scratchFolder } from '../../support/cli.ts';

async function load(name, content, choice = {}) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  const skips = [];
  return { ...(await loadBook({ path, seed: 1, ...choice }, (report) => skips.push(report))), skips };
}

test('the default book has 50,000 legal lines that end in distinct positions', async () => {
  const { openings } = await loadBook({ seed: 1 }, expect.fail);
  const positions = openings.map((game) => makeFen(replay(game)).split(' ', 3).join(' '));
  expect(new Set(openings.map(({ moves }) => moves.length))).toEqual(new Set([12]));
  expect([positions.length, new Set(positions).size]).toEqual([50_000, 50_000]);
});

test("the seed sets the default book's order, and its lines stay distinct when they are cut", async () => {
  const start = async (seed) => (await loadBook({ seed }, expect.fail)).openings.slice(0, 5);
  expect(await start(1)).toEqual(await start(1));
  expect(await start(2)).not.toEqual(await start(1));
  const firstMoves = (await loadBook({ seed: 1, plies: 1 }, expect.fail)).openings.map(({ moves }) => moves.join());
  expect(firstMoves).toContain('e2e4');
  expect(new Set(firstMoves).size).toBe(firstMoves.length);
});

const LONG_LINE =
  '1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7';
const TO_MOVE_21 = `${LONG_LINE} 11. Nbd2 Bb7 12. Bc2 Re8 13. Nf1 Bf8 14. Ng3 g6 15. a4 c5 16. d5 c4 17. Bg5 h6
  18. Be3 Nc5 19. Qd2 h5 20. Bg5 Be7 21. Ra3`;

test.each([
  ['a long line', `${LONG_LINE} *`, {}, 20],
  ['a long line with a dummy draw', `${LONG_LINE} 1/2-1/2`, {}, 20],
  ['a game that was resigned', `${LONG_LINE} 0-1`, {}, 16],
  ['a draw between rated players', `[WhiteElo "2700"]\n\n${LONG_LINE} 1/2-1/2`, {}, 16],
  ['a game with no result', `${TO_MOVE_21} *`, {}, 16],
  ['a game, with --book-plies', `${TO_MOVE_21} 1-0`, { plies: 30 }, 30],
])('a book takes only the opening of a whole game: %s', async (_, pgn, choice, plies) => {
  const { openings, cutGames } = await load('games.pgn', pgn, choice);
  expect([openings[0].moves.length, cutGames]).toEqual([plies, plies === 16 ? 1 : 0]);
});

test('an EPD book keeps a position whose best move is wrong, since a match does not use that', async () => {
  const { openings, skips } = await load('book.epd', '4k3/8/8/8/8/8/P7/4K3 w - - bm Qh8;\n');
  expect([openings.length, skips]).toEqual([1, []]);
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
  ['book.epd', 'bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1', 'add --chess960'],
  ['book.epd', 'bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1', 'add --chess960'],
  [
    'book.pgn',
    '[Variant "Chess960"]\n[FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"]\n\n1. e4 *',
    'add --chess960',
  ],
  ['book.pgn', '', 'holds no games'],
  ['book.csv', 'fen', 'EPD or PGN'],
])('%s with %j is refused', async (name, content, cause) => {
  await expect(load(name, content)).rejects.toThrow(cause);
});
