import { Chess } from 'chess.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeFen, parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { squareName } from '../../../core/chess/squares.ts';
import { Random } from '../../../core/random.ts';
import { makeAnswer, parseAnswer } from '../../../engines/potato/prompt/answer.ts';
import { threatsIn } from '../../../engines/potato/prompt/facts.ts';
import {
  BUILT_IN_TEMPLATES,
  buildPrompt,
  checkTemplate,
  FULL_TEMPLATE,
} from '../../../engines/potato/prompt/template.ts';
import { randomGame } from '../../support/games.ts';

const promptOf = (position, template = FULL_TEMPLATE) =>
  buildPrompt(template, { position, moves: legalMoves(position), random: new Random(1) });

const EVERY_KIND = 'r3k3/1P6/2n5/3pP3/1q6/2N2b2/1P3PQ1/4K2R w K d6 0 30';

test('keeps the published headings in their order, and leaves out the empty ones', () => {
  const headings = (fen) => promptOf(parseFen(fen)).match(/^#.*/gm);
  const opening = ['# Chess Game Analysis', "## Player's ELO", '## Board before move', '## Current Turn: White'];
  const kinds = ['Captures', 'Checks', 'Castle', 'Promotions', 'Defensive Moves', 'Developing Moves', 'Other Moves'];
  expect(headings('r3k3/1P6/8/3p4/2P5/8/6P1/R3K2R w K - 0 1')).toEqual([
    ...opening,
    '## Pieces Under Threat',
    '## Legal Moves Analysis',
    ...kinds.map((kind) => `### ${kind}`),
  ]);
  expect(headings(START_FEN)).toEqual([
    ...opening,
    '## Legal Moves Analysis',
    '### Developing Moves',
    '### Other Moves',
  ]);
});

test('draws the board, and describes threats and moves', () => {
  expect(promptOf(parseFen(EVERY_KIND)).split('\n')).toEqual(
    expect.arrayContaining([
      'white: Serious (1600)',
      '8 ♜ · · · ♚ · · ·',
      '1 · · · · ♔ · · ♖',
      '  a b c d e f g h',
      '- knight at c3 is under threat from: queen at b4 (defended by 1 piece(s))',
      '- pawn at e5 is under threat from: knight at c6 (undefended)',
      '`g2f3` - queen from g2 takes bishop at f3 [free grab]',
      '`e5d6` - pawn from e5 takes pawn at d6 (en passant) [exchange]',
      '`b7a8q` - pawn from b7 takes rook at a8 promoting to queen (check) [free grab]',
      '`e1g1` - Kingside castle (O-O)',
      '`g2g4` - queen from g2 to g4 [sacrifice]',
      '`b2b3` - pawn from b2 to b3 [risky]',
      '`h1h8` - rook from h1 to h8 (check)',
    ]),
  );
  expect(promptOf(parseFen('6k1/5ppp/2p5/3r4/4P3/8/8/R3K3 w - - 0 1'))).toContain('rook at d5 [worth the investment]');
  expect(promptOf(parseFen('6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1'))).toContain('a1 to a8 (checkmate)');
});

test('writes the compact prompt as the shipped model learnt it', () => {
  const position = replay({ fen: '6k1/5ppp/8/8/8/8/1r4PP/R6K b - - 0 1', moves: ['b2g2'], chess960: false });
  expect(promptOf(position, BUILT_IN_TEMPLATES.get('compact'))).toMatchInlineSnapshot(`
    "## Opponent: rg2 pf7 pg7 ph7 kg8 xrg2

    ## Threats: @Ph2

    ### Captures: xR Kh1g2!

    ### Checks: mate Ra1a8

    ### Defensive Moves: Ph2h3 Ph2h4

    ### Developing Moves: Ra1a6 Ra1e1 Ra1a4 Ra1d1 Ra1a3 Ra1c1 Ra1a5 Ra1g1? Ra1b1 Ra1a7 Ra1f1 Ra1a2?"
  `);
});

test('lists each legal move once, and the same attackers as chess.js', () => {
  for (const seed of [1, 2, 3]) {
    for (const { position } of randomGame(seed, { plies: 80 })) {
      const fen = makeFen(position);
      const referee = new Chess(fen);
      const listed = [...promptOf(position).matchAll(/^`(\w+)`/gm)].map(([, move]) => move);
      expect(listed.sort()).toEqual(
        referee
          .moves({ verbose: true })
          .map(({ lan }) => lan)
          .sort(),
      );
      const enemy = referee.turn() === 'w' ? 'b' : 'w';
      const attacks = referee
        .board()
        .flat()
        .filter((piece) => piece?.color === referee.turn())
        .flatMap(({ square }) => referee.attackers(square, enemy).map((from) => from + square));
      const found = threatsIn(position).flatMap(({ square, attackers }) =>
        attackers.map((from) => squareName(from) + squareName(square)),
      );
      expect(found.sort()).toEqual(attacks.sort());
      expect(makeFen(position)).toBe(fen);
    }
  }
});

test('checks a template, and reads one with Windows line ends alike', () => {
  expect(() => checkTemplate('{{bord}}')).toThrow(/no field is named "bord".*board/);
  expect(() => checkTemplate('Play well.')).toThrow(/no field/);
  expect(promptOf(parseFen(START_FEN), checkTemplate('Danger: \r\n{{threats}}\r\n\r\n{{ turn }} moves\r\n'))).toBe(
    'White moves',
  );
});

test.each([
  [`Alright.\n\n${makeAnswer('A fine\nday.', 'e2e4')}\n\n## Board after move`, 'e2e4', 'A fine day.'],
  ['I like `d2d4`.\n## selected legal move\n\n`G1F3`', 'g1f3', 'I like `d2d4`.'],
  ['**Selected legal move:** Nf3', 'g1f3', undefined],
  ['Not `a2a3` but `b2b3`', 'b2b3', 'Not `a2a3` but `b2b3`'],
  [makeAnswer('`e2e4` is dull.', 'e2e5'), undefined, '`e2e4` is dull.'],
  ['', undefined, undefined],
])('reads the answer %j', (text, move, thought) => {
  expect(parseAnswer(text, parseFen(START_FEN))).toEqual({ move, thought });
});

test('makes one line of any thought', () => {
  const unit = fc.constantFrom('\n', '\r', '\u2028', '\u0085', '\0', '\x1b', ' ', 'bestmove a2a3', '`', 'é');
  const isOneLine = (text) => {
    const { move, thought = '' } = parseAnswer(makeAnswer(text, 'e2e4'), parseFen(START_FEN));
    return move === 'e2e4' && !/[\p{Cc}\u2028]/u.test(thought);
  };
  fc.assert(fc.property(fc.string({ unit }), isOneLine), { seed: 1 });
});
