import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHESS_960_STARTS, chess960Fen } from '../../../core/chess/chess960.ts';
import { makeFen, parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { NEW_GAME, replay } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { openingOf } from '../../../core/chess/opening-name.ts';
import { splitGames } from '../../../core/chess/pgn-parser.ts';
import { SourceKeeper } from '../../../core/chess/pgn-source.ts';
import { splitWithSource, treeOf, treeOfGame, writeTree } from '../../../core/chess/pgn-tree.ts';
import { makeUci } from '../../../core/chess/uci-move.ts';

const read = (pgn) => treeOf(splitWithSource(pgn)[0]);

test.each([
  ['1.e4 e5!? 2.Nf3+- *', '1. e4 e5 $5 2. Nf3 $18 *'],
  [
    '1. e4 {a} {b} e5 (1... c5 (1... e6) 2. Nf3) 2. f4 1-0',
    '1. e4 {a} {b} 1... e5 ( 1... c5 2. Nf3 ) ( 1... e6 ) 2. f4 1-0',
  ],
  ['1. e4 ({Or} 1. d4 $1) {then} e5 *', '1. e4 {then} ( {Or} 1. d4 $1 ) 1... e5 *'],
  ['1. e4 ({only words}) e5 *', '1. e4 {only words} 1... e5 *'],
  ['1. e4 (1. Ke2 Qh4 2. g3) e5 *', '1. e4 ( 1. Ke2 Qh4 2. g3 ) 1... e5 *'],
  ['1. e4 (1. d4 1-0) -- 2. d4 N *', '1. e4 ( 1. d4 {1-0} ) 1... -- 2. d4 $146 *'],
  ['1. e4 ; to the end } of the line\ne5 ; plain\n*', '1. e4 ; to the end } of the line\n1... e5 { plain} *'],
  ['1. e2e4 ♞f6 {½ – ×\n\nsecond} ½–½', '1. e4 Nf6 {½ – ×\n\nsecond} 1/2-1/2'],
  ['1. e4 ↑ e5', '1. e4 {↑} 1... e5 *'],
])('%j is written as %j', (movetext, expected) => {
  expect(writeTree(read(movetext)).trim()).toBe(expected);
});

test('the tags and the text before them stay as they were', () => {
  const head =
    'Club night\n[event "A \\"b\\""]\n[White "x"]\n[Result "0-1"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 30"]\n\n';
  expect(writeTree(read(`${head}{Start} Kd7 e4`))).toBe(`${head}{Start} 30... Kd7 31. e4 0-1\n`);
});

test('a variation with no move before it is refused', () => {
  expect(() => read('[Event "a"]\n\n(1. d4) 1. e4 *')).toThrow('a variation has no move before it');
});

test("the games' sources and the keeper's rest are the whole text", () => {
  const pieces = [
    '[Event "a"]',
    '[Bad',
    '\n',
    '\n\n',
    ' ',
    '1. e4',
    'e5',
    '½-½',
    '1-0',
    '*',
    '{',
    '}',
    '(',
    ')',
    '; x',
    '%',
    'Title',
    '♘f3',
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40 }), (parts) => {
    const keeper = new SourceKeeper();
    const sources = splitGames(parts.join(''), keeper).map(({ source }) => source.head + source.movetext);
    expect(sources.join('') + keeper.text).toBe(`${parts.join('')}\n`);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any tree is read back as it was written', () => {
  const shape = ({ move, intro, comments, nags, children }) => ({
    move,
    intro,
    comments,
    nags,
    children: children.map(shape),
  });
  const step = fc.record({
    from: fc.nat(),
    pick: fc.nat(),
    words: fc.constantFrom('', '', 'a (b) [%clk 0:01:00]', '1-0\n%;'),
    nag: fc.nat(3),
  });
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const tree = treeOfGame(NEW_GAME);
    const nodes = [tree.root];
    for (const { from, pick, words, nag } of steps) {
      const parent = nodes.at(from % 2 ? -1 : from % nodes.length);
      const moves = legalMoves(replay(parent.game));
      if (moves.length === 0) continue;
      nodes.push(
        Object.assign(parent.add(makeUci(moves[pick % moves.length], false)), {
          comments: words ? [words] : [],
          nags: nag ? [nag] : [],
        }),
      );
    }
    expect(shape(read(writeTree(tree)).root)).toEqual(shape(tree.root));
  });
  fc.assert(property, { seed: 1 });
});

test('an opening is named by its position, whatever the order of the moves', () => {
  const named = (pgn) => openingOf(read(pgn).root.continuation.at(-1).game);
  expect(named('1. Nf3 Nc6 2. e4 e5 3. Bb5 h6 4. h3')).toBe('Ruy Lopez');
  expect(named('1. h3 h6')).toBeUndefined();
});

test("Chess960 has 960 starts, in Scharnagl's order", () => {
  const fens = Array.from({ length: CHESS_960_STARTS }, (_, number) => chess960Fen(number));
  expect(new Set(fens).size).toBe(960);
  for (const fen of fens) expect(makeFen(parseFen(fen, { chess960: true }))).toBe(fen);
  expect([0, 518, 959].map((number) => fens[number].slice(0, 8))).toEqual([
    'bbqnnrkr',
    START_FEN.slice(0, 8),
    'rkrnnqbb',
  ]);
});
