import { Chess } from 'chess.js';
import { expect, test } from 'vitest';
import { makeFen } from '../../../core/chess/fen.ts';
import { materialEvaluator } from '../../../core/evaluation/material.ts';
import { mobilityEvaluator } from '../../../core/evaluation/mobility.ts';
import { randomGame } from '../../support/games.ts';

const VALUES = { p: 100, n: 320, b: 330, r: 500, q: 900, k: 0 };

test('material and mobility agree with counts from chess.js', () => {
  for (const { position } of randomGame(5, { plies: 120 })) {
    if (position.inCheck) continue;
    const fen = makeFen(position);
    const ours = new Chess(fen);
    const theirs = new Chess(`${fen.split(' ')[0]} ${ours.turn() === 'w' ? 'b' : 'w'} ${fen.split(' ')[2]} - 0 1`);
    const pieces = ours.board().flat().filter(Boolean);
    const material = pieces.reduce((sum, { type, color }) => sum + (color === ours.turn() ? 1 : -1) * VALUES[type], 0);
    expect(materialEvaluator.evaluate(position)).toBe(material);
    expect(mobilityEvaluator.evaluate(position)).toBe(material + 10 * (ours.moves().length - theirs.moves().length));
    expect(makeFen(position)).toBe(fen);
  }
});
