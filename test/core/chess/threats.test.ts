import { Chess, SQUARES } from 'chess.js';
import { expect, test } from 'vitest';
import { makeFen } from '../../../core/chess/fen.ts';
import { PAWN, QUEEN } from '../../../core/chess/pieces.ts';
import { parseSquare } from '../../../core/chess/squares.ts';
import { Threats } from '../../../core/chess/threats.ts';
import { randomGame } from '../../support/games.ts';

const CHEAPER = ['', '', 'p', 'p', 'pnb', 'pnbr'];

test('the threats on every square are those of the attackers that chess.js finds', () => {
  const threats = new Threats();
  for (let seed = 0; seed < 4; seed++) {
    for (const { position } of randomGame(seed, { plies: 150 })) {
      threats.find(position);
      const oracle = new Chess(makeFen(position));
      const [found, expected] = [[], []];
      for (const name of SQUARES) {
        const attackers = oracle.attackers(name, oracle.turn() === 'w' ? 'b' : 'w').map((at) => oracle.get(at).type);
        found.push(threats.on(parseSquare(name)));
        expected.push(Number(attackers.length > 0));
        for (let type = PAWN; type <= QUEEN; type++) {
          found.push(threats.against(type, parseSquare(name)));
          expected.push(Number(attackers.some((letter) => CHEAPER[type].includes(letter))));
        }
      }
      expect(found.join(''), makeFen(position)).toBe(expected.join(''));
    }
  }
});
