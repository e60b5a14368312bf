import { expect, test } from 'vitest';
import { findPlayer } from '../../../data/dataset/find-player.ts';
import { readDataset } from '../../../data/dataset/reader.ts';
import { expectRefusal } from '../../support/cli.ts';
import { CLOCKED_GAME } from '../../support/games.ts';
import { scratchFile } from '../support.ts';

async function read(text, options, pick) {
  const picked = [];
  for await (const { samples } of readDataset([scratchFile('a.pgn', text)], options)) {
    for (const sample of samples) picked.push(pick(sample));
  }
  return picked;
}

test.each(['Réti, Richard', 'richard reti', ' RETI,Richard '])('%s names the same player', async (player) => {
  expect(await read(CLOCKED_GAME, { player }, ({ position }) => position.ply)).toEqual([0, 2, 4]);
  expect(await findPlayer([scratchFile('a.pgn', CLOCKED_GAME)], player)).toEqual({ moves: 3, rating: 1200 });
});

test('a name that is not there gets the names that are', async () => {
  const games = scratchFile('a.pgn', CLOCKED_GAME);
  const hint = /no move in .* is by "ann": the commonest names are "Réti, Richard", "ann_1"/;
  await expectRefusal(['data', 'convert', games, `${games}.csv`, '--player', 'ann'], hint);
  await expectRefusal(['train', 'policy', games, '--player', 'ann'], hint);
  await expect(findPlayer([scratchFile('a.fen', '8/8/8/3k4/8/8/8/KQ6 w - - 0 1')], 'ann')).rejects.toThrow(
    /there are none/,
  );
});

test('clocks give the time of each move after the first', async () => {
  const timings = await read(CLOCKED_GAME, {}, ({ timing }) => timing);
  expect(timings.map((timing) => timing?.spentMs)).toEqual([undefined, undefined, 5000, 22_000, 0, 10_000]);
  expect(timings[5].clock).toEqual({ ownMs: 160_000, opponentMs: 179_000, incrementMs: 2000 });
});

test.each([
  ['time was given', '0:02:32', '0:02:55'],
  ['the increment is unknown', '180+2', '?'],
  ['a new period adds time', '180+2', '40/180:60'],
])('a move has no time if %s', async (_, text, replacement) => {
  expect((await read(CLOCKED_GAME.replace(text, replacement), {}, ({ timing }) => timing))[5]).toBeUndefined();
});
