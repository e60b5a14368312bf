// Material, and a bonus for pieces near the centre. Try: rookery move --plugin examples/centre.mjs
export default {
  name: 'centre',
  evaluate(position) {
    let score = position.material();
    for (const { piece, color, file, rank } of position.pieces()) {
      const bonus = 'Kk'.includes(piece) ? 0 : 5 * (7 - Math.abs(file - 3.5) - Math.abs(rank - 3.5));
      score += color === position.turn ? bonus : -bonus;
    }
    return score;
  },
};
