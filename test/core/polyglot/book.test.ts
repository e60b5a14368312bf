import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NEW_GAME, replay } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { makeUci } from '../../../core/chess/uci-move.ts';
import { PolyglotBook } from '../../../core/polyglot/book.ts';
import { decodeMove, encodeMove, polyglotKey } from '../../../core/polyglot/format.ts';
import { withBook } from '../../../core/polyglot/with-book.ts';
import { makeContext, makeRequest } from '../../../core/request.ts';
import { nodeFiles } from '../../../runtime/node/files.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { expectRefusal, rookeryJson, scratchFolder } from '../../support/cli.ts';
import { randomGame } from '../../support/games.ts';
import { writeScratch } from '../../support/plugins.ts';
import { readyEngine } from '../../support/uci.ts';

const gameOf = (moves, fen = NEW_GAME.fen) => ({ fen, moves: moves.split(' ').filter(Boolean), chess960: false });

// The format's description gives these keys.
test.each([
  ['', 0x463b96181691fc9cn],
  ['e2e4', 0x823c9b50fd114196n],
  ['e2e4 d7d5 e4e5 f7f5', 0x22a48b5a8e47ff78n],
  ['e2e4 d7d5 e4e5 f7f5 e1e2 e8f7', 0x00fdd303c946bdd9n],
  ['a2a4 b7b5 h2h4 b5b4 c2c4', 0x3c8123ea7b067637n],
  ['a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3', 0x5c3f9b829b279560n],
])('the key after "%s"', (moves, key) => {
  expect(polyglotKey(replay(gameOf(moves)))).toBe(key);
});

test('a pinned pawn still puts en passant in the key, after a move or in a FEN', () => {
  const keyOf = (game) => polyglotKey(replay(game), game.fen);
  const pushed = keyOf(gameOf('c7c5', '7k/2p5/8/K2P3r/8/8/8/8 b - - 0 1'));
  expect(keyOf(gameOf('', '7k/8/8/K1pP3r/8/8/8/8 w - c6 0 2'))).toBe(pushed);
  expect(keyOf(gameOf('', '7k/8/8/K1pP3r/8/8/8/8 w - - 0 2'))).not.toBe(pushed);
});

test('every move survives its code', () => {
  const fen = 'r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1';
  for (let seed = 0; seed < 5; seed++) {
    for (const { position } of randomGame(seed, { fen, plies: 30 })) {
      const moves = legalMoves(position);
      expect(moves.map((move) => decodeMove(position, encodeMove(move)))).toEqual(moves);
    }
  }
});

const GAMES = `1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0

1. e4 c5 0-1

1. e4 e5 1/2-1/2

1. d4 d5 0-1

1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 *
`;

async function makeBook(...flags) {
  const output = join(scratchFolder(), 'book.bin');
  return rookeryJson(['book', writeScratch('games.pgn', GAMES), '--output', output, '--json', ...flags]);
}

function listed(path, moves) {
  const book = new PolyglotBook(nodeFiles.open(path));
  const found = book.movesIn(replay(gameOf(moves))).map(({ move, weight }) => `${makeUci(move, false)} ${weight}`);
  book.close();
  return found;
}

test('`book` weighs moves by their games, and writes castling as the king taking its rook', async () => {
  const { output, ...counts } = await makeBook();
  expect(counts).toEqual({ games: 5, positions: 11, moves: 14 });
  expect(listed(output, '')).toEqual(['e2e4 3', 'g1f3 1', 'd2d4 1']);
  expect(listed(output, 'e2e4 e7e5 g1f3 b8c6 f1c4 f8c5')).toEqual(['e1g1 1']);
  expect(readFileSync(output).includes(Buffer.from([0x01, 0x07, 0, 1]))).toBe(true);
  await expectRefusal(['book', 'games.pgn', '--output', output], /exists/);
});

test.each([
  [
    ['--weigh', 'results'],
    ['e2e4 3', 'g1f3 1'],
    ['c7c5 2', 'e7e5 1'],
  ],
  [['--min-games', 2], ['e2e4 3'], ['e7e5 2']],
  [['--color', 'black'], [], ['e7e5 2', 'c7c5 1']],
  [['--plies', 1], ['e2e4 3', 'g1f3 1', 'd2d4 1'], []],
])('`book` with %j', async (flags, first, second) => {
  const { output } = await makeBook(...flags);
  expect([listed(output, ''), listed(output, 'e2e4')]).toEqual([first, second]);
});

test('an engine plays from the book as the options and the limits say', async () => {
  const { output } = await makeBook();
  const engine = withBook(
    { think: () => ({ move: 'own' }) },
    { BookFile: output },
    nodeHost(() => {}),
  );
  const moveIn = (moves, options = {}, limits = {}) =>
    engine.think(makeRequest({ game: gameOf(moves), limits, options: { OwnBook: true, ...options } }), makeContext())
      .move;
  const draws = Array.from({ length: 1000 }, (_, seed) => moveIn('', { Seed: seed + 1 }));
  expect(draws.filter((move) => move === 'e2e4').length / draws.length).toBeCloseTo(0.6, 1);
  expect(new Set(draws).size).toBe(3);
  expect(draws.slice(0, 20).map((_, seed) => moveIn('', { Seed: seed + 1, BookChoice: 'best' }))).toEqual(
    Array(20).fill('e2e4'),
  );
  expect(moveIn('', {}, { searchMoves: ['d2d4', 'a2a3'] })).toBe('d2d4');
  expect([1, 2].map((BookDepth) => moveIn('e2e4 e7e5', { BookDepth }))).toEqual(['own', 'g1f3']);
  const outOfBook = [moveIn('a2a3'), moveIn('', { OwnBook: false }), moveIn('', {}, { infinite: true })];
  expect([...outOfBook, moveIn('g1f3 g8f6 f3g1 f6g8')]).toEqual(['own', 'own', 'own', 'own']);
  await engine.close();
});

test('a real engine takes a book, and plays on without one that is bad', async () => {
  const { output } = await makeBook();
  const uci = await readyEngine('mlp', 'setoption name OwnBook value true', `setoption name BookFile value ${output}`);
  const { text } = await uci.go('position startpos moves d2d4', 'go depth 3');
  expect(text).toBe('info string book move d7d5\nbestmove d7d5');
  for (const [path, cause] of [
    ['nowhere.bin', 'there is no such file'],
    [writeScratch('games.bin', GAMES.padEnd(256)), 'it is not a Polyglot'],
    [writeScratch('cut.bin', readFileSync(output).subarray(0, 40)), 'cut short'],
  ]) {
    expect((await uci.ready(`setoption name BookFile value ${path}`)).join()).toMatch(new RegExp(`error: .*${cause}`));
    expect((await uci.go('go depth 2')).last).toMatch(/^info depth 2 /);
  }
});
