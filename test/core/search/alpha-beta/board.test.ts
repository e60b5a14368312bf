import { describe, expect, test } from 'vitest';
import { afterMove } from '../../../../core/chess/after-move.ts';
import { makeFen, parseFen, START_FEN } from '../../../../core/chess/fen.ts';
import { replay } from '../../../../core/chess/game.ts';
import { NO_MOVE } from '../../../../core/chess/move.ts';
import { legalMoves, NOISY_MOVES } from '../../../../core/chess/movegen.ts';
import { isDrawInSearch } from '../../../../core/chess/outcome.ts';
import { PAWN } from '../../../../core/chess/pieces.ts';
import { ANY_PIECE } from '../../../../core/chess/position.ts';
import { seeGe } from '../../../../core/chess/see.ts';
import { parseUci } from '../../../../core/chess/uci-move.ts';
import { withKnownEndings } from '../../../../core/evaluation/endgame.ts';
import { Random } from '../../../../core/random.ts';
import { isNoisy, unmarked } from '../../../../core/search/alpha-beta/board.ts';
import * as status from '../../../../core/search/alpha-beta/status.ts';
import * as weights from '../../../../core/search/alpha-beta/weights.ts';
import { boardLoader, keyOf, pickRest } from '../../../support/board.ts';
import { randomGame } from '../../../support/games.ts';

const KIWIPETE = 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1';
const OPEN_960 = 'rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAga - 0 1';
const load = boardLoader();
const sorted = (moves) => moves.toSorted((a, b) => a - b);

function pickAll(board, ttMove = NO_MOVE, goodNoisyOnly = 0) {
  board.startPicking(ttMove, goodNoisyOnly);
  return pickRest(board);
}

function perft(board, depth) {
  const moves = pickAll(board);
  if (depth === 1) return moves.length;
  let leaves = 0;
  for (const move of moves) {
    board.play(move);
    leaves += perft(board, depth - 1);
    board.undo();
  }
  return leaves;
}

test.each([
  [START_FEN, 5, 4_865_609],
  [KIWIPETE, 4, 4_085_603],
  ['8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1', 5, 674_624],
  ['r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1', 4, 422_333],
  ['rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8', 4, 2_103_487],
  ['bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9', 4, 326_672],
  ['R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1', 1, 218],
])('perft through the move picker, of %s', (fen, depth, leaves) => {
  expect(perft(load(parseFen(fen)), depth)).toBe(leaves);
});

test.each([
  KIWIPETE,
  OPEN_960,
  '4k3/8/8/8/8/8/8/qRK5 w B - 0 1',
  '8/8/8/K1pP3r/8/8/8/7k w - c6 0 1',
  '1n2k3/P7/8/2pP4/8/8/8/R3K2R w KQ c6 0 1',
])('of all 16-bit values, just the legal moves are taken as the TT move in %s', (fen) => {
  const position = parseFen(fen);
  const board = load(position);
  const accepted = [];
  for (let move = 1; move < 65_536; move++) {
    board.startPicking(move, 0);
    if (board.pick() === move) accepted.push(move);
  }
  expect(accepted).toEqual(sorted(legalMoves(position).map(board.marked)));
});

describe.each([START_FEN, KIWIPETE, OPEN_960])('in random games from %s', (fen) => {
  const positions = function* (games = 6) {
    for (let seed = 0; seed < games; seed++) yield* randomGame(seed, { fen, plies: 300 });
  };

  test('the picker gives each legal move once, whatever its TT move, and marks the noisy ones', () => {
    const random = new Random(1);
    let earlier = [NO_MOVE];
    for (const { position } of positions()) {
      const picked = pickAll(load(position), random.pick(earlier));
      expect(sorted(picked.map(unmarked))).toEqual(sorted(legalMoves(position)));
      expect(sorted(picked.filter(isNoisy).map(unmarked))).toEqual(sorted(legalMoves(position, NOISY_MOVES)));
      earlier = [...earlier.slice(-60), ...picked];
    }
  });

  test('a picker that is kept to checks at any point still gives every noisy move and every check', () => {
    const random = new Random(2);
    for (const { position } of positions(3)) {
      const board = load(position);
      const all = pickAll(board);
      board.startPicking(NO_MOVE, 0);
      const before = Array.from({ length: random.below(8) }, () => board.pick());
      board.keepToChecks();
      expect(pickRest(board)).toEqual(
        all.filter((move) => !before.includes(move) && (isNoisy(move) || board.givesCheck(move))),
      );
    }
  });

  test('a move leads to the key and the status of the position after it', () => {
    const afresh = boardLoader();
    for (const { position, move } of positions()) {
      const board = load(position);
      const keyLo = board.play(board.marked(move));
      const found = board.status(1);
      afterMove(position, move, () => {
        const { side } = position;
        expect({ ...keyOf(board), keyLo }).toEqual(keyOf(afresh(parseFen(makeFen(position), position))));
        expect(
          [status.isInCheck, status.isDraw, status.halfmoveClock, status.pieceCount].map((fact) => fact(found)),
        ).toEqual([
          position.inCheck,
          isDrawInSearch(position, 1),
          position.halfmoveClock,
          position.count(side, ANY_PIECE) - position.count(side, PAWN) - 1,
        ]);
        if (status.mayBeKnownEnding(found)) return;
        expect([80, -80].map((score) => withKnownEndings(position, score))).toEqual([80, -80]);
      });
    }
  });

  test("exchanges are judged as a Position's are", () => {
    for (const { position } of positions(2)) {
      const board = load(position);
      const moves = legalMoves(position);
      for (const threshold of [-300, -20, 0, 1, 200]) {
        expect(moves.filter((move) => board.seeGe(board.marked(move), threshold))).toEqual(
          moves.filter((move) => seeGe(position, move, threshold)),
        );
      }
    }
  });

  test('a move said to check does, and few checks are missed', () => {
    const counts = { found: 0, missed: 0, false: 0 };
    for (const { position } of positions()) {
      const board = load(position);
      for (const move of legalMoves(position)) {
        const checks = afterMove(position, move, ({ inCheck }) => inCheck);
        if (board.givesCheck(board.marked(move))) counts[checks ? 'found' : 'false']++;
        else if (checks) counts.missed++;
      }
    }
    expect(counts.false).toBe(0);
    expect(counts.found).toBeGreaterThan(5 * counts.missed);
  });
});

test('a null move gives the key of the position with the other side to move and no en passant', () => {
  const board = load(parseFen('4k3/8/8/2pP4/8/8/8/4K3 w - c6 0 1'));
  board.play(NO_MOVE);
  expect(keyOf(board)).toEqual(keyOf(load(parseFen('4k3/8/8/2pP4/8/8/8/4K3 b - - 0 1'))));
});

test.each([
  ['a third occurrence in the game', START_FEN, 'g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8', 1, true],
  ['a second occurrence before the root', START_FEN, 'g1f3 g8f6 f3g1 f6g8', 3, false],
  ['a second occurrence in the search', START_FEN, 'g1f3 g8f6 f3g1 f6g8', 4, true],
  ['the hundredth ply', '7k/8/6K1/8/8/8/8/R7 w - - 99 90', 'a1a2', 1, true],
  ['a mate on the hundredth ply', '7k/8/6K1/8/8/8/8/R7 w - - 99 90', 'a1a8', 1, false],
  ['a clock far past the hundredth ply', '7k/8/6K1/8/8/8/8/R7 w - - 290 900', 'a1a2', 1, true],
  ['bishops of one colour', '7k/8/6K1/8/8/8/1b6/2B5 w - - 0 90', 'g6f5', 1, true],
  ['a knight each', '7k/8/6K1/8/8/8/1n6/2N5 w - - 0 90', 'g6f5', 1, false],
])('%s is a draw or not', (_, fen, moves, searchPly, isDraw) => {
  const board = load(replay({ fen, moves: moves.split(' '), chess960: false }));
  expect(status.isDraw(board.status(searchPly))).toBe(isDraw);
});

test.each([
  'r3k2r/8/8/p1p1p1p1/P1P1P1P1/8/8/R3K2R w KQkq - 0 1',
  '2b1k1n1/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/1N1QK3 w - - 0 1',
  '3qk3/8/8/8/8/8/8/2B1K3 b - - 0 1',
])('a repetition is foreseen exactly when some legal move makes one, from %s', (fen) => {
  const withoutClocks = (position) => makeFen(position).split(' ').slice(0, 4).join(' ');
  const random = new Random(1);
  const counts = [0, 0];
  for (let game = 0; game < 20; game++) {
    const position = parseFen(fen);
    const seen = [];
    for (let moves = legalMoves(position); moves.length > 0 && position.ply < 30; moves = legalMoves(position)) {
      const recentPlies = random.below(position.ply + 1);
      const reached = moves.map((move) => afterMove(position, move, withoutClocks));
      const expected = Number(reached.some((next) => seen.includes(next, position.ply - recentPlies)));
      expect(load(position).canRepeat(recentPlies), makeFen(position)).toBe(expected);
      counts[expected]++;
      seen.push(withoutClocks(position));
      // Taking a move back now and then makes cycles common.
      const last = position.pastMove(2);
      const back = ((last & 63) << 6) | ((last >> 6) & 63);
      position.play(moves.includes(back) && random.below(2) ? back : random.pick(moves));
    }
  }
  expect(Math.min(...counts)).toBeGreaterThan(30);
});

test('without any history, an attacked queen flees first, and not into another attack', () => {
  const position = parseFen('7k/6pp/8/2p5/3Q4/8/PPP5/1K6 w - - 0 1');
  const quiets = pickAll(load(position)).filter((move) => !isNoisy(move));
  const placeOf = (text) => quiets.indexOf(parseUci(position, text));
  expect(placeOf('d4d8')).toBe(0);
  expect(placeOf('d4d1')).toBeLessThan(placeOf('a2a3'));
  expect(placeOf('d4d1')).toBeLessThan(placeOf('d4b4'));
});

test('a bonus moves a quiet move to the front, until the histories are cleared', () => {
  const position = parseFen(START_FEN);
  const board = boardLoader()(position);
  const move = parseUci(position, 'c2c3');
  board.addBonus(move, 1000);
  expect([pickAll(board)[0], board.historyOf(move) > 1000]).toEqual([move, true]);
  board.clearHistories();
  expect(board.historyOf(move)).toBe(0);
});

test('a correction follows the errors of the same side and pawns, within bounds', () => {
  const loadHere = boardLoader();
  const board = loadHere(parseFen(START_FEN));
  for (let round = 0; round < 1000; round++) board.addCorrectionBonus(-2000);
  const fens = [START_FEN, START_FEN.replace(' w ', ' b '), '4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1'];
  expect(fens.map((fen) => 0 - status.correction(loadHere(parseFen(fen)).status(0)))).toEqual([
    weights.PAWN_CORRECTION + 2 * weights.PIECE_CORRECTION + weights.MINOR_CORRECTION,
    0,
    weights.PAWN_CORRECTION,
  ]);
});
