// What every engine with a shipped network knows of won and drawn endings.
import { expect, onTestFinished, test } from 'vitest';
import { replay } from '../../core/chess/game.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import { resolveCommand } from '../../engines/resolve-command.ts';
import { UciClient } from '../../protocol/client/client.ts';

async function startClient(name, options = {}) {
  const client = await UciClient.start(resolveCommand(name), options);
  onTestFinished(() => client.close());
  return client;
}

const gameAt = (fen) => ({ fen, moves: [], chess960: false });

test.each(['mlp', 'convnet'])('%s sees no win for material that cannot force mate', async (name) => {
  const client = await startClient(name);
  const search = (fen) => client.search(gameAt(fen), { nodes: 2000 });
  for (const fen of ['8/8/3k4/8/8/8/8/2NNK3 w - - 0 1', '7k/8/8/7P/8/8/8/KB6 w - - 0 1']) {
    expect((await search(fen)).lines[0].score).toEqual({ cp: 0 });
  }
  // Giving the last piece for the last pawn leaves two knights.
  expect((await search('8/8/2n2k2/4p3/6n1/3N4/8/1K6 w - - 0 1')).move).toBe('d3e5');
});

test('mlp never prunes the one move by which a bare king holds its corner', async () => {
  const client = await startClient('mlp');
  const scores = [];
  const onInfo = ({ depth, score }) => depth >= 6 && scores.push(score.cp);
  await client.search(gameAt('7k/8/8/7P/8/8/8/KB6 w - - 0 1'), { depth: 16 }, { onInfo });
  expect(scores).toEqual(Array(11).fill(0));
});

test.each([
  ['convnet', {}, { nodes: 2000 }],
  ['policy', { Seed: 1 }, { nodes: 1 }],
])('%s mates with a rook', async (name, options, limits) => {
  const [attacker, defender] = await Promise.all([startClient(name, options), startClient('mlp')]);
  for (const fen of ['8/8/8/3k4/8/8/8/R3K3 w - - 0 1', '7K/8/8/8/4k3/8/1R6/8 w - - 0 1']) {
    const game = gameAt(fen);
    while (!outcomeOf(replay(game))) {
      const isAttacker = game.moves.length % 2 === 0;
      game.moves.push(
        (await (isAttacker ? attacker.search(game, limits) : defender.search(game, { nodes: 2000 }))).move,
      );
    }
    expect(outcomeOf(replay(game))).toBe('checkmate');
  }
});
