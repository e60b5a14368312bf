// Plays a game between two engines, and prints its moves: node examples/node-game.mjs
import { openEngine } from 'rookery';

const players = [await openEngine('mlp'), await openEngine('human', { UCI_Elo: 1200 })];
const moves = [];
for (;;) {
  const { move, san, outcome } = await players[moves.length % 2].play({ moves }, { depth: 6 });
  if (move === null) {
    console.log(`${moves.join(' ')}\n${outcome}`);
    break;
  }
  moves.push(san);
}
await Promise.all(players.map((player) => player.close()));
