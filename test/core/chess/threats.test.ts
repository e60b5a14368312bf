import { Chess, SQUARES } from 'chess.js';
import { expect, test } from 'vitest';
import { makeFen } from '../../../core/chess/fen.ts';
import { legalMoves, QUIET_MOVES } from '../../../core/chess/movegen.ts';
import { PAWN, QUEEN } from '../../../core/chess/pieces.ts';
import { seeGe } from '../../../core/chess/see.ts';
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

test('the shortcut for quiet moves agrees with the full exchange evaluation', () => {
  const threats = new Threats();
  for (let seed = 0; seed < 10; seed++) {
    for (const { position } of randomGame(seed)) {
      threats.find(position);
      const moves = legalMoves(position, QUIET_MOVES);
      for (const threshold of [-200, 0, 1]) {
        expect(moves.filter((move) => threats.quietSeeGe(position, move, threshold))).toEqual(
          moves.filter((move) => seeGe(position, move, threshold)),
        );
      }
    }
  }
});
